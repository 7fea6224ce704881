"""The microphone and speaker of the page that holds them. Both carry 16 kHz mono int16."""

import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import numpy as np

from shiritori_device.audio import QUIET, RATE, Samples, from_pcm, to_pcm
from shiritori_device.sound.line import Line, each_block
from shiritori_device.tasks import running

LARGEST_FEED = 2 * RATE  # bytes: one second
BURST = 3.0  # seconds of sound that may come at once, after a stall in the network
FASTEST = 2.0  # times real time
GONE_AFTER = 0.7  # seconds without sound from the page
CHUNK_BLOCKS = 10
AHEAD_BLOCKS = 20


class BrowserLink:
    def __init__(self) -> None:
        self._send: Callable[[bytes | None], None] | None = None
        self._line: Line | None = None
        self._ahead: deque[Samples] = deque()  # sent to the page, and not yet played by it
        self._fed_at = 0.0
        self._allowance = BURST

    @property
    def listening(self) -> bool:
        return self._line is not None and self._line.microphone

    def attach(self, send: Callable[[bytes | None], None]) -> None:
        """`send` gets sound to play, or None to stop what is queued."""
        self._send = send

    def detach(self) -> None:
        self._send = None

    def feed(self, pcm: bytes) -> None:
        if self._line is None or len(pcm) % 2 or len(pcm) > LARGEST_FEED:
            return
        now, seconds = time.monotonic(), len(pcm) / 2 / RATE
        self._allowance = min(self._allowance + (now - self._fed_at) * FASTEST, BURST)
        self._fed_at = now
        if seconds <= self._allowance:
            self._allowance -= seconds
            self._line.hear(from_pcm(pcm))

    @asynccontextmanager
    async def connected(self, line: Line) -> AsyncIterator[None]:
        self._line = line
        line.on_clear = self._stop
        try:
            async with running(self._keep_time(line)):
                yield
        finally:
            self._line = None
            self._ahead.clear()

    async def _keep_time(self, line: Line) -> None:
        async for _ in each_block():
            if line.playing and len(self._ahead) < AHEAD_BLOCKS:
                chunk = [line.take() for _ in range(CHUNK_BLOCKS)]
                self._ahead.extend(chunk)
                self._tell_page(to_pcm(np.concatenate(chunk)))
            line.sounded(self._ahead.popleft() if self._ahead else QUIET)
            # Without this, an answer cut off by a closed page would never end.
            if time.monotonic() - self._fed_at > GONE_AFTER:
                line.hear_nothing()

    def _stop(self) -> None:
        self._ahead.clear()
        self._tell_page(None)

    def _tell_page(self, pcm: bytes | None) -> None:
        if self._send:
            self._send(pcm)
