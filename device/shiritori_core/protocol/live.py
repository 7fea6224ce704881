"""What the table tells its screen and the dashboard, and what they may ask of it."""

import secrets
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from shiritori_core.activities import ActivityChoice
from shiritori_core.course.lessons import LESSONS, PartName
from shiritori_core.kept_secret import kept_secret
from shiritori_core.records.alerts import Alert
from shiritori_core.records.backlog import RecordsTrouble
from shiritori_core.records.sessions import Kind
from shiritori_core.settings import ContactPin, Settings
from shiritori_core.words.rules import HouseRules, Mode

NO_THEME = "none"
MAX_NAMED_PLAYERS = 8
MAX_GROUP = 40
MAX_ID = 80
LONGEST_INVITATION = 200  # characters, however it is spaced
JOIN_SECONDS = 60

Audio = Literal["auto", "card", "browser"]
VoiceActivity = Literal["idle", "listening", "hearing", "thinking", "speaking"]
Trouble = Literal[
    "microphone",
    "muted",
    "too_loud",
    "models",
    RecordsTrouble,
    "not_resumed",
    "contact",
]
# "question" wants はい or いいえ, "talk" whatever they care to say; "staff" waits to be resumed.
Wants = Literal["question", "word", "theme", "talk", "staff", "nothing"]
Id = Annotated[str, Field(max_length=MAX_ID)]


class StartRequest(BaseModel, frozen=True):
    """What is left out comes from the home's defaults."""

    # Residents' IDs in playing order, with None for each guest.
    players: list[Id | None] = Field(default=[None], min_length=1, max_length=MAX_GROUP)
    kind: Kind = "solo"
    activity: ActivityChoice = "shiritori"
    theme: Id | None = None  # NO_THEME for no theme; None lets the players choose aloud
    mode: Mode | None = None
    rules: HouseRules | None = None
    minutes: int | None = Field(default=None, ge=1, le=60)
    audio: Audio = "auto"
    lesson: int = Field(default=1, ge=1, le=LESSONS)  # of the course
    group: Id | None = None  # a saved group's
    group_name: str = Field(default="", max_length=40)
    away: list[int] = []  # the positions of those who may yet come, in named turns

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        residents = [player for player in self.players if player]
        if len(set(residents)) < len(residents):
            raise ValueError("a resident is listed twice")
        if self.kind == "solo" and len(self.players) > 1:
            raise ValueError("a solo session has one player")
        if self.kind == "turns" and not 2 <= len(self.players) <= MAX_NAMED_PLAYERS:
            raise ValueError(f"named turns take 2 to {MAX_NAMED_PLAYERS} players")
        if self.away and not (self.kind == "turns" and {*self.away} < {*range(len(self.players))}):
            raise ValueError("only named players can be away, and not all of them")
        if self.rules and self.rules.length is not None and not 2 <= self.rules.length <= 6:
            raise ValueError("a word's length can be set from 2 to 6 morae")
        return self


class Action(BaseModel, frozen=True):
    """A touch by a player or by staff."""

    kind: Literal[
        "yes", "no", "hint", "pass", "repeat", "call", "finish",
        "word",  # `text`, tapped or spelled
        "theme",  # `text` is the ID of a theme, while one is being chosen
        "touching",  # on the kana board: the wait starts again
        "pause", "resume", "skip", "undo", "stop",
        "correct",  # the last answer was really `text`
        "credit",  # the last answer was really spoken by the player at `position`
        "volume",
        "next",  # in a lesson; `text` is the `step` that was shown
        "arrive", "leave",  # the player at `position`
    ]  # fmt: skip
    text: str = Field(default="", max_length=80)
    via: Literal["touch", "board"] = "touch"
    position: int = Field(default=0, ge=0, lt=MAX_NAMED_PLAYERS)
    volume: float = Field(default=0.7, ge=0.1, le=1)
    # The prompt that was on the screen. With it, a late or doubled tap is dropped.
    prompt: int | None = None


class ContactRequest(BaseModel, frozen=True):
    kind: Literal["set", "test"]
    pin: ContactPin | None = None  # to set; None takes the contact out of use


