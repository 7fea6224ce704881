"""What can happen to a game, and what it asks for in return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from shiritori_core.records.alerts import Reason, Source, Urgency
from shiritori_core.records.sessions import Turn, Via
from shiritori_core.words.themes import Word
from shiritori_device.language.speech import Speech, VoiceStyle
from shiritori_device.language.utterance import CALLS, NEEDS, Intent, Utterance


class Cue(StrEnum):
    """What sets off a transition, besides the intent of a command or a call."""

    WORD = "word"
    UNSURE = "unsure"
    UNCLEAR = "unclear"
    TALK = "talk"
    SILENCE = "silence"
    TOUCHING = "touching"
    THEME = "theme"

    START = "start"
    PAUSE = "pause"
    RESUME = "resume"
    ANSWERED = "answered"
    SKIP = "skip"
    UNDO = "take_back"
    CORRECT = "correct"
    CREDIT = "credit"
    VOLUME = "volume"
    NEXT = "next"
    ARRIVE = "arrive"
    LEAVE = "leave"
    STOP = "stop"
    RESTART = "restart"
    FAULT = "fault"


Trigger = Cue | Intent

WORDS = (Cue.WORD, Cue.UNSURE)
VAGUE = (*WORDS, Cue.UNCLEAR, Cue.TALK)
COMMANDS = tuple(intent for intent in Intent if intent not in CALLS)
ANYTHING_SAID: tuple[Trigger, ...] = (*VAGUE, *COMMANDS)
FOR_STAFF = (*NEEDS, Intent.SADNESS)
CHAT = (Cue.TALK, Intent.THANKS)
ASSENT = (Intent.YES, Intent.CONTINUE)
DISSENT = (Intent.NO, Intent.UNDO)


@dataclass(frozen=True)
class WhichIntent:
    phase: str
    summary: str
    said: str
    conditions: tuple[str, ...]


@dataclass(frozen=True)
class WhichReading:
    written: str


@dataclass(frozen=True)
class IsInTheme:
    theme_name: str
    written: str
    reading: str


@dataclass(frozen=True)
class WhichWord:
    theme_name: str
    wanted: str


AdviceRequest = WhichIntent | WhichReading | IsInTheme | WhichWord
Advice = int | str | bool | Word | None


@dataclass(frozen=True)
class Event:
    at: float  # seconds on the session's own clock
    # None for something heard, whose cue follows from the utterance.
    cue: Cue | None = None
    # The prompt that this answers. None for an event that is never stale.
    prompt: int | None = None
    utterance: Utterance | None = None
    via: Via = "voice"
    # From the end of the prompt to the start of the answer: negative if they overlapped.
    delay: float | None = None
    value: str | float = ""  # the theme, position or volume that was chosen
    advice: Mapping[AdviceRequest, Advice] = field(default_factory=dict)


@dataclass(frozen=True)
class Say:
    speech: Speech
    style: VoiceStyle
    verdict: str | None = None
    heard: str | None = None  # the reading that was judged
    word: str | None = None  # the reading that the device played


@dataclass(frozen=True)
class Wait:
    """Send a silence this long after playback ends, in place of any earlier wait."""

    seconds: float


@dataclass(frozen=True)
class Record:
    turn: Turn


@dataclass(frozen=True)
class Amend:
    seq: int
    kind: Literal["retracted", "speaker"]
    position: int | None = None


@dataclass(frozen=True)
class Seat:
    """Someone who was away at the start has come."""

    position: int


@dataclass(frozen=True)
class RaiseAlert:
    reason: Reason
    resident_id: str | None
    urgency: Urgency = "call"
    said: str = field(default="", repr=False, compare=False)
    source: Source = field(default="table", compare=False)


@dataclass(frozen=True)
class Ask:
    """Nothing has changed yet: send the same event again, with the advice added."""

    question: AdviceRequest


Effect = Say | Wait | Record | Amend | Seat | RaiseAlert | Ask
