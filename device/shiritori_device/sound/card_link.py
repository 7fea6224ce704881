"""The sound card as an audio path, which outlives being unplugged."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_device.audio import Samples
from shiritori_device.sound import card
from shiritori_device.sound.card import Side, Stream
from shiritori_device.sound.line import Line, each_block
from shiritori_device.tasks import running

log = logging.getLogger(__name__)

STALLED_AFTER = 2.0  # seconds; an unplugged card just stops calling back
LOOK_IN_PLAY = 1.0
LOOK_WHEN_IDLE = 5.0


class CardLink:
    def __init__(self, settings: Settings) -> None:
        self.present = False
        self._settings = settings
        self._expected = settings.microphone is not None
        self._line: Line | None = None
        self._streams: dict[Side, Stream] = {}
        self._called_at: dict[Side, float] = {}
        self._lock = asyncio.Lock()  # PortAudio is not safe from two threads at once
        self._problems: set[str] = set()  # each is logged once

    @property
    def microphone_lost(self) -> bool:
        """A computer that never had a microphone hasn't lost one."""
        if self._line and self._line.microphone:
            return not self._works("microphone")
        return self._expected and not self.present

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(LOOK_IN_PLAY if self._line else LOOK_WHEN_IDLE)
            await self.look()

    async def look(self) -> None:
        async with self._lock:
            line = self._line
            if line and self._works("speaker") and (line.playing or not self.microphone_lost):
                return  # looking again would cut the speech off
            await self._reopen(line)

    @asynccontextmanager
    async def connected(self, line: Line) -> AsyncIterator[None]:
        try:
            async with self._lock:
                await self._reopen(line)
                self._line = line
            async with running(self._stand_in(line)):
                yield
        finally:
            async with self._lock:
                self._line = None
                await asyncio.to_thread(self._close)

    def _works(self, side: Side) -> bool:
        return time.monotonic() - self._called_at.get(side, -STALLED_AFTER) < STALLED_AFTER

    async def _stand_in(self, line: Line) -> None:
        """Keeps time for a side that is gone, so that neither a prompt nor an answer hangs."""
        async for _ in each_block():
            if not self._works("speaker"):
                line.sounded(line.take())
            if not self._works("microphone"):
                line.hear_nothing()

    async def _reopen(self, line: Line | None) -> None:
        job = asyncio.create_task(asyncio.to_thread(self._open, line, asyncio.get_running_loop()))
        try:
            await asyncio.shield(job)
        finally:
            await job  # a thread can't be cancelled, so the lock is held until it is done

    def _open(self, line: Line | None, loop: asyncio.AbstractEventLoop) -> None:
        self._close()
        try:
            card.find_microphone(self._settings)
            self.present = self._expected = True
        except Refusal:
            self.present = False
        if line:
            self._start("speaker", line, loop)
            if line.microphone:
                self._start("microphone", line, loop)

    def _start(self, side: Side, line: Line, loop: asyncio.AbstractEventLoop) -> None:
        def hear(samples: Samples) -> None:
            self._called_at[side] = time.monotonic()
            loop.call_soon_threadsafe(line.hear, samples)

        def next_block() -> Samples:
            self._called_at[side] = time.monotonic()
            block = line.take()
            loop.call_soon_threadsafe(line.sounded, block)
            return block

        try:
            if side == "microphone":
                self._streams[side] = card.open_microphone(self._settings, hear)
            else:
                self._streams[side] = card.open_speaker(self._settings, next_block)
            self._called_at[side] = time.monotonic()
        except Refusal as refusal:
            self._called_at.pop(side, None)
            if str(refusal) not in self._problems:
                self._problems.add(str(refusal))
                log.warning("%s", refusal)

    def _close(self) -> None:
        while self._streams:
            self._streams.popitem()[1].close()
