"""Carries sound between one session and whichever audio path it uses."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import Protocol

import numpy as np

from shiritori_device.audio import BLOCK, QUIET, RATE, WINDOW, Samples, blocks, silence
from shiritori_device.sound.canceller import Suppress
from shiritori_device.sound.echo import EchoGuard

RUN_OUT = 0.2  # seconds that a speaker may still hold after it took the last block
TICK = 0.05
# No room is as still as a muted microphone, though a speakerphone may shut one out for a while.
MUTED_BELOW = 1e-4
MUTED_AFTER = 15 * RATE
MOST_BEHIND = 5 * RATE  # samples waiting for the detector, beyond which more are dropped


class Line:
    """A path calls `take` and `sounded` for every block that it plays, and `hear` for its input.

    Only `take` may be called off the event loop.
    """

    def __init__(self, *, microphone: bool, suppress: Suppress = lambda _, heard: heard) -> None:
        self.microphone = microphone
        self.echo = EchoGuard(suppress)
        self.heard: asyncio.Queue[Samples] = asyncio.Queue()
        self.examined = 0  # samples that the detector has judged
        self.jobs = 0  # recognitions and syntheses under way
        self.live = False  # whether the latest sound came from a microphone
        self.on_clear: Callable[[], None] = lambda: None
        self._to_play: deque[Samples] = deque()
        self._drained = asyncio.Event()
        self._unsent = silence(0)
        self._still = 0

    @property
    def playing(self) -> bool:
        return bool(self._to_play)

    @property
    def backlog(self) -> int:
        return self.echo.position - self.examined

    @property
    def muted(self) -> bool:
        return self.live and self._still >= MUTED_AFTER

    @contextmanager
    def working(self) -> Iterator[None]:
        self.jobs += 1
        try:
            yield
        finally:
            self.jobs -= 1

    def play(self, samples: Samples) -> None:
        self._to_play.extend(blocks(samples))

    async def played_out(self) -> None:
        self.play(silence(RUN_OUT))
        self._drained.clear()
        await self._drained.wait()

    def clear(self) -> None:
        self._to_play.clear()
        self._drained.set()
        self.on_clear()

    def take(self) -> Samples:
        try:
            return self._to_play.popleft()
        except IndexError:
            return QUIET

    def sounded(self, block: Samples) -> None:
        self.echo.played(block)
        if not self._to_play:
            self._drained.set()

    def hear(self, samples: Samples) -> None:
        is_still = np.abs(samples).max(initial=0) < MUTED_BELOW
        self.live, self._still = True, self._still + len(samples) if is_still else 0
        self._pass_on(samples)

    def hear_nothing(self) -> None:
        """Keeps time for one block, while there is no microphone."""
        self.live, self._still = False, 0
        self._pass_on(QUIET)

    def _pass_on(self, samples: Samples) -> None:
        if not self.microphone or self.backlog > MOST_BEHIND:
            return
        self._unsent = np.concatenate([self._unsent, samples])
        # LiveKit's cost is per frame, so frames are no smaller than the detector needs.
        if len(self._unsent) >= WINDOW:
            whole, self._unsent = np.split(self._unsent, [len(self._unsent) // BLOCK * BLOCK])
            self.heard.put_nowait(np.concatenate([self.echo.cleaned(b) for b in blocks(whole)]))


class AudioPath(Protocol):
    def connected(self, line: Line) -> AbstractAsyncContextManager[None]: ...


async def each_block() -> AsyncIterator[None]:
    """Steps once for every block of real time."""
    due = time.monotonic()
    while True:
        now = time.monotonic()
        due = max(due, now - 1)  # time lost to a long stall is not made up
        while due <= now:
            due += BLOCK / RATE
            yield
        await asyncio.sleep(TICK)
