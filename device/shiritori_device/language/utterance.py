"""What a player said, however it came in, and what the game expects them to say."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    WORD = "word"  # take it
    CONFIRM = "confirm"  # ask "さくら, was it?"
    AGAIN = "again"  # probably an answer, but not made out
    COMMAND = "command"
    HELP = "help"
    NONE = "none"  # talk, a cough or clatter


class Intent(StrEnum):
    YES = "yes"
    NO = "no"
    FINISH = "finish"
    ONCE_MORE = "once_more"  # もう一度: a new game after one ends, and otherwise REPEAT
    REPEAT = "repeat"
    HINT = "hint"
    PASS = "pass"
    SLOWER = "slower"
    LOUDER = "louder"
    UNDO = "undo"  # 違う: a no to a question, and otherwise takes the last turn back
    CHALLENGE = "challenge"
    CONTINUE = "continue"
    THINKING = "thinking"  # えーと and nothing more

    TOILET = "toilet"
    PAIN = "pain"
    UNWELL = "unwell"
    HOME = "home"
    HELP = "help"


CALLS = frozenset({Intent.TOILET, Intent.PAIN, Intent.UNWELL, Intent.HOME, Intent.HELP})


@dataclass(frozen=True)
class Utterance:
    outcome: Outcome
    # The word as said, likeliest first: several only for writing such as 紅葉. A command or a
    # call that is also a lone noun (終わり, トイレ) has it too, since it may fit the chain.
    readings: tuple[str, ...] = ()
    # False when no dictionary has the word, so that its reading is a guess.
    known: bool = True
    # Set for COMMAND and HELP, and to THINKING on a NONE that was only a filler.
    intent: Intent | None = None
    # The word without its wrapping or, for anything else, all that was said.
    text: str = ""
    confidence: float = 1.0
    # The recogniser's best readings, for staff to pick from.
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Expectation:
    """May tilt what is heard, but never replaces it."""

    # Openings that would continue the chain; none when any word will do.
    starts: tuple[str, ...] = ()
    # The theme's readings, which count as words even if the lexicon lacks them.
    favoured: frozenset[str] = frozenset()
    # The reading that the device just hinted at, offered or asked about.
    suggested: str | None = None
    # Readings that the player has said no to in this turn.
    refused: frozenset[str] = frozenset()
    # A yes or a no is the likeliest answer.
    question: bool = False
    # Readings of the themes' names, while a theme is being chosen.
    choices: tuple[str, ...] = ()
    # This follows an answer that was unclear or refused, so the two may be pooled.
    retry: bool = False
