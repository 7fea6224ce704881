"""Everything that a session remembers. It is saved with each turn, so keep fields compatible."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from shiritori_core.live import Audio
from shiritori_core.records.alerts import Reason
from shiritori_core.records.sessions import Ending, Kind, Via
from shiritori_core.words.rules import DEFAULT_RULES, HouseRules, Mode
from shiritori_core.words.themes import Word
from shiritori_device.language.speech import Ruby, VoiceStyle
from shiritori_device.language.utterance import Utterance


class Phase(StrEnum):
    NEW = "new"
    GREETING = "greeting"
    CHOOSING_THEME = "choosing_theme"
    LISTENING = "listening"
    CONFIRMING = "confirming"
    CLARIFYING = "clarifying"
    CHECKING_IN = "checking_in"
    GAME_OVER = "game_over"
    ALERT = "alert"
    PAUSED = "paused"
    FINISHED = "finished"

    # The dialogue passes through these within one step.
    OPENING = "opening"
    JUDGING = "judging"
    RETRYING = "retrying"
    DEVICE_TURN = "device_turn"
    COVERING = "covering"
    HANDING_OVER = "handing_over"
    RESUMING = "resuming"
    ERROR = "error"


@dataclass(frozen=True)
class Player:
    resident_id: str | None = None
    name: str = ""  # with its honorific; empty for a guest
    name_reading: str = ""
    recorded: bool = True
    wait_seconds: float = 20
    style: VoiceStyle = field(default_factory=VoiceStyle)
    level: float = 1.5
    adapts: bool = True
    # Readings that they have come up with by themselves in earlier sessions.
    vocabulary: frozenset[str] = frozenset()

    @property
    def called(self) -> str | Ruby:
        return Ruby(self.name, self.name_reading) if self.name_reading else self.name


@dataclass(frozen=True)
class Played:
    """A word that a player or the device has played."""

    written: str
    reading: str
    by_device: bool

    @property
    def ruby(self) -> Ruby:
        return Ruby(self.written, self.reading)


@dataclass(frozen=True)
class Answer:
    """An utterance that is being judged, or asked about."""

    utterance: Utterance
    via: Via
    delay: float | None
    confirmed: bool = False


@dataclass(frozen=True)
class Progress:
    """How far the player has come in this turn."""

    hint_level: int = 0
    hint: Word | None = None
    tries: int = 0
    misheard: bool = False
    refused: frozenset[str] = frozenset()
    waited: float = 0  # in silence, before earlier hints
    sound: bool = False  # any talk at all
    responded: bool = False  # a word, a command or a touch
    passed_on: int = 0  # players who let it go by, in named turns


@dataclass(frozen=True)
class Checkpoint:
    """The moment before the last answer, for taking it back."""

    answer: Answer
    play: Any
    progress: Progress
    position: int
    level: float
    own_words: int
    # The rows of the answer, and of the device's reply to it.
    first_seq: int
    last_seq: int = 0


@dataclass
class State:
    """`step` changes only its own copy, so a caller may treat a state as a value."""

    seed: int
    players: tuple[Player, ...] = (Player(),)
    kind: Kind = "solo"
    mode: Mode = "gentle"
    rules: HouseRules = DEFAULT_RULES
    minutes: int = 10
    audio: Audio = "auto"
    theme_id: str | None = None
    theme_name: str = ""
    avoid: tuple[str, ...] = ()  # written forms and readings, of all the players
    recent_openers: tuple[str, ...] = ()

    phase: Phase = Phase.NEW
    previous_phase: Phase = Phase.NEW
    prompt: int = 0
    clock: float = 0  # the time of the last event
    elapsed: float = 0  # of play, without pauses
    stopped_at: float = 0
    agreed: bool = False
    game: int = 0
    activity: str = "shiritori"
    play: Any = None  # the activity's own state
    position: int = 0
    progress: Progress = Progress()
    answer: Answer | None = None
    checkpoint: Checkpoint | None = None
    rows: int = 0  # recorded so far
    own_words: tuple[Played, ...] = ()  # the players', over all games
    unanswered_asks: int = 0  # of the question now being asked
    unanswered_turns: int = 0
    extensions: int = 0  # of the present wait
    faults: int = 0
    alert: Reason | None = None
    ending: Ending | None = None
    wordings: tuple[tuple[str, int], ...] = ()  # the variant of each phrase last used

    @property
    def player(self) -> Player:
        return self.players[self.position]
