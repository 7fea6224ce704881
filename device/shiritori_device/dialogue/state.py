"""Everything that a session remembers. It is saved with each turn, so keep fields compatible."""

from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Any

from shiritori_core.protocol.live import Audio
from shiritori_core.records.alerts import Reason
from shiritori_core.records.practice import PracticeWord
from shiritori_core.records.sessions import Ending, Kind, Via
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.avoid import is_avoided
from shiritori_core.words.rules import DEFAULT_RULES, HouseRules, Mode
from shiritori_core.words.themes import Word, is_unsuitable
from shiritori_device.language.speech import Ruby, VoiceStyle
from shiritori_device.language.utterance import Utterance
from shiritori_device.language.wording import sounds_like_blame

# The ends of `Player.level`.
EASIEST, HARDEST = 1.0, 3.0
_reading_of = lru_cache(maxsize=2048)(analysed_reading)  # The same phrases come again and again.
MOST_MISSES = 2  # in a row, before a player's turn is opened to the whole group
WARM_UP_SHARE = 0.3  # of the session


class Phase(StrEnum):
    NEW = "new"
    GREETING = "greeting"
    CHOOSING_THEME = "choosing_theme"
    LISTENING = "listening"
    CONFIRMING = "confirming"
    CLARIFYING = "clarifying"
    CHECKING_IN = "checking_in"
    CHATTING = "chatting"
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


IN_TURN = (Phase.LISTENING, Phase.CONFIRMING)
ASIDES = (Phase.CLARIFYING, Phase.CHECKING_IN, Phase.CHATTING)
PLAYING = (Phase.GREETING, Phase.CHOOSING_THEME, *IN_TURN, *ASIDES, Phase.GAME_OVER)
STOPPED = (Phase.ALERT, Phase.PAUSED)
OPEN = (*PLAYING, *STOPPED)
RESTING = (Phase.NEW, *OPEN, Phase.FINISHED)


@dataclass(frozen=True)
class Player:
    resident_id: str | None = None
    name: str = ""  # with its honorific; empty for a guest
    name_reading: str = ""
    recorded: bool = True
    wait_seconds: float = 20
    style: VoiceStyle = field(default_factory=VoiceStyle)
    level: float = 1.5  # in the activity that is being played
    levels: tuple[tuple[str, float], ...] = ()  # in each activity, as the session began
    adapts: bool = True
    wants_hints: bool = True
    hears_remarks: bool = True
    asked_about_past: bool = True
    told_date: bool = True  # and where they are
    away: bool = False
    seated: bool = True  # they have been here, if only for a while
    misses: int = 0  # tries and turns since their last answer, in named turns
    # Readings that they have come up with by themselves in earlier sessions.
    vocabulary: frozenset[str] = frozenset()

    @property
    def called(self) -> str | Ruby:
        return Ruby(self.name, self.name_reading) if self.name_reading else self.name

    def starting(self, activity: str) -> "Player":
        return replace(self, level=dict(self.levels).get(activity, self.level))


@dataclass(frozen=True)
class Played:
    """A word that a player or the device has played."""

    written: str
    reading: str
    by_device: bool = False

    @property
    def ruby(self) -> Ruby:
        return Ruby(self.written, self.reading)


@dataclass(frozen=True)
class HeldAnswer:
    """An utterance that is being judged, or asked about."""

    utterance: Utterance
    via: Via
    delay: float | None
    confirmed: bool = False
    may_be_move: bool = True  # False when only the call or the command is in doubt
    credited: int | None = None  # the position of who really spoke, if staff said so


@dataclass(frozen=True)
class Progress:
    """How far the player has come in this turn."""

    hint_level: int = 0
    head_start: int = 0  # the help that the turn began with
    hint: Word | None = None
    tries: int = 0
    misheard: bool = False
    refused: frozenset[str] = frozenset()
    waited: float = 0  # in silence, before earlier hints
    sound: bool = False  # any talk at all
    chats: int = 0  # talk that has been answered
    responded: bool = False  # a word, a command or a touch
    searches: int = 0
    topic: str = ""  # of the memory that is being followed
    followed: tuple[str, ...] = ()  # the questions asked about it
    passed_on: int = 0  # players who let it go by, in named turns
    offered: tuple[str, ...] = ()  # readings that the device has named as choices
    overheard: int = 0  # how far their hints went towards `hint`


