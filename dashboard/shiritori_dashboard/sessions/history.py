"""Sessions as staff read them afterwards, and what staff may add or put right."""

from datetime import date, datetime
from typing import Any, Literal, NamedTuple, get_args

from sqlite_utils import Database

from shiritori_core.course.lessons import lesson
from shiritori_core.protocol.live import NO_THEME
from shiritori_core.records.database import writing
from shiritori_core.records.preferences import ActivityChoice
from shiritori_core.records.sessions import Ending, Kind
from shiritori_core.words.rules import Mode

Mood = Literal["cheerful", "calm", "focused", "tired", "restless", "reluctant"]
Rating = Literal[1, 2, 3]  # seen seldom, sometimes or often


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
    lesson: int | None  # its number in the course

    @property
    def theme(self) -> str:
        """Empty where there was none."""
        return "" if self.theme_id == NO_THEME or self.activity == "proverbs" else self.theme_name

    @property
    def lesson_title(self) -> str:
        return lesson(self.lesson).title if self.lesson else ""

    @classmethod
    def from_row(cls, row: tuple[Any, ...]) -> "Session":
        """From the columns of `SESSION_COLUMNS`."""
        started_at, day = datetime.fromisoformat(row[5]), date.fromisoformat(row[6])
        return cls._make((*row[:5], started_at, day, *row[7:]))


SESSION_COLUMNS = ", ".join(f"sessions.{name}" for name in Session._fields)


class Impression(NamedTuple):
    """What staff wrote of one person."""

    mood: Mood | None = None
    note: str = ""
    interest: Rating | None = None
    communication: Rating | None = None
    enjoyment: Rating | None = None

    @property
    def ratings(self) -> dict[str, Rating]:
        """Those that were given. Only a lesson has any."""
        given = self._asdict().items()
        return {name: value for name, value in given if value in get_args(Rating)}


class Player(NamedTuple):
    position: int
    resident_id: str | None  # None for a guest
    name: str | None


def players(db: Database, session_id: str) -> list[Player]:
    rows = db.execute(
        """select position, resident_id, name
        from participants left join residents on residents.id = resident_id
        where session_id = ? order by position""",
        [session_id],
    )
    return [Player(*row) for row in rows]


def annotate_session(
    db: Database, session_id: str, mood: Mood | None, note: str | None = None
) -> None:
    """With no note, the one that is there stays."""
    query = "update sessions set mood = ?, note = coalesce(?, note) where id = ?"
    with writing(db):
        db.execute(query, [mood, note, session_id])


def annotate_player(db: Database, session_id: str, position: int, impression: Impression) -> None:
    """In a group. It belongs to the seat, and so moves with it."""
    seat = [session_id, position]
    with writing(db):
        db.execute("delete from impressions where session_id = ? and position = ?", seat)
        if any(impression):
            db.execute("insert into impressions values (?, ?, ?, ?, ?, ?, ?)", [*seat, *impression])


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
