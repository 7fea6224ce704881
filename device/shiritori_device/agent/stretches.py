"""Follows the microphone, and cuts it into stretches of speech as they happen."""

import asyncio
from collections import deque
from collections.abc import AsyncIterable, Callable
from dataclasses import dataclass

import numpy as np

from shiritori_device.agent.vad import CLOSES_AT, OPENS_AT, Cutter, Silero, Speech
from shiritori_device.audio import RATE, WINDOW, Samples, silence
from shiritori_device.sound.line import Line
from shiritori_device.voice import Listening

LONGEST = 8.0  # an answer in a polite sentence fits; a television doesn't


@dataclass(eq=False)
class Stretch:
    speech: Speech
    listening: Listening
    began_in_prompt: bool
    cut: bool = False  # part of talk that ran past the limit
    echo: bool = False


class Stretches:
    def __init__(self, line: Line, speech_began: Callable[[], Listening]) -> None:
        self.waiting: deque[Stretch] = deque()
        self.open: Stretch | None = None
        self._line = line
        self._speech_began = speech_began
        self._silero = Silero()
        self._cutter = Cutter()
        self._cut_at: int | None = None
        self._moved = asyncio.Event()

    async def follow(self, sound: AsyncIterable[Samples]) -> None:
        left = silence(0)
        async for samples in sound:
            left = np.concatenate([left, samples])
            while len(left) >= WINDOW:
                self._take(left[:WINDOW])
                left = left[WINDOW:]
            self._moved.set()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._moved.clear()
            await self._moved.wait()

    def _take(self, window: Samples) -> None:
        chance = self._silero(window)
        speech = self._cutter.take(window, opens=chance >= OPENS_AT, holds=chance > CLOSES_AT)
        self._line.examined = now = self._cutter.position
        if self.open is None:
            if speech:
                self._begin(speech)
        elif speech:
            self._end(self.open)
        elif now - self.open.speech.start >= LONGEST * RATE:
            self._cutter.cut()
            self.open.cut, self._cut_at = True, now
            self._end(self.open)

    def _begin(self, speech: Speech) -> None:
        now = speech.start
        in_prompt = self._line.echo.was_playing(now - len(speech.samples), now)
        goes_on = self._cut_at is not None and now - self._cut_at < RATE / 4
        self.open = Stretch(speech, self._speech_began(), in_prompt, cut=goes_on)
        self.waiting.append(self.open)

    def _end(self, stretch: Stretch) -> None:
        stretch.echo = self._line.echo.is_echo(stretch.speech.samples, self._line.examined)
        self.open = None