@dataclass(frozen=True)
class Checkpoint:
    """The moment before the last answer, for taking it back."""

    answer: HeldAnswer
    play: Any
    progress: Progress
    position: int
    level: float
    own_words: int
    first_seq: int  # of the answer's rows. Taking it back withdraws every row since...
    words: int = 1
    misses: int = 0
    lasting: tuple[int, ...] = ()  # ...but for calls and talk
    given: Word | None = None  # the answer that the device then gave for that turn
    # Play has moved on, so a 違う is no longer about it. Staff can still take it back.
    is_past: bool = False


@dataclass(frozen=True)
class History:
    """From the players' earlier sessions. All but `last_words` are readings."""

    openers: tuple[str, ...] = ()
    table_words: frozenset[str] = frozenset()
    posed: tuple[str, ...] = ()  # the answers of riddles and sayings, oldest first
    last_words: tuple[Played, ...] = ()  # their own, from last time
    longest_chain: int = 0


@dataclass(frozen=True)
class Practice:
    """For 言葉の練習. It is one resident's, so a group has none."""

    words: tuple[PracticeWord, ...] = ()
    due: tuple[str, ...] = ()  # readings, in the order in which to ask them
    first_cue: int = 0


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
    history: History = History()
    practice: Practice = Practice()
    programme: bool = False  # おまかせ
    next_activity: str | None = None  # set while a warm-up is played
    gathering_theme: str | None = None  # in place of the session's
    lesson: int | None = None  # its number, in the course
    group_id: str | None = None
    group_name: str = ""
    place: str = ""  # the home and the unit, if staff let the table say so
    today: date | None = None  # None when the clock can't be trusted

    phase: Phase = Phase.NEW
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
    answer: HeldAnswer | None = None
    checkpoint: Checkpoint | None = None
    warm_up_seconds: float = 0
    part: int = 0  # of a lesson
    part_ends: float = 0  # in seconds of play
    talked_of: tuple[Played, ...] = ()  # nouns from a lesson's talk
    streak: int = 0  # of quick, unaided answers
    since_remark: int = 0  # answers
    remarked: tuple[str, ...] = ()  # readings
    question: str = ""  # about their word; the device's own turn waits for the reply
    rows: int = 0  # recorded so far
    own_words: tuple[Played, ...] = ()  # the players', over all games
    unanswered_asks: int = 0  # of the question now being asked
    unanswered_turns: int = 0
    extensions: int = 0  # of the present wait
    faults: int = 0
    alert: Reason | None = None
    raised: tuple[Reason, ...] = ()  # all that staff have been told in this session
    ending: Ending | None = None
    wordings: tuple[tuple[str, int], ...] = ()  # the variant of each phrase last used

    @property
    def player(self) -> Player:
        return self.players[self.position]

    @property
    def present(self) -> int:
        return sum(not player.away for player in self.players)

    @property
    def seats(self) -> int:
        """The turns in one round of the table."""
        return self.present if self.kind == "turns" else 1

    @property
    def is_shared_turn(self) -> bool:
        """Anyone may answer, so nothing in it is one player's, and nobody fails a third time."""
        return self.kind == "turns" and self.player.misses >= MOST_MISSES

    @property
    def may_ask_about_the_past(self) -> bool:
        if self.kind == "together":
            return all(player.asked_about_past for player in self.players)
        return self.player.asked_about_past and not (self.kind == "solo" and self.sounded_low)

    def may_say(self, written: str, reading: str) -> bool:
        """Whether the device may bring this word up by itself."""
        unkind = is_unsuitable(written, reading) or sounds_like_blame(written, reading)
        return not (unkind or is_avoided(self.avoid, written, reading))

    def avoids(self, text: str) -> bool:
        """Whether a clue or a remark has a word that one of the players avoids."""
        return bool(self.avoid) and is_avoided(self.avoid, text, _reading_of(text))

    @property
    def time_is_up(self) -> bool:
        """What follows a warm-up gets at least half of the session. A lesson keeps its own time."""
        planned = self.minutes * 60
        allowed = 2 * planned if self.lesson else max(planned, 2 * self.warm_up_seconds)
        return self.elapsed >= allowed and not self.next_activity

    @property
    def warm_up_has_run_long(self) -> bool:
        if self.lesson:
            return self.elapsed >= self.part_ends
        return bool(self.next_activity) and self.elapsed >= WARM_UP_SHARE * self.minutes * 60

    @property
    def is_gentlest(self) -> bool:
        return self.player.level < EASIEST + 0.35

    @property
    def sounded_low(self) -> bool:
        return "despair" in self.raised or "sadness" in self.raised

    @property
    def sayable_date(self) -> date | None:
        return self.today if all(p.told_date or p.away for p in self.players) else None
