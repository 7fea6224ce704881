"""An audio path for recordings: a room whose clock moves only when it is told to."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from itertools import chain, count, cycle, repeat

import numpy as np

from shiritori_device.audio import BLOCK, QUIET, RATE, WINDOW, Samples, blocks, levels, silence
from shiritori_device.sound.line import Line
from shiritori_device.voice import Clock

POLL = 0.001
STRIDE = 4  # blocks, which make one frame for LiveKit
LOOK_EVERY = 0.2
NO_REPLY_AFTER = 3.0
LATE = 15  # blocks by which the detector may follow a voice


class Room(Clock):
    """Time runs as fast as the device can listen, and stands still while it computes."""

    def __init__(self) -> None:
        self.waits_for_the_device = True
        self.table_is_busy: Callable[[], bool] = lambda: False
        self.sounding = False  # whether the speaker made a sound in the last block
        # Given each block from the speaker, returns what of it reaches the microphone.
        self.echo: Callable[[Samples], Samples] = lambda _: QUIET
        self.record: Callable[[Samples], object] = lambda _: None
        self._line: Line | None = None
        self._blocks = 0
        self._sleepers: dict[asyncio.Event, float] = {}
        self._background: Iterator[Samples] = repeat(QUIET)
        self._voiced: set[int] = set()  # the blocks of this session in which someone spoke
        self._connected_at = 0

    def now(self) -> float:
        return self._blocks * BLOCK / RATE

    async def sleep(self, seconds: float) -> None:
        self._sleepers[due := asyncio.Event()] = self.now() + seconds
        try:
            await due.wait()
        finally:
            del self._sleepers[due]

    def loop_background(self, samples: Samples, level: float) -> None:
        """From now on, with an RMS of `level`."""
        self._background = cycle(blocks(samples * np.float32(level / samples.std())))

    def was_spoken_in(self, start: int, end: int) -> bool:
        """Between these positions on the line, as opposed to there being only the background."""
        return not self._voiced.isdisjoint(range(start // BLOCK - LATE, end // BLOCK + 1))

    @asynccontextmanager
    async def connected(self, line: Line) -> AsyncIterator[None]:
        self._line, self._connected_at = line, self._blocks
        self._voiced.clear()
        try:
            yield
        finally:
            self._line = None

    async def speak(self, samples: Samples) -> None:
        for number, block in enumerate(blocks(samples)):
            if number % STRIDE == 0:
                await self._device_is_ready()
            self._step(block)

    async def wait(self, seconds: float) -> None:
        await self.speak(silence(seconds))

    async def wait_until(self, condition: Callable[[], object]) -> None:
        await self.wait(LOOK_EVERY)
        while not condition():
            await self.wait(LOOK_EVERY)

    async def time_reply(self, samples: Samples, give_up: Callable[[], bool]) -> float | None:
        """Speaks on the real clock. Returns the seconds from the last word to the first sound."""
        began, spoken = time.monotonic(), _spoken_seconds(samples)
        voice = chain(blocks(samples), repeat(QUIET))
        busy_until = spoken
        for number in count(1):
            passed = number * BLOCK / RATE
            await asyncio.sleep(began + passed - time.monotonic())
            self._step(next(voice))
            if self.sounding:
                return max(time.monotonic() - began - spoken, 0)
            # The device also looks idle for a moment between recognising and replying.
            if passed > spoken and number % 10 == 0 and not give_up():
                busy_until = time.monotonic() - began
            if passed > busy_until + NO_REPLY_AFTER:
                break
        return None

    def _step(self, voice: Samples) -> None:
        line = self._line
        if line is None:  # between sessions, time stands still
            self.sounding = False
            return
        if voice.any():
            self._voiced.add(self._blocks - self._connected_at)
        sound = voice + next(self._background)
        played = line.take()
        line.sounded(played)
        line.hear(sound + self.echo(played))
        self.record(sound + played)
        self.sounding = bool(played.any())
        self._blocks += 1
        for due, when in self._sleepers.items():
            if when <= self.now():
                due.set()

    async def _device_is_ready(self) -> None:
        await asyncio.sleep(0 if self._line else POLL)
        while line := self._line:
            if self.waits_for_the_device and (line.jobs or self.table_is_busy()):
                await asyncio.sleep(POLL)
            elif line.backlog > 3 * WINDOW:
                await asyncio.sleep(0)
            else:
                break


def _spoken_seconds(samples: Samples) -> float:
    """Up to the last sound that stands out from the recording's own background."""
    level = levels(np.concatenate([samples, QUIET]))
    floor = min(max(level.max() / 20, 3 * np.quantile(level, 0.1)), level.max() / 2)
    return float(np.flatnonzero(level >= floor)[-1] + 1) * BLOCK / RATE
