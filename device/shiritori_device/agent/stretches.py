"""Follows the microphone, and cuts what is said at the table into stretches as it happens."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncIterable, Callable
from dataclasses import dataclass, field

import numpy as np

from shiritori_device.agent.vad import CLOSES_AT, OPENS_AT, Cutter, Silero, Speech
from shiritori_device.audio import RATE, WINDOW, Samples, silence
from shiritori_device.sound.background import Background
from shiritori_device.sound.line import Line
from shiritori_device.voice import Listening

LONGEST = 22.0  # seconds; a slow sentence with its pauses fits, and a television doesn't
LISTENS_FIRST, LISTENS_AT_MOST = 1.0, 4.0  # seconds, before the first prompt
SURELY_SPEECH = 0.5

# Probabilities that a voice is at the table, while there is talk behind it.
NEAR_OPENS_AT, NEAR_CLOSES_AT = 0.5, 0.25
# How well a whole stretch stands out, in log odds.
WORTH_HEARING = 1.0
SURELY_NEAR = 4.5
SPARE_TAIL = 2  # windows


@dataclass(eq=False)
class Stretch:
    speech: Speech
    listening: Listening
    began_in_prompt: bool
    nearness: list[float] = field(default_factory=list)
    overlong: bool = False
    foreign: bool = False  # the device's own echo, or the room's talk
    faint: bool = False  # it may be the room's talk


class Stretches:
    def __init__(
        self, line: Line, speech_began: Callable[[], Listening], speech_ended: Callable[[], None]
    ) -> None:
        self.waiting: deque[Stretch] = deque()
        self.open: Stretch | None = None
        self.background = Background()
        self._line = line
        self._speech_began = speech_began
        self._speech_ended = speech_ended
        self._silero = Silero()
        self._cutter = Cutter()
        self._opening: list[Stretch] = []  # those that may yet prove to be the room's talk
        self._moved = asyncio.Event()
        self._stopped = False

    async def follow(self, sound: AsyncIterable[Samples]) -> None:
        left = silence(0)
        try:
            async for samples in sound:
                left = np.concatenate([left, samples])
                while len(left) >= WINDOW:
                    self._take(left[:WINDOW])
                    left = left[WINDOW:]
                self.wake()
        finally:
            self._stopped = True
            self.wake()

    def wake(self) -> None:
        self._moved.set()
        self._moved = asyncio.Event()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._moved.wait()

    async def room_heard(self) -> None:
        """The echo canceller would hide the room's talk, so the first prompt waits for it."""

        def is_known() -> bool:
            seconds = LISTENS_AT_MOST if self.background.undecided else LISTENS_FIRST
            return self._stopped or self._line.examined >= seconds * RATE

        await self.until(is_known)

    def is_settled(self, stretch: Stretch) -> bool:
        return stretch.speech.end is not None and stretch not in self._opening

    def _take(self, window: Samples) -> None:
        chance, near = self._silero(window), self.background.nearness(window)
        speech = self._cutter.take(
            window,
            opens=chance >= OPENS_AT and near >= NEAR_OPENS_AT,
            holds=chance > CLOSES_AT and near > NEAR_CLOSES_AT,
        )
        self._line.examined = now = self._cutter.position
        if self.open is None and speech:
            self._begin(speech)
        self.background.learn(
            speech=chance >= SURELY_SPEECH,
            followed=self.open is not None,
            prompting=self._line.playing,
            whole=not self._line.echo.is_cancelling,
            live=self._line.live,
        )
        if stretch := self.open:
            stretch.nearness.append(near)
            if self.background.undecided and stretch not in self._opening:
                self._opening.append(stretch)
            if self.background.lasts and self._adopted(stretch):
                for opening in self._opening:
                    opening.foreign = True
                stretch.overlong = True
            if stretch.overlong or now - stretch.speech.start >= LONGEST * RATE:
                stretch.overlong = True
                self._end(stretch)
            elif stretch.speech.end is not None:
                self._end(stretch)
        if not self.background.undecided:
            self._opening.clear()

    def _adopted(self, stretch: Stretch) -> bool:
        if self._is_echo(stretch):
            self.background.dismiss()
            return False
        return self.background.adopt()

    def _begin(self, speech: Speech) -> None:
        now = speech.start
        in_prompt = self._line.echo.was_playing(now - len(speech.samples), now)
        self.open = Stretch(speech, self._speech_began(), in_prompt)
        self.waiting.append(self.open)

    def _end(self, stretch: Stretch) -> None:
        if self._cutter.open:
            self._cutter.cut()
        standing = self.background.standing(stretch.nearness, stretch.speech.spoken)
        stretch.faint = standing < SURELY_NEAR or self.background.doubts
        if not stretch.faint:
            self.background.leave_out()
        stretch.foreign |= standing < WORTH_HEARING or self._is_echo(stretch)
        if standing < math.inf and not stretch.overlong:
            # The verdict came late, and every moment of the room's talk costs accuracy.
            del stretch.speech.windows[-SPARE_TAIL:]
        self.open = None
        self._speech_ended()

    def _is_echo(self, stretch: Stretch) -> bool:
        return self._line.echo.is_echo(stretch.speech.samples, self._line.examined)
