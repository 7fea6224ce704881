"""What a table may send. Whatever passes here, every page can show."""

from base64 import b64decode
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, TypeAdapter, ValidationError

from shiritori_core.activities import ActivityChoice
from shiritori_core.course.lessons import LESSONS
from shiritori_core.protocol.live import MAX_NAMED_PLAYERS, TableStatus
from shiritori_core.protocol.messages import CLOCK_TOLERANCE, Report
from shiritori_core.records import alerts, groups, practice
from shiritori_core.records.alerts import LONGEST_SAID
from shiritori_core.records.residents import Resident
from shiritori_core.records.sessions import Ending, Kind, TurnKind, Via
from shiritori_core.words.rules import HouseRules, Mode
from shiritori_dashboard.sessions.history import Mood, Rating
from shiritori_dashboard.sessions.measures.trends import Flag

MOST_ALERTS = 100  # in each list of a report

Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,80}$")]
Text = Annotated[str, Field(max_length=2000)]
Whole = Annotated[int, Field(ge=0, le=10**9)]
Number = Annotated[float, Field(ge=-1e9, le=1e9)]
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1969, 1, 1, tzinfo=UTC), le=datetime(3000, 1, 1, tzinfo=UTC))
]


def _json_of(kind: Any) -> AfterValidator:
    """For a column that holds JSON, which is stored as it came."""
    adapter = TypeAdapter(kind)

    def checked(text: str) -> str:
        adapter.validate_json(text)
        return text

    return AfterValidator(checked)


def _base64(text: str) -> str:
    b64decode(text, validate=True)
    return text


class Keyed(BaseModel, frozen=True):
    id: Key


class Progress(Keyed, frozen=True):
    theme_id: Text | None
    theme_name: Text
    seconds: Number
    ending: Ending | None


class Seat(BaseModel, frozen=True):
    position: Whole
    resident_id: Key | None
    mood: Mood | None = None
    note: Text = ""
    interest: Rating | None = None
    communication: Rating | None = None
    enjoyment: Rating | None = None


class Seats(Keyed, frozen=True):
    seats: list[Seat] = Field(max_length=100)


class Session(Progress, Seats, frozen=True):
    kind: Kind
    mode: Mode
    rules: Annotated[Text, _json_of(HouseRules)]
    started_at: Moment
    day: date = Field(ge=date(1969, 1, 1), le=date(3000, 1, 1))
    activity: ActivityChoice
    lesson: int | None = Field(default=None, ge=1, le=LESSONS)
    group_id: Key | None = None
    # What staff had added, on a table that brings its records along.
    excluded: bool = False
    mood: Mood | None = None
    note: Text = ""
    gathered: Whole | None = None
    demo: bool = False


class Turn(Keyed, frozen=True):
    session_id: Key
    seq: Whole
    game: Whole
    speaker: Literal["resident", "device"]
    position: Whole | None
    kind: TurnKind
    wanted: Text
    heard: Text | None
    reading: Text | None
    confidence: Number | None
    verdict: Text | None
    accepted: bool
    hint_level: int = Field(ge=0, le=4)
    level: Number
    answer_seconds: Number | None
    via: Via | None
    elapsed: Number
    activity: ActivityChoice


class Correction(Keyed, frozen=True):
    turn_id: Key
    kind: Literal["retracted", "reading", "speaker"]
    reading: Text | None
    position: Whole | None
    staff: Text | None
    made_at: Moment


class Alert(Keyed, alerts.Alert, frozen=True):
    raised_at: Moment
    session_id: Key | None = None
    resident_id: Key | None = None
    answered_at: Moment | None = None
    answered_by: Text | None = None
    said: str = Field(default="", max_length=2 * LONGEST_SAID)  # striking a name may lengthen it
    notices: Whole = 0
    closings: Whole = 0

    def at_table(self, table_id: str, redated: Callable[[datetime], datetime]) -> alerts.Alert:
        answered_at = self.answered_at and redated(self.answered_at)
        times = {"raised_at": redated(self.raised_at), "answered_at": answered_at}
        return alerts.Alert(**self.model_dump() | times | {"device_id": table_id})


class Level(Keyed, frozen=True):
    level: float = Field(ge=1, le=3)


class ThemeWord(BaseModel, frozen=True):
    written: Text
    reading: Text
    familiarity: Whole
    clue: Text
    playable: bool


class Theme(Keyed, frozen=True):
    name: str = Field(min_length=1, max_length=100)
    name_reading: Text
    words: list[ThemeWord]


class Group(Keyed, groups.Group, frozen=True):
    members: dict[Key, date | None] = Field(max_length=MAX_NAMED_PLAYERS)


class Letter(BaseModel, frozen=True):
    month: str = Field(pattern=r"^2[0-9]{3}-(0[1-9]|1[0-2])$")
    line: Text
    left_out: Annotated[str, _json_of(list[str])]


class Goal(BaseModel, frozen=True):
    goal: Text
    day: date


class FlagAnswer(Keyed, frozen=True):
    day: date
    staff: Text
    checked: Annotated[str, _json_of(list[str])]
    note: Text
    flags: Annotated[str, _json_of(list[Flag])]


class PracticeWord(Keyed, frozen=True):
    seq: Whole
    written: str = Field(min_length=1, max_length=practice.LONGEST_WORD)
    reading: str = Field(pattern="^[ぁ-ゖ][ぁ-ゖー]*$", max_length=practice.LONGEST_WORD)
    question: str = Field(max_length=practice.LONGEST_TEXT)
    meaning: str = Field(max_length=practice.LONGEST_TEXT)
    photo: Annotated[str, Field(max_length=2 * practice.LARGEST_PHOTO), AfterValidator(_base64)]


class PracticeSettings(BaseModel, frozen=True):
    first_cue: int = Field(ge=practice.Cue.NONE, le=practice.Cue.WRITTEN)


class Brought(BaseModel, frozen=True):
    """A resident, and what staff wrote about them: each list is named after its table."""

    resident: Resident
    letters: list[Letter] = []
    goals: list[Goal] = []
    flag_answers: list[FlagAnswer] = []
    practice_words: list[PracticeWord] = []
    practice_settings: list[PracticeSettings] = []


def status_in(report: Report, table_id: str, clock_error: timedelta) -> tuple[TableStatus, bool]:
    """And whether all of it could be read. A part that can't be never costs a call."""

    def redated(moment: datetime) -> datetime:
        is_past = moment + clock_error <= datetime.now(UTC) + CLOCK_TOLERANCE
        return moment + clock_error if is_past else moment

    parts, is_whole = dict(report.status), True
    for key in ("alerts", "recent_alerts"):
        listed, parts[key] = parts.get(key), []
        for each in listed[-MOST_ALERTS:] if isinstance(listed, list) else ():
            try:
                parts[key].append(Alert.model_validate(each).at_table(table_id, redated))
            except ValidationError:
                is_whole = False
    try:
        return TableStatus.model_validate(parts), is_whole
    except ValidationError as error:
        for problem in error.errors():
            parts.pop(str(problem["loc"][0]), None)
        return TableStatus.model_validate(parts), False
