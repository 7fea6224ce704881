"""Sessions as staff read them afterwards, and what staff may add or put right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from sqlite_utils import Database

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.records.database import writing
from shiritori_core.records.preferences import ActivityChoice
from shiritori_core.records.sessions import Ending, Kind, Turn
from shiritori_core.words.rules import Mode

Mood = Literal["cheerful", "calm", "focused", "tired", "restless", "reluctant"]


class Session(NamedTuple):
    id: str
    kind: Kind
    mode: Mode
    theme_id: str | None
    theme_name: str
    started_at: datetime
    day: date
    seconds: float
    ending: Ending | None
    excluded: bool
    mood: Mood | None
    note: str
    demo: bool
    activity: ActivityChoice  # what was chosen; each turn says what it belongs to
    gathered: int | None  # staff's count of 言葉集め's first minute
    device_id: str  # the table at which it was played

    @property
    def theme(self) -> str:
        """Empty where there was none."""
        return "" if self.theme_id == NO_THEME or self.activity == "proverbs" else self.theme_name

    @classmethod
    def from_row(cls, row: tuple[Any, ...]) -> "Session":
        """From the columns of `SESSION_COLUMNS`."""
        started_at, day = datetime.fromisoformat(row[5]), date.fromisoformat(row[6])
        return cls._make((*row[:5], started_at, day, *row[7:]))


SESSION_COLUMNS = ", ".join(f"sessions.{name}" for name in Session._fields)
_TURN_COLUMNS = ", ".join(field.name for field in fields(Turn))


class Impression(NamedTuple):
    """What staff wrote of one person."""

    mood: Mood | None = None
    note: str = ""


class Player(NamedTuple):
    position: int
    resident_id: str | None  # None for a guest
    name: str | None


@dataclass
class ReviewedTurn:
    """A turn as it was recorded, with the corrections that stand."""

    id: str
    recorded: Turn
    reading: str | None
    position: int | None
    retracted: bool = False
    corrected: bool = False
    corrected_by: str | None = None
    word_given: bool = False  # staff have said which word it was
    said_again: bool = False  # the table missed it, so the resident repeated it
    posed: Turn | None = None  # the riddle, saying or theme that it answers

    @property
    def written(self) -> str:
        as_heard = self.reading == self.recorded.reading
        return (as_heard and self.recorded.heard) or self.reading or ""

    @property
    def is_answer(self) -> bool:
        """A resident's try at a word, which staff may correct."""
        return self.recorded.speaker == "resident" and self.recorded.kind in ("word", "unheard")

    @property
    def is_word(self) -> bool:
        """One of the resident's words: the table took it, or staff have said what it missed."""
        taken = self.recorded.accepted or (self.word_given and not self.said_again)
        return self.is_answer and taken and not self.retracted

    @property
    def is_another_answer(self) -> bool:
        """Than the one that the riddle had in mind. The table welcomes it."""
        riddle = self.posed if self.recorded.activity == "riddles" else None
        return self.is_word and riddle is not None and riddle.reading != self.reading

    @property
    def as_it_stands(self) -> str:
        return f"{self.reading} {self.position}"

    @property
    def in_chain(self) -> bool:
        return not self.retracted and (self.recorded.accepted or self.recorded.kind == "covered")


def players(db: Database, session_id: str) -> list[Player]:
    rows = db.execute(
        """select position, resident_id, name
        from participants left join residents on residents.id = resident_id
        where session_id = ? order by position""",
        [session_id],
    )
    return [Player(*row) for row in rows]


def as_recorded(turns: Iterable[tuple[str, Turn]]) -> Iterator[ReviewedTurn]:
    """From each turn's ID and the turn, before any correction."""
    posed: dict[str, Turn] = {}
    for turn_id, turn in turns:
        if turn.kind == "posed":
            posed[turn.activity] = turn
        yield ReviewedTurn(
            turn_id, turn, turn.reading, turn.position, posed=posed.get(turn.activity)
        )


def reviewed_turns(db: Database, session_id: str) -> list[ReviewedTurn]:
    rows = db.execute(
        f"select id, {_TURN_COLUMNS} from turns where session_id = ? order by seq", [session_id]
    )
    turns = {turn.id: turn for turn in as_recorded((row[0], Turn(*row[1:])) for row in rows)}
    corrections = db.execute(
        """select turn_id, c.kind, c.reading, c.position, staff
        from turns join corrections c on turn_id = turns.id
        where session_id = ? order by c.seq""",
        [session_id],
    )
    for turn_id, kind, reading, position, staff in corrections:
        turn = turns.get(turn_id)
        if turn is None:  # played and taken back between the two queries
            continue
        turn.corrected, turn.corrected_by = True, staff
        if kind == "retracted":
            turn.retracted = True
        elif kind == "reading":
            turn.reading, turn.word_given = reading, True
        else:
            turn.position = position
    _mark_those_said_again(list(turns.values()))
    return list(turns.values())


def _mark_those_said_again(turns: list[ReviewedTurn]) -> None:
    later: set[str] = set()
    for turn in reversed(turns):
        if turn.in_chain:
            later.clear()
        turn.said_again = turn.as_it_stands in later
        if turn.is_word:
            later.add(turn.as_it_stands)


def annotate_session(db: Database, session_id: str, mood: Mood | None, note: str) -> None:
    with writing(db):
        db.execute("update sessions set mood = ?, note = ? where id = ?", [mood, note, session_id])


def annotate_player(db: Database, session_id: str, position: int, impression: Impression) -> None:
    """In a group. It belongs to the seat, and so moves with it."""
    seat = [session_id, position]
    with writing(db):
        db.execute("delete from impressions where session_id = ? and position = ?", seat)
        if any(impression):
            db.execute("insert into impressions values (?, ?, ?, ?)", [*seat, *impression])


def exclude_session(db: Database, session_id: str, excluded: bool) -> None:
    with writing(db):
        db.execute("update sessions set excluded = ? where id = ?", [excluded, session_id])


def correct_gathered(db: Database, session_id: str, count: int | None) -> None:
    """None goes back to the table's own count."""
    with writing(db):
        db.execute("update sessions set gathered = ? where id = ?", [count, session_id])


def move_player(db: Database, session_id: str, position: int, resident_id: str | None) -> None:
    """Gives a seat, with its turns and calls, to who really sat there. None is a guest.

    The words of a call go, unless that person has consented.
    """
    seat = {"session": session_id, "position": position, "resident": resident_id}
    with writing(db):
        db.execute(
            """update alerts set resident_id = :resident where session_id = :session and (
                (select kind from sessions where id = :session) = 'solo'
                or resident_id = (select resident_id from participants
                    where session_id = :session and position = :position))""",
            seat,
        )
        db.execute(
            """update participants set resident_id = :resident
            where session_id = :session and position = :position""",
            seat,
        )
