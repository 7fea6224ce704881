"""Takes one answer after another, and decides which the host hears of, and when."""

import asyncio
import logging
from collections.abc import AsyncIterable, Callable
from dataclasses import dataclass, field

from shiritori_device.agent.answers import Answer, Recognise, is_call
from shiritori_device.agent.endings import WORDS, fits
from shiritori_device.agent.stretches import Stretch, Stretches
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.recogniser import Attempt
from shiritori_device.language.utterance import Outcome, Utterance
from shiritori_device.sound.line import Line
from shiritori_device.tasks import running
from shiritori_device.voice import Ear, Listening

log = logging.getLogger(__name__)

# Beyond so many stretches in the queue the oldest are set aside, so that a slow board keeps up
# with the game. They are still heard, for calls alone.
MOST_WAITING = 6
MOST_SET_ASIDE = 600.0  # seconds; it takes a recogniser that has hung to reach this
QUESTIONED = (Outcome.CONFIRM, Outcome.AGAIN)


@dataclass(eq=False)
class Turn:
    """An answer on its way to the host."""

    utterance: Utterance
    stretches: list[Stretch]
    _on_taken: Callable[["Turn"], None]
    taken: asyncio.Event = field(default_factory=asyncio.Event)

    def take(self) -> None:
        if not self.taken.is_set():
            self.taken.set()
            self._on_taken(self)


