"""Decides where an answer ends, and tells the host what it was."""

import asyncio
import logging
from collections.abc import AsyncIterable, Awaitable, Callable
from dataclasses import dataclass, field, replace

from shiritori_core.words.kana import modern
from shiritori_device.agent.stretches import LONGEST, Stretch, Stretches
from shiritori_device.agent.vad import joined
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.recogniser import Attempt
from shiritori_device.language.utterance import CALLS, Expectation, Outcome, Utterance
from shiritori_device.sound.line import Line
from shiritori_device.tasks import running
from shiritori_device.voice import Ear, Listening

log = logging.getLogger(__name__)

Recognise = Callable[[Samples, Expectation, Attempt | None], Awaitable[Attempt | None]]

# Seconds of silence that end an answer: one that sounds whole, and one that may go on.
WHOLE_AFTER = 0.4
UNFINISHED_AFTER = 1.25
# Beyond this many stretches in the queue the oldest go unheard, so that a slow board catches up.
MOST_WAITING = 6

WORDS = (Outcome.WORD, Outcome.CONFIRM)


@dataclass(eq=False)
class Turn:
    """An answer on its way to the host."""

    utterance: Utterance
    _tell_host: Callable[[], None]
    taken: asyncio.Event = field(default_factory=asyncio.Event)

    def take(self) -> None:
        if not self.taken.is_set():
            self.taken.set()
            self._tell_host()


class Listener:
    """Time here is the sound's own, so a slow recogniser never changes where an answer ends."""

    def __init__(
        self, line: Line, ear: Ear, recognise: Recognise, changed: Callable[[], None]
    ) -> None:
        self._line = line
        self._ear = ear
        self._recognise = recognise
        self._changed = changed
        self._stretches = Stretches(line, self._speech_began)
        self._parts: list[Stretch] = []
        self._turns: list[Turn] = []
        self._earlier: Attempt | None = None

    @property
    def hearing(self) -> bool:
        return self._stretches.open is not None

    @property
    def busy(self) -> bool:
        return bool(self._parts or self._turns or self._stretches.waiting)

    async def listen(
        self,
        sound: AsyncIterable[Samples],
        began: Callable[[], None],
        ended: Callable[[Turn | None], None],
    ) -> None:
        """Each `began` is followed by an `ended`, with the turn if it was one."""
        try:
            async with running(self._answer_each(began, ended)):
                await self._stretches.follow(sound)
        finally:
            for turn in self._turns[:]:
                turn.take()
            self._parts.extend(self._stretches.waiting)
            self._stretches.waiting.clear()
            self._turn(None)

    def _speech_began(self) -> Listening:
        listening = self._ear.speech_began()
        self._changed()
        return listening

    async def _answer_each(
        self, began: Callable[[], None], ended: Callable[[Turn | None], None]
    ) -> None:
        while True:
            await self._stretches.until(lambda: self._stretches.waiting)
            began()
            utterance: Utterance | None
            try:
                utterance = await self._answer()
            except Exception as error:
                # Only its kind, since the message may quote what was said.
                log.error("Recognition failed: %s", type(error).__name__)
                utterance = Utterance(Outcome.AGAIN, confidence=0)
            ended(self._turn(self._beside_prompt(utterance) if utterance else None))

    def _turn(self, utterance: Utterance | None) -> Turn | None:
        parts, self._parts = self._parts, []

        def tell_host() -> None:
            # The stretches that joined an answer have no utterance of their own.
            for part in parts:
                self._ear.heard(part.listening, utterance if part is parts[0] else None)
            self._changed()

        if utterance is None:
            tell_host()
            return None

        def taken() -> None:
            self._turns.remove(turn)
            self._line.jobs -= 1
            tell_host()

        self._turns.append(turn := Turn(utterance, taken))
        self._line.jobs += 1
        return turn

    async def _answer(self) -> Utterance | None:
        first = await self._next_part()
        if first.echo or len(self._stretches.waiting) > MOST_WAITING:
            return None
        expectation = first.listening.expectation
        attempt = await self._attempt(expectation)
        if attempt is None:
            return None
        utterance = attempt.utterance
        while utterance.intent not in CALLS and await self._goes_on(attempt):
            if (await self._next_part()).echo:
                break
            before, attempt = utterance, await self._attempt(expectation) or attempt
            utterance = attempt.utterance
            if before.outcome in WORDS and utterance.outcome in (Outcome.AGAIN, Outcome.NONE):
                # What followed the word may have been a cough, or the rest of a longer word.
                utterance = replace(before, outcome=Outcome.CONFIRM)
        if utterance.intent not in CALLS and any(part.cut for part in self._parts):
            return Utterance(Outcome.NONE)
        if utterance.outcome in (*WORDS, Outcome.AGAIN):
            self._earlier = attempt
        return utterance

    async def _next_part(self) -> Stretch:
        part = self._stretches.waiting.popleft()
        self._parts.append(part)
        await self._stretches.until(lambda: part.speech.end)
        self._changed()
        return part

    async def _attempt(self, expectation: Expectation) -> Attempt | None:
        samples = joined([part.speech.samples for part in self._parts])
        with self._line.working():
            return await self._recognise(
                samples, expectation, self._earlier if expectation.retry else None
            )

    async def _goes_on(self, attempt: Attempt) -> bool:
        """Waits out the silence, of which recognition has already used some."""
        first, last, waiting = self._parts[0], self._parts[-1], self._stretches.waiting
        assert last.speech.end is not None
        if last.cut or last.speech.end - first.speech.start > LONGEST * RATE / 2:
            return False
        limit = last.speech.end + RATE * (UNFINISHED_AFTER if attempt.may_continue else WHOLE_AFTER)
        await self._stretches.until(lambda: waiting or self._line.examined >= limit)
        return bool(waiting) and waiting[0].speech.start < limit

    def _beside_prompt(self, utterance: Utterance) -> Utterance | None:
        """Speech over the device's own may be a remark, or have lost its first sound."""
        first = self._parts[0]
        if not first.began_in_prompt or utterance.intent:
            return utterance
        starts = first.listening.expectation.starts
        fits = not starts or any(modern(word).startswith(starts) for word in utterance.readings)
        if self._line.playing:
            return utterance if fits and utterance.outcome is Outcome.WORD else None
        if utterance.outcome in WORDS and not fits:
            return Utterance(Outcome.AGAIN, confidence=0, candidates=utterance.candidates)
        return utterance
