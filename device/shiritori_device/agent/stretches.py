"""Follows the microphone, and cuts it into stretches of speech as they happen."""

import asyncio
from collections import deque
from collections.abc import AsyncIterable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field

import numpy as np
from livekit import rtc
from livekit.agents.vad import VADEvent, VADEventType, VADStream

from shiritori_device.agent.vad import LONGEST, PAUSE, open_stream, samples_of
from shiritori_device.audio import RATE, Samples
from shiritori_device.sound.line import Line
from shiritori_device.tasks import running
from shiritori_device.voice import Listening


@dataclass
class Stretch:
    """Speech with no pause in it. Positions count the samples heard on the line."""

    listening: Listening
    start: int
    windows: list[Samples]
    end: int | None = None
    cut: bool = False  # part of talk that ran past the limit
    echo: bool = False
    began_in_prompt: bool = False

    @property
    def samples(self) -> Samples:
        return np.concatenate(self.windows)


@dataclass
class Stretches:
    line: Line
    speech_began: Callable[[], Listening]
    waiting: deque[Stretch] = field(default_factory=deque)
    open: Stretch | None = None
    _moved: asyncio.Event = field(default_factory=asyncio.Event)

    async def follow(self, audio: AsyncIterable[rtc.AudioFrame]) -> None:
        async with aclosing(open_stream()) as stream, running(_push(audio, stream)):
            async for event in stream:
                self._take(event)
                self._moved.set()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._moved.clear()
            await self._moved.wait()

    def _take(self, event: VADEvent) -> None:
        self.line.examined = now = event.samples_index
        if event.type is VADEventType.START_OF_SPEECH:
            self._begin(samples_of(event))
        elif self.open and event.type is VADEventType.END_OF_SPEECH:
            self._end(self.open, now - round(PAUSE * RATE))
        elif self.open:
            self.open.windows.append(samples_of(event))
            if now - self.open.start >= LONGEST * RATE:
                self.open.cut = True
                self._end(self.open, now)
                self._begin(samples_of(event), cut=True)

    def _begin(self, samples: Samples, *, cut: bool = False) -> None:
        now = self.line.examined
        self.open = Stretch(self.speech_began(), now, [samples], cut=cut)
        self.open.began_in_prompt = self.line.echo.was_playing(now - len(samples), now)
        self.waiting.append(self.open)

    def _end(self, stretch: Stretch, position: int) -> None:
        stretch.echo = self.line.echo.is_echo(stretch.samples, self.line.examined)
        stretch.end = position
        self.open = None


async def _push(audio: AsyncIterable[rtc.AudioFrame], stream: VADStream) -> None:
    async for frame in audio:
        stream.push_frame(frame)
    stream.end_input()