class Listener:
    def __init__(
        self, line: Line, ear: Ear, recognise: Recognise, changed: Callable[[], None]
    ) -> None:
        self.stretches = Stretches(line, self._speech_began, changed)
        self.speeches = 0  # that the device has begun and not finished
        self.on_turn: Callable[[Turn], None] = lambda _: None
        self._line = line
        self._ear = ear
        self._recognise = recognise
        self._changed = changed
        self._answer: Answer | None = None
        self._earlier: Attempt | None = None
        self._after_prompt: list[Turn] = []
        self._on_their_way: list[Turn] = []
        self._set_aside: list[Stretch] = []

    @property
    def hearing(self) -> bool:
        return self.stretches.open is not None

    @property
    def busy(self) -> bool:
        turns = self._after_prompt or self._on_their_way
        return bool(turns or self._answer or self.stretches.waiting or self._set_aside)

    async def listen(
        self,
        sound: AsyncIterable[Samples],
        began: Callable[[], None],
        ended: Callable[[Turn | None], None],
    ) -> None:
        """Each `began` is followed by an `ended`, with the turn if it was one."""
        try:
            async with running(self._answer_each(began, ended)):
                await self.stretches.follow(sound)
        finally:
            for turn in self._on_their_way[:]:
                turn.take()
            self._drop_what_waits_for_the_prompt()
            self._release([*(self._answer.taken if self._answer else ()), *self.stretches.waiting])

    def _speech_began(self) -> Listening:
        listening = self._ear.speech_began()
        self._changed()
        return listening

    async def _answer_each(
        self, began: Callable[[], None], ended: Callable[[Turn | None], None]
    ) -> None:
        waiting = self.stretches.waiting
        while True:
            await self.stretches.until(lambda: waiting or self._set_aside or self._prompt_is_over())
            self._catch_up()
            if waiting:
                began()
                ended(self._sent(await self._next_turn()))
            while self._prompt_is_over() and not waiting:
                began()
                ended(self._sent(self._after_prompt.pop(0)))
            if self._set_aside and (call := await self._call_set_aside()):
                began()
                ended(self._sent(call))

    def _prompt_is_over(self) -> bool:
        return bool(self._after_prompt) and not self.speeches

    async def _next_turn(self) -> Turn | None:
        self._answer = answer = Answer(self._line, self.stretches, self._recognise, self._earlier)
        try:
            utterance = await answer.heard()
        except Exception as error:
            _log_failure(error)
            utterance = None if answer.faint else Utterance(Outcome.AGAIN, confidence=0)
        self._answer = None
        if utterance:
            self._learn_from(answer, utterance)
            utterance = self._beside_prompt(answer, utterance)
        if utterance is None:
            self._release(answer.taken)
            return None
        turn = Turn(utterance, answer.taken, self._tell_host)
        if not answer.expectation.run and (utterance.readings or utterance.intent):
            self._drop_what_waits_for_the_prompt()
        if self.speeches and answer.first.began_in_prompt and utterance.outcome in QUESTIONED:
            self._after_prompt.append(turn)  # a question about it would cut the prompt short
            return None
        return turn

    def _learn_from(self, answer: Answer, utterance: Utterance) -> None:
        if utterance.outcome in (*WORDS, Outcome.AGAIN):
            self._earlier = answer.attempt
        if utterance.outcome in (Outcome.WORD, Outcome.COMMAND):
            self.stretches.background.resident_spoke(answer.first.speech.spoken)

    def _beside_prompt(self, answer: Answer, utterance: Utterance) -> Utterance | None:
        """Speech over the device's own may be a remark, or have lost its first sound."""
        if not answer.first.began_in_prompt or utterance.intent:
            return utterance
        if utterance.outcome in WORDS and fits(utterance, answer.expectation):
            is_sure_or_wanted = (
                utterance.outcome is Outcome.WORD or not answer.expectation.yes_or_no
            )
            return utterance if is_sure_or_wanted or not self.speeches else None
        # What the canceller lets through is unclear too, and must not be answered.
        is_attempt = utterance.outcome in QUESTIONED and not self._line.echo.is_cancelling
        if self.speeches and not (is_attempt and answer.expectation.starts):
            return None
        if utterance.outcome in WORDS:
            return Utterance(Outcome.AGAIN, confidence=0, candidates=utterance.candidates)
        return utterance

    def _catch_up(self) -> None:
        waiting = self.stretches.waiting
        while len(waiting) > MOST_WAITING and self.stretches.is_settled(waiting[0]):
            if waiting[0].listening.expectation.run:
                break
            self._release([stretch := waiting.popleft()])
            if not stretch.foreign:
                self._set_aside.append(stretch)
        # A call is mostly short, and the short are also the quickest to hear.
        self._set_aside.sort(key=lambda stretch: stretch.speech.seconds)
        while sum(len(s.speech.samples) for s in self._set_aside) > MOST_SET_ASIDE * RATE:
            self._set_aside.pop()
            log.error("Recognition is too far behind, and some speech went unheard")

    async def _call_set_aside(self) -> Turn | None:
        stretch = self._set_aside[0]
        try:
            with self._line.working():
                expectation = stretch.listening.expectation
                attempt = await self._recognise(stretch.speech.samples, expectation, None)
        except Exception as error:
            _log_failure(error)
            attempt = None
        self._set_aside.remove(stretch)
        self._changed()
        if attempt and is_call(attempt.utterance, faint=stretch.faint):
            return Turn(attempt.utterance, [stretch], self._tell_host)
        return None

    def _sent(self, turn: Turn | None) -> Turn | None:
        if turn:
            self._on_their_way.append(turn)
            self._line.jobs += 1
        return turn

    def _tell_host(self, turn: Turn) -> None:
        self._on_their_way.remove(turn)
        self._line.jobs -= 1
        self.on_turn(turn)
        self._ear.heard(turn.stretches[0].listening, turn.utterance)
        # The stretches that joined an answer have no utterance of their own.
        self._release(turn.stretches[1:])

    def _drop_what_waits_for_the_prompt(self) -> None:
        while self._after_prompt:
            self._release(self._after_prompt.pop().stretches)

    def _release(self, stretches: list[Stretch]) -> None:
        for stretch in stretches:
            self._ear.heard(stretch.listening, None)
        self._changed()


def _log_failure(error: Exception) -> None:
    # Only its kind, since the message may quote what was said.
    log.error("Recognition failed: %s", type(error).__name__)
