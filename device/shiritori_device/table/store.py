"""The table's one way to the database. A write that fails is kept, and play goes on."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from sqlite_utils import Database

from shiritori_core.records.backlog import Backlog, RecordsTrouble, Write
from shiritori_core.records.database import open_database

T = TypeVar("T")

BUSY_SECONDS = 0.5
# A reply waits no longer than this for a failing disk.
WRITE_SECONDS = 3.0


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, "records")
        self._db: Database | None = None
        self._backlog = Backlog()

    @property
    def trouble(self) -> RecordsTrouble | None:
        return self._backlog.trouble

    async def read(self, query: Callable[[Database], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._run, query))

    async def write(self, save: Write | None = None) -> None:
        """Runs `save`, after any that failed earlier. Each must be safe to run again."""
        flush = asyncio.wrap_future(self._thread.submit(self._flush, save))
        done, _ = await asyncio.wait([flush], timeout=WRITE_SECONDS)
        if done:
            flush.result()

    async def close(self) -> None:
        await self.write()
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _run(self, job: Callable[[Database], T]) -> T:
        try:
            if self._db is None:
                self._db = open_database(self._path, BUSY_SECONDS)
            return job(self._db)
        except sqlite3.Error:
            self._disconnect()
            raise

    def _disconnect(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None

    def _flush(self, save: Write | None) -> None:
        if save:
            self._backlog.add(save)
        self._backlog.flush(self._run)
