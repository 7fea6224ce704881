"""Runs the recogniser and the synthesiser, each on a thread of its own."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from shiritori_core.errors import Refusal
from shiritori_device.audio import Samples
from shiritori_device.hearing.recogniser import Attempt, Recogniser
from shiritori_device.language.utterance import Expectation

log = logging.getLogger(__name__)

MOST_REHEARSALS = 64
REHEARSAL_WAIT = 0.1


class Models:
    def __init__(self, load_recogniser: Callable[[], Recogniser]) -> None:
        self.problem: str | None = None  # why there is no recogniser
        self._load_recogniser = load_recogniser
        self.recogniser: Recogniser | None = None
        self._hearing = ThreadPoolExecutor(1, "hearing")
        self._speaking = ThreadPoolExecutor(1, "speaking")
        self._jobs = 0
        self._rehearsals: deque[Iterator[Samples]] = deque(maxlen=MOST_REHEARSALS)
        self._to_rehearse = asyncio.Event()

    def load(self) -> asyncio.Future[None]:
        """Starts at once, and tries again if the models were missing before."""
        return asyncio.wrap_future(self._hearing.submit(self._load))

    def close(self) -> None:
        for thread in (self._hearing, self._speaking):
            thread.shutdown(wait=False, cancel_futures=True)

    async def recognise(
        self, samples: Samples, expectation: Expectation, earlier: Attempt | None
    ) -> Attempt | None:
        """None without the models."""

        def hear() -> Attempt | None:
            if self.recogniser is None:
                return None
            return self.recogniser.hear(samples, expectation, earlier)

        self._jobs += 1
        try:
            return await asyncio.wrap_future(self._hearing.submit(hear))
        finally:
            self._jobs -= 1

    async def synthesised(self, pieces: Iterator[Samples]) -> Samples | None:
        """The next piece, or None after the last or a failure."""
        self._jobs += 1
        try:
            return await asyncio.wrap_future(self._speaking.submit(lambda: next(pieces, None)))
        except Exception as error:
            # Only its kind, since the message may quote a name.
            log.error("Speech failed: %s", type(error).__name__)
            return None
        finally:
            self._jobs -= 1

    def rehearse(self, pieces: Iterator[Samples]) -> None:
        self._rehearsals.append(pieces)
        self._to_rehearse.set()

    async def rehearse_when_free(self) -> None:
        """Fills the reader's cache, one clause at a time so that a reply never waits long."""
        while True:
            await self._to_rehearse.wait()
            if self._jobs:
                await asyncio.sleep(REHEARSAL_WAIT)
            elif not self._rehearsals:
                self._to_rehearse.clear()
            else:
                pieces = self._rehearsals.popleft()
                if await self.synthesised(pieces) is not None:
                    self._rehearsals.appendleft(pieces)

    def _load(self) -> None:
        if self.recogniser:
            return
        try:
            self.recogniser = self._load_recogniser()
            self.problem = None
        except Exception as error:
            # Damaged models must leave play by touch working, just as missing ones do.
            refused = isinstance(error, Refusal)
            self.problem = str(error) if refused else f"The models won't load: {error}"
            log.error("%s", self.problem)
