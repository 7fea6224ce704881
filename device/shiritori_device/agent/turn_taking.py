"""When an answer is over: one table of states and events, with no I/O.

Time is the sound's own, so a slow recogniser never changes where an answer ends.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from shiritori_device.agent import endings
from shiritori_device.audio import RATE
from shiritori_device.language.intents import intent_of
from shiritori_device.language.utterance import CALLS, Expectation, Intent, Outcome, Utterance
from shiritori_device.sound.segments import LONGEST, Segment

# A sentence is costly, so it is heard only at a real pause, or when a call may be waiting in it.
SENTENCE_PAUSE, LONGEST_UNHEARD = 0.6, 7.0  # seconds
FAINT_WORD, FAINT_ANSWER, FAINT_CALL = 0.35, 0.5, 0.5  # the confidence that a faint voice needs


class State(Enum):
    GATHERING = auto()  # a sentence is under way, and its latest part is unheard
    RECOGNISING = auto()
    WAITING = auto()  # all is heard, and more may follow
    OVER = auto()


class Pause:
    """The answer's `patience` ran out."""


@dataclass(frozen=True)
class Answer:
    """Once it is over, a segment that is not among its `parts` begins the next."""

    expectation: Expectation
    state: State = State.GATHERING
    parts: tuple[Segment, ...] = ()
    heard: int = 0  # how many of the parts the utterance covers
    utterance: Utterance | None = None  # in the end, None is what the table takes no notice of
    patience: float = 0.0  # seconds of silence after the last part
    overlong: bool = False

    @property
    def faint(self) -> bool:
        return all(part.faint for part in self.parts)


def step(answer: Answer, event: Segment | Pause | Utterance) -> Answer:
    return TABLE[answer.state, type(event)](answer, event)


def _more_speech(answer: Answer, segment: Segment) -> Answer:
    has_a_word = answer.utterance is not None and answer.utterance.outcome is Outcome.WORD
    if segment.faint and has_a_word:  # It is not spoilt with what may be the television.
        return step(answer, Pause())
    if answer.parts and segment.end - answer.parts[0].start > LONGEST * RATE:
        return step(replace(answer, overlong=True), Pause())
    answer = replace(answer, parts=(*answer.parts, segment), overlong=segment.overlong)
    is_sentence = not answer.expectation.run and _seconds(answer.parts) > endings.LONGEST_WORD
    if is_sentence and not answer.overlong and _unheard(answer) < LONGEST_UNHEARD:
        return replace(answer, state=State.GATHERING, patience=SENTENCE_PAUSE)
    return _recognise(answer)


def _recognise(answer: Answer, _: Pause | None = None) -> Answer:
    return replace(answer, state=State.RECOGNISING)


def _recognised(answer: Answer, utterance: Utterance) -> Answer:
    if before := answer.utterance:
        if answer.expectation.run and not endings.continues(before, utterance, _unheard(answer)):
            return _over(replace(answer, parts=answer.parts[: answer.heard]))
        utterance = endings.together(before, utterance, _unheard(answer))
    answer = replace(answer, utterance=utterance, heard=len(answer.parts))
    if answer.overlong or (is_call(utterance) and not utterance.doubtful):
        return _over(answer)
    patience = endings.patience(utterance, answer.expectation, _seconds(answer.parts))
    return replace(answer, state=State.WAITING, patience=patience)


def _over(answer: Answer, _: Pause | None = None) -> Answer:
    utterance = answer.utterance
    if utterance and answer.faint:
        utterance = _if_faint(utterance, answer.expectation)
    elif utterance and answer.overlong and not is_call(utterance):
        utterance = Utterance(Outcome.NONE)
    return replace(answer, state=State.OVER, utterance=utterance)


TABLE: dict[tuple[State, type], Callable[[Answer, Any], Answer]] = {
    (State.GATHERING, Segment): _more_speech,
    (State.GATHERING, Pause): _recognise,
    (State.RECOGNISING, Utterance): _recognised,
    (State.WAITING, Segment): _more_speech,
    (State.WAITING, Pause): _over,
}


def is_call(utterance: Utterance, *, faint: bool = False) -> bool:
    """What may have come from the television must be a call in so many words."""
    if utterance.intent not in CALLS:
        return False
    return not faint or (utterance.confidence >= FAINT_CALL and intent_of(utterance.said) in CALLS)


def _if_faint(utterance: Utterance, expectation: Expectation) -> Utterance | None:
    """The television seldom says a call, or the very word that is wanted, and says it clearly."""
    # A はい is over too soon to stand out. A faint no isn't taken, as it could cancel a call.
    is_yes = expectation.yes_or_no and intent_of(utterance.said) is Intent.YES
    if is_yes or is_call(utterance, faint=True):
        return utterance
    if expectation.yes_or_no or utterance.outcome not in endings.WORDS:
        return None
    if question := expectation.question:
        is_right = utterance.outcome is Outcome.WORD and question.named(utterance.readings[0])
        return utterance if is_right and utterance.confidence >= FAINT_ANSWER else None
    fits = expectation.starts and endings.fits(utterance, expectation)
    is_worth_asking = fits and utterance.confidence >= FAINT_WORD
    return replace(utterance, outcome=Outcome.CONFIRM) if is_worth_asking else None


def _unheard(answer: Answer) -> float:
    return _seconds(answer.parts[answer.heard :])


def _seconds(segments: tuple[Segment, ...]) -> float:
    return sum(segment.seconds for segment in segments)
