"""What a player said, however it came in, and what the game expects them to say."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from shiritori_core.words.rules import starts_with
from shiritori_device.language.question import Question
from shiritori_device.language.speech import Ruby


class Outcome(StrEnum):
    WORD = "word"  # take it
    CONFIRM = "confirm"  # ask "さくら, was it?"
    AGAIN = "again"  # probably an answer, but not made out
    COMMAND = "command"
    HELP = "help"
    NONE = "none"  # talk, a cough or clatter


class Means(StrEnum):
    """The kinds of thing that are said. An `Intent` is the finer kind within one."""

    ANSWER = "answer"
    CALL = "call"
    DESPAIR = "despair"
    SADNESS = "sadness"
    NEED = "need"
    QUESTION = "question"
    REQUEST = "request"
    TALK = "talk"
    FINISH = "finish"
    YES = "yes"
    NO = "no"
    HINT = "hint"
    PASS = "pass"
    REPEAT = "repeat"
    UNDO = "undo"
    CHALLENGE = "challenge"
    AGAIN = "again"  # asks for another game
    THINKING = "thinking"
    UNKNOWN = "unknown"


class Intent(StrEnum):
    """Each with what it means, where that has another name."""

    means: Means

    def __new__(cls, value: str, means: Means | None = None) -> Self:
        intent = str.__new__(cls, value)
        intent._value_, intent.means = value, means or Means(value)
        return intent

    YES = "yes"
    NO = "no"
    FINISH = "finish"
    ONCE_MORE = "once_more", Means.AGAIN  # もう一度: a new game, or REPEAT while one is on
    REPEAT = "repeat"
    HINT = "hint"
    PASS = "pass"
    SLOWER = "slower", Means.REQUEST
    LOUDER = "louder", Means.REQUEST
    UNDO = "undo"  # 違う: a no to a question, and otherwise takes the last turn back
    CHALLENGE = "challenge"
    CONTINUE = "continue", Means.YES
    THINKING = "thinking"  # えーと and nothing more
    SEARCHING = "searching", Means.THINKING  # groping for the word: ほ、ほ, or あの、首の長いやつ

    TOILET = "toilet", Means.CALL
    PAIN = "pain", Means.CALL
    UNWELL = "unwell", Means.CALL
    HOME = "home", Means.CALL
    HELP = "help", Means.CALL
    DESPAIR = "despair"

    SADNESS = "sadness"
    THANKS = "thanks", Means.TALK  # kind words to the table

    NEED_MEAL = "need_meal", Means.NEED
    NEED_DRINK = "need_drink", Means.NEED
    NEED_MEDICINE = "need_medicine", Means.NEED
    NEED_FAMILY = "need_family", Means.NEED
    NEED_OTHER = "need_other", Means.NEED

    ASK_WHO = "ask_who", Means.QUESTION
    ASK_DATE = "ask_date", Means.QUESTION
    ASK_PLACE = "ask_place", Means.QUESTION
    ASK_WORD = "ask_word", Means.QUESTION
    ASK_RULES = "ask_rules", Means.QUESTION
    ASK_COUNT = "ask_count", Means.QUESTION
    ASK_RECORDING = "ask_recording", Means.QUESTION
    ASK_OTHER = "ask_other", Means.QUESTION

    QUIETER = "quieter", Means.REQUEST
    FASTER = "faster", Means.REQUEST
    HARDER = "harder", Means.REQUEST
    EASIER = "easier", Means.REQUEST
    NEW_THEME = "new_theme", Means.REQUEST
    NO_HINTS = "no_hints", Means.REQUEST
    BORED = "bored", Means.REQUEST
    REQUEST_OTHER = "request_other", Means.REQUEST


CALLS = frozenset(intent for intent in Intent if intent.means in (Means.CALL, Means.DESPAIR))
NEEDS = frozenset(intent for intent in Intent if intent.means is Means.NEED)
QUESTIONS = frozenset(intent for intent in Intent if intent.means is Means.QUESTION)
_NO_COMMANDS = (Means.NEED, Means.QUESTION, Means.SADNESS, Means.TALK, Means.THINKING)


def outcome_of(intent: Intent) -> Outcome:
    if intent in CALLS:
        return Outcome.HELP
    return Outcome.NONE if intent.means in _NO_COMMANDS else Outcome.COMMAND


@dataclass(frozen=True)
class Utterance:
    outcome: Outcome
    # The word as said, likeliest first: several only for writing such as 紅葉. A command or a
    # call that is also a lone noun (終わり, トイレ) has it too, since it may fit the chain.
    readings: tuple[str, ...] = ()
    # False when no dictionary has the word, so that its reading is a guess.
    known: bool = True
    # Set for COMMAND and HELP, and on a NONE that was more than plain talk.
    intent: Intent | None = None
    # The word without its wrapping or, for anything else, all that was said.
    text: str = ""
    confidence: float = 1.0
    # The recogniser's best readings, for staff to pick from.
    candidates: tuple[str, ...] = ()
    # Everything that was said, as typed or heard.
    said: str = ""
    # A call or a command that the table should first ask about: it may be talk, or an answer.
    doubtful: bool = False
    # The call's reason is a guess from talk, and wasn't plainly spoken.
    inferred: bool = False
    # Talk, or an answer, that came with a memory or a remark worth acknowledging.
    memory: bool = False
    # The word that ASK_WORD asks about; empty for the last one played.
    about: str = ""
    # Each word that was offered, when several may come one after another.
    run: tuple[Ruby, ...] = ()

    @property
    def means(self) -> Means | None:
        """None for silence and noise. `means_in_turn` also knows the kana wanted."""
        if self.intent:
            return self.intent.means
        if self.outcome is Outcome.NONE:
            return Means.TALK if self.said or self.text else None
        return Means.ANSWER if self.known and self.readings else Means.UNKNOWN

    @property
    def asks(self) -> bool:
        """Whether the table first puts a question."""
        return self.doubtful or self.outcome is Outcome.CONFIRM


def fitting_reading(utterance: Utterance, starts: tuple[str, ...]) -> str | None:
    """The likeliest of its readings that has one of these openings."""
    fitting = (r for r in utterance.readings if any(starts_with(r, start) for start in starts))
    return next(fitting, None)


def means_in_turn(utterance: Utterance, starts: tuple[str, ...]) -> Means | None:
    """When a kana is wanted, もう一度 asks to hear it again."""
    return Means.REPEAT if starts and utterance.intent is Intent.ONCE_MORE else utterance.means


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
    yes_or_no: bool = False
    # Readings of the themes' names, while a theme is being chosen.
    choices: tuple[str, ...] = ()
    # This follows an answer that was unclear or refused, so the two may be pooled.
    retry: bool = False
    # In a riddle, a saying or 言葉集め: what would answer it.
    question: Question | None = None

    @property
    def run(self) -> bool:
        """Several words may come one after another, and each is an answer of its own."""
        return self.question is not None and self.question.many and not self.question.is_open