# "fixed" by the environment; "unsaved" for a file that can't be written.
ContactReply = Literal["done", "failed", "fixed", "unsaved"]


class ShownWord(BaseModel, frozen=True):
    written: str
    reading: str
    by_device: bool = False
    picture: str = ""  # an emoji


class ShownTheme(BaseModel, frozen=True):
    id: str
    name: str
    picture: str = ""


# Plain text, and the written form and reading of each word whose reading is settled.
ShownText = list[str | tuple[str, str]]


class Caption(BaseModel, frozen=True):
    """As much of a reply as is shown at once."""

    text: ShownText
    word: ShownWord | None = None  # the answer, while the table speaks of it


class ShownHint(BaseModel, frozen=True):
    """What the hints of this turn have given away so far."""

    clue: ShownText = []
    picture: str = ""  # an emoji, or the address of a resident's photo
    opening: str = ""
    offer: ShownWord | None = None
    is_to_read: bool = False  # the offer is shown, and the table hasn't said it


class ShownLesson(BaseModel, frozen=True):
    number: int
    title: str
    part: PartName
    step: str


class SessionStatus(BaseModel, frozen=True):
    id: str
    state: str  # a name from the transition table
    prompt: int
    turn: str  # changes when the question or its player does, and not with a hint or a pause
    kind: Kind
    names: list[str]  # as the device calls them
    resident_ids: list[str | None]
    whose_turn: int | None  # a position, in named turns
    recorded: bool  # False when a player refused consent
    activity: str
    activity_name: str
    theme_name: str
    theme_picture: str
    audio: Literal["card", "browser"]
    volume: float
    speed: float  # of the voice, which the captions keep up with
    captions: list[Caption]  # of the last reply, up to where `posed` or a hint's clue takes over
    wants: Wants
    wanted: str | None
    doubled: list[str]  # words that start with that kana twice, which the board must not shorten
    posed: ShownText  # a riddle's clue, or the start of a saying
    hint: ShownHint | None
    chain: list[ShownWord]  # the words of this game so far
    choices: list[ShownWord]  # a few words to tap
    theme_choices: list[ShownTheme]
    candidates: list[ShownWord]  # what else the last answer may have been
    last_answer: ShownWord | None  # what staff can take back, or credit to another player
    credited: int | None  # the position of the player who has it, in named turns
    look_back: list[ShownWord]  # some of the players' words, once the session has ended
    follows_neighbour: bool = False  # `wanted` comes from the last word, a resident's
    lesson: ShownLesson | None = None
    away: list[int] = []  # positions

    @property
    def is_over(self) -> bool:
        """Only the goodbye is left, which a new session may cut short."""
        return self.state == "finished"


class HubStatus(BaseModel, frozen=True):
    """A joined table's link to its hub."""

    # "refused" once it has been removed, or when a restored hub no longer knows it.
    state: Literal["connected", "unreachable", "refused"] = "unreachable"
    listening: bool = False  # a page of the hub's dashboard is open, and would ring
    call_elsewhere: bool = False  # a call at another table has gone unanswered for two minutes


class TableStatus(BaseModel, frozen=True):
    activity: VoiceActivity = "idle"
    session: SessionStatus | None = None
    alerts: list[Alert] = []  # the open calls
    # All that was raised lately, answered or not, with words that may be stored nowhere.
    recent_alerts: list[Alert] = []
    troubles: list[Trouble] = []
    has_sound_card: bool = False
    dashboard_listening: bool = False
    hub: HubStatus | None = None  # None for a lone table, and for the hub's own
    call_elsewhere: bool = False  # as in `hub`, and for the hub's own table too
    contact_pin: int | None = None
    calls_go_out: bool = False  # by a contact or a notifier that isn't known to fail
    sends_notices: bool = False  # Otherwise the dashboard does it for this table.

    @property
    def is_in_play(self) -> bool:
        """One that waits for staff has nobody left talking to it."""
        return bool(self.session and not self.session.is_over and self.session.wants != "staff")


def live_token(settings: Settings) -> str:
    """The secret by which the table knows the dashboard. Whichever starts first makes it."""
    return kept_secret(settings.home / "live.token", secrets.token_urlsafe(32))
