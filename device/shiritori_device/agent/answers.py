"""Joins stretches of speech into one answer, and has it recognised."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from shiritori_device.agent import endings
from shiritori_device.agent.stretches import LONGEST, Stretch, Stretches
from shiritori_device.agent.vad import joined
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.recogniser import Attempt
from shiritori_device.language.intents import intent_of
from shiritori_device.language.utterance import CALLS, Expectation, Intent, Outcome, Utterance
from shiritori_device.sound.line import Line

Recognise = Callable[[Samples, Expectation, Attempt | None], Awaitable[Attempt | None]]

# A sentence is costly, so it is heard only at a real pause, or when a call may be waiting in it.
SENTENCE_PAUSE = 0.6
LONGEST_UNHEARD = 7.0
SURE_OF_THE_WORDS = 0.95  # so that 苦しい counts even where Whisper wrote クルシン


class Answer:
    """Time here is the sound's own, so a slow recogniser never changes where an answer ends."""

    def __init__(
        self, line: Line, stretches: Stretches, recognise: Recognise, earlier: Attempt | None
    ) -> None:
        self.taken = [stretches.waiting.popleft()]  # also those that proved foreign
        self.first = self.taken[0]
        self.expectation = self.first.listening.expectation
        self.attempt: Attempt | None = None
        self._line = line
        self._stretches = stretches
        self._recognise = recognise
        self._earlier = earlier if self.expectation.retry else None
        self._overlong = False

    @property
    def parts(self) -> list[Stretch]:
        return [stretch for stretch in self.taken if not stretch.foreign]

    @property
    def faint(self) -> bool:
        return all(part.faint for part in self.parts)

    async def heard(self) -> Utterance | None:
        """None for what the table should take no notice of."""
        await self._stretches.until(lambda: self._stretches.is_settled(self.first))
        if self.first.foreign or (utterance := await self._to_its_end()) is None:
            return None
        if self.faint:
            return _if_faint(utterance, self.expectation)
        is_overlong = self._overlong or self.parts[-1].overlong
        return Utterance(Outcome.NONE) if is_overlong and not is_call(utterance) else utterance

    async def _to_its_end(self) -> Utterance | None:
        utterance, known = None, 0
        while True:
            while self._is_sentence(known) and await self._goes_on(SENTENCE_PAUSE):
                pass
            parts = self.parts
            samples = joined([part.speech.samples for part in parts])
            with self._line.working():
                attempt = await self._recognise(samples, self.expectation, self._earlier)
            if attempt is None:
                return None
            before, utterance, added = utterance, attempt.utterance, _seconds(parts[known:])
            if before:
                if self.expectation.run and not endings.continues(before, utterance, added):
                    self._stretches.waiting.appendleft(self.taken.pop())
                    return before
                utterance = endings.together(before, utterance, added)
            self.attempt, known = attempt, len(parts)
            if is_call(utterance) and not utterance.doubtful:
                return utterance
            patience = endings.patience(utterance, self.expectation, _seconds(parts))
            if not await self._goes_on(patience):
                return utterance

    def _is_sentence(self, known: int) -> bool:
        """And one that can wait a little longer to be heard."""
        is_long = not self.expectation.run and _seconds(self.parts) > endings.LONGEST_WORD
        return is_long and _seconds(self.parts[known:]) < LONGEST_UNHEARD

    async def _goes_on(self, silence: float) -> bool:
        """Waits out the silence, of which recognition has already used some."""
        last, waiting = self.parts[-1], self._stretches.waiting
        assert last.speech.end is not None
        limit = last.speech.end + silence * RATE
        while not (last.overlong or self._overlong):
            await self._stretches.until(lambda: waiting or self._line.examined >= limit)
            if not waiting or waiting[0].speech.start >= limit:
                break
            await self._stretches.until(lambda: self._stretches.is_settled(waiting[0]))
            following = waiting[0]
            assert following.speech.end is not None
            if following.faint and not following.foreign and not self._may_trail_off():
                break
            if following.foreign:
                self.taken.append(waiting.popleft())
            elif following.speech.end - self.first.speech.start > LONGEST * RATE:
                self._overlong = True
            else:
                self.taken.append(waiting.popleft())
                return True
        return False

    def _may_trail_off(self) -> bool:
        """A word that has been made out is not spoilt with what may be the television."""
        return self.attempt is None or self.attempt.utterance.outcome is not Outcome.WORD


def is_call(utterance: Utterance, *, faint: bool = False) -> bool:
    """What may have come from the television must be a call in so many words."""
    words = utterance.text if utterance.confidence >= SURE_OF_THE_WORDS else ""
    is_plain = any(intent_of(text) in CALLS for text in (utterance.said, words))
    return utterance.intent in CALLS and (not faint or is_plain)


def _if_faint(utterance: Utterance, expectation: Expectation) -> Utterance | None:
    """The television seldom says a call, or the very word that is wanted, and says it clearly."""
    # A はい is over too soon to stand out. A faint no isn't taken, as it could cancel a call.
    is_yes = expectation.yes_or_no and intent_of(utterance.said) is Intent.YES
    if is_yes or is_call(utterance, faint=True):
        return utterance
    if utterance.outcome is Outcome.WORD and expectation.starts and not expectation.yes_or_no:
        fits = endings.fits(utterance, expectation)
        return replace(utterance, outcome=Outcome.CONFIRM) if fits else None
    return None


def _seconds(stretches: list[Stretch]) -> float:
    return sum(stretch.speech.seconds for stretch in stretches)
