"""The table's one way to the database. A write that fails is kept, and play goes on."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.live import Trouble
from shiritori_core.records.database import open_database

T = TypeVar("T")
Save = Callable[[Database], None]

BUSY_SECONDS = 0.5
# A reply waits no longer than this for a failing disk.
WRITE_SECONDS = 3.0
_TROUBLES: dict[int, Trouble] = {
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_BUSY: "database_locked",
    sqlite3.SQLITE_LOCKED: "database_locked",
}

log = logging.getLogger(__name__)


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, "records")
        self._db: Database | None = None
        self._unsaved: dict[Save, None] = {}
        self.trouble: Trouble | None = None

    async def read(self, query: Callable[[Database], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._run, query))

    async def write(self, save: Save | None = None) -> None:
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

    def _flush(self, save: Save | None) -> None:
        if save:
            self._unsaved[save] = None
        for unsaved in list(self._unsaved):
            try:
                self._run(unsaved)
            except sqlite3.IntegrityError:
                log.warning("A record was dropped, because what it refers to has been deleted.")
            except (sqlite3.Error, OSError, Refusal) as error:
                trouble = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "records")
                if trouble != self.trouble:
                    log.warning("Records can't be saved (%s). Trying again shortly.", trouble)
                self.trouble = trouble
                return
            del self._unsaved[unsaved]
        self.trouble = None
