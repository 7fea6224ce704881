"""A row of a transition table, and the groups of phases and triggers that rows are written in."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.language.utterance import CALLS, NEEDS, Intent

Trigger = Cue | Intent


@dataclass(frozen=True)
class Transition:
    sources: Collection[P]
    triggers: Collection[Trigger]
    target: P | None  # None stays where it is
    condition: str
    guard: Callable[[Draft], bool] | None = None
    action: Callable[[Draft], None] | None = None
    # An adviser may find this intent in talk that the code couldn't place.
    advisable: Intent | None = None


IN_TURN = (P.LISTENING, P.CONFIRMING)
ASIDES = (P.CLARIFYING, P.CHECKING_IN, P.CHATTING)
PLAYING = (P.GREETING, P.CHOOSING_THEME, *IN_TURN, *ASIDES, P.GAME_OVER)
STOPPED = (P.ALERT, P.PAUSED)
OPEN = (*PLAYING, *STOPPED)
RESTING = (P.NEW, *OPEN, P.FINISHED)

WORDS = (Cue.WORD, Cue.UNSURE)
VAGUE = (*WORDS, Cue.UNCLEAR, Cue.TALK)
COMMANDS = tuple(intent for intent in Intent if intent not in CALLS)
ANYTHING_SAID: tuple[Trigger, ...] = (*VAGUE, *COMMANDS)
FOR_STAFF = (*NEEDS, Intent.SADNESS)
CHAT = (Cue.TALK, Intent.THANKS)
ASSENT = (Intent.YES, Intent.CONTINUE)
DISSENT = (Intent.NO, Intent.UNDO)
AGAIN = (Intent.REPEAT, Intent.ONCE_MORE)
ONWARD = (Cue.ONWARD,)
