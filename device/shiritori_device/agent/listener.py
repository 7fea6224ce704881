"""Follows the microphone, runs the table of turn-taking, and tells the host of each answer."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from shiritori_device.agent.endings import QUESTIONED, WORDS, beside_prompt
from shiritori_device.agent.turn_taking import Answer, Pause, State, is_call, step
from shiritori_device.agent.vad import Silero
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.recogniser import Attempt
from shiritori_device.language.utterance import Expectation, Outcome, Utterance
from shiritori_device.sound.line import Line
from shiritori_device.sound.segments import Segment, Segmenter, joined
from shiritori_device.tasks import running
from shiritori_device.voice import Ear, Listening

log = logging.getLogger(__name__)

Recognise = Callable[[Samples, Expectation, Attempt | None], Awaitable[Attempt | None]]

LISTENS_FIRST, LISTENS_AT_MOST = 1.0, 4.0  # seconds, before the first prompt
# Beyond so many segments in the queue the oldest are set aside, so that a slow board keeps up
# with the game. They are still heard, for calls alone.
MOST_WAITING = 6
MOST_SET_ASIDE = 600.0  # seconds; it takes a recogniser that has hung to reach this


@dataclass(eq=False)
class Turn:
    """An answer on its way to the host."""

    utterance: Utterance
    listening: Listening
    segments: tuple[Segment, ...]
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
        self.segmenter = Segmenter(line)
        self.speeches = 0  # that the device has begun and not finished
        self.on_turn: Callable[[Turn], None] = lambda _: None
        self._line = line
        self._ear = ear
        self._recognise = recognise
        self._changed = changed
        self._held: dict[Segment, Listening] = {}  # each holds the host's wait for an answer
        self._waiting: deque[Segment] = deque()
        self._set_aside: list[tuple[Segment, Listening]] = []
        self._after_prompt: list[Turn] = []
        self._on_their_way: list[Turn] = []
        self._latest: Attempt | None = None
        self._earlier: Attempt | None = None
        self._moved = asyncio.Event()
        self._stopped = False

    @property
    def busy(self) -> bool:
        return bool(self._held or self._set_aside or self._on_their_way)

    async def listen(
        self,
        sound: AsyncIterable[Samples],
        began: Callable[[], None],
        ended: Callable[[Turn | None], None],
    ) -> None:
        """Each `began` is followed by an `ended`, with the turn if it was one."""
        silero = Silero()
        try:
            async with running(self._answer_each(began, ended)):
                async for samples in sound:
                    for window, speech in silero.judged(samples):
                        self._follow(window, speech)
        finally:
            self._stopped = True
            self._moved.set()
            for turn in self._on_their_way[:]:
                turn.take()
            self._release(list(self._held))

    async def room_heard(self) -> None:
        """The echo canceller would hide the room's talk, so the first prompt waits for it."""

        def is_known() -> bool:
            seconds = LISTENS_AT_MOST if self.segmenter.background.undecided else LISTENS_FIRST
            return self._stopped or self._line.examined >= seconds * RATE

        await self._until(is_known)

    def _follow(self, window: Samples, speech: float) -> None:
        was_open = self.segmenter.open
        if segment := self.segmenter.take(window, speech):
            self._held[segment] = self._ear.speech_began()
            self._waiting.append(segment)
        if self.segmenter.open is not was_open:
            self._changed()
        self._moved.set()
        self._moved = asyncio.Event()

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._moved.wait()

    async def _answer_each(
        self, began: Callable[[], None], ended: Callable[[Turn | None], None]
    ) -> None:
        while True:
            await self._until(lambda: self._waiting or self._set_aside or self._prompt_is_over())
            self._catch_up()
            if self._waiting:
                began()
                ended(self._sent(await self._next_turn()))
            while self._prompt_is_over() and not self._waiting:
                began()
                ended(self._sent(self._after_prompt.pop(0)))
            if self._set_aside and (call := await self._call_set_aside()):
                began()
                ended(self._sent(call))

    def _prompt_is_over(self) -> bool:
        return bool(self._after_prompt) and not self.speeches

    async def _next_turn(self) -> Turn | None:
        if not (first := await self._next_segment()):
            return None
        listening = self._held[first]
        answer = step(Answer(listening.expectation), first)
        while answer.state is not State.OVER:
            answer = step(answer, await self._next_event(answer))
        self._waiting = deque(each for each in self._waiting if each not in answer.parts)
        if utterance := answer.utterance:
            self._learn_from(first, utterance)
        if utterance and first.began_in_prompt:
            speaking, echoing = bool(self.speeches), self._line.echo.is_cancelling
            utterance = beside_prompt(utterance, answer.expectation, speaking, echoing)
        if utterance is None:
            self._release(answer.parts)
            return None
        turn = Turn(utterance, listening, answer.parts, self._tell_host)
        if not answer.expectation.run and (utterance.readings or utterance.intent):
            while self._after_prompt:
                self._release(self._after_prompt.pop().segments)
        if self.speeches and first.began_in_prompt and utterance.outcome in QUESTIONED:
            self._after_prompt.append(turn)  # a question about it would cut the prompt short
            return None
        return turn

    async def _next_event(self, answer: Answer) -> Segment | Pause | Utterance:
        if answer.state is State.RECOGNISING:
            earlier = self._earlier if answer.expectation.retry else None
            self._latest = await self._heard(joined(answer.parts), answer.expectation, earlier)
            return self._latest.utterance
        count, limit = len(answer.parts), answer.parts[-1].end + answer.patience * RATE
        while True:
            await self._until(lambda: len(self._waiting) > count or self._line.examined >= limit)
            if len(self._waiting) == count or self._waiting[count].start >= limit:
                return Pause()
            if segment := await self._next_segment(count):
                return segment

    async def _next_segment(self, place: int = 0) -> Segment | None:
        """Waits for its end. If it proves foreign, it is dropped."""
        segment = self._waiting[place]
        await self._until(lambda: self.segmenter.is_settled(segment))
        if segment.foreign:
            self._waiting.remove(segment)
            self._release([segment])
        return None if segment.foreign else segment

    async def _heard(
        self, samples: Samples, expectation: Expectation, earlier: Attempt | None = None
    ) -> Attempt:
        try:
            with self._line.working():
                attempt = await self._recognise(samples, expectation, earlier)
        except Exception as error:
            # Only its kind, since the message may quote what was said.
            log.error("Recognition failed: %s", type(error).__name__)
            return Attempt(Utterance(Outcome.AGAIN, confidence=0))
        return attempt or Attempt(Utterance(Outcome.NONE))

    def _learn_from(self, first: Segment, utterance: Utterance) -> None:
        if utterance.outcome in (*WORDS, Outcome.AGAIN):
            self._earlier = self._latest
        if utterance.outcome in (Outcome.WORD, Outcome.COMMAND):
            self.segmenter.background.resident_spoke(first.spoken)

    def _catch_up(self) -> None:
        waiting, aside = self._waiting, self._set_aside
        while len(waiting) > MOST_WAITING and self.segmenter.is_settled(waiting[0]):
            if self._held[waiting[0]].expectation.run:
                break
            if not waiting[0].foreign:
                aside.append((waiting[0], self._held[waiting[0]]))
            self._release([waiting.popleft()])
        # A call is mostly short, and the short are also the quickest to hear.
        aside.sort(key=lambda each: each[0].seconds)
        while sum(len(segment.samples) for segment, _ in aside) > MOST_SET_ASIDE * RATE:
            aside.pop()
            log.error("Recognition is too far behind, and some speech went unheard")

    async def _call_set_aside(self) -> Turn | None:
        segment, listening = self._set_aside[0]
        utterance = (await self._heard(segment.samples, listening.expectation)).utterance
        del self._set_aside[0]
        self._changed()
        is_urgent = is_call(utterance, faint=segment.faint)
        return Turn(utterance, listening, (segment,), self._tell_host) if is_urgent else None

    def _sent(self, turn: Turn | None) -> Turn | None:
        if turn:
            self._on_their_way.append(turn)
            self._line.jobs += 1
        return turn

    def _tell_host(self, turn: Turn) -> None:
        self._on_their_way.remove(turn)
        self._line.jobs -= 1
        self.on_turn(turn)
        self._held.pop(turn.segments[0], None)
        self._ear.heard(turn.listening, turn.utterance)
        self._release(turn.segments[1:])  # which have no utterance of their own

    def _release(self, segments: Iterable[Segment]) -> None:
        for segment in segments:
            self._ear.heard(self._held.pop(segment), None)
        self._changed()
