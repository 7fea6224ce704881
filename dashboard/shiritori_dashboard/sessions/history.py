"""Sessions as staff read them afterwards, and what staff may add or put right."""

from datetime import date, datetime
from typing import Literal, NamedTuple, get_args

from sqlite_utils import Database

from shiritori_core.activities import THEMELESS, ActivityChoice
from shiritori_core.course.lessons import lesson
from shiritori_core.protocol.live import NO_THEME
from shiritori_core.records.database import writing
from shiritori_core.records.sessions import Ending, Kind
from shiritori_core.words.rules import Mode

Mood = Literal["cheerful", "calm", "focused", "tired", "restless", "reluctant"]
Rating = Literal[1, 2, 3]  # seen seldom, sometimes or often


class Session(NamedTuple):
    id: str
    started_at: datetime
    day: date
    kind: Kind = "solo"
    mode: Mode = "gentle"
    theme_id: str | None = None
    theme_name: str = ""
    seconds: float = 0
    ending: Ending | None = None
    excluded: bool = False
    mood: Mood | None = None
    note: str = ""
    demo: bool = False
    activity: ActivityChoice = "shiritori"  # what was chosen; each turn says what it belongs to
    gathered: int | None = None  # staff's count of 言葉集め's first minute
    device_id: str = ""  # the table at which it was played
    lesson: int | None = None  # its number in the course

    @property
    def theme(self) -> str:
        """Empty where there was none."""
        return "" if self.theme_id == NO_THEME or self.activity in THEMELESS else self.theme_name

    @property
    def lesson_title(self) -> str:
        return lesson(self.lesson).title if self.lesson else ""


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


def annotate_player(db: Database, session_id: str, position: int, impression: Impression) -> None:
    """In a group. It belongs to the seat, and so moves with it."""
    seat = [session_id, position]
    with writing(db):
        db.execute("delete from impressions where session_id = ? and position = ?", seat)
        if any(impression):
            db.execute("insert into impressions values (?, ?, ?, ?, ?, ?, ?)", [*seat, *impression])


def amend_session(db: Database, session_id: str, **columns: object) -> None:
    with writing(db):
        db.table("sessions").update(session_id, columns)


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
