"""Writes that nobody should wait for or fail with. On a full or locked disk they wait here."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from typing import Literal

from sqlite_utils import Database

from shiritori_core.errors import Refusal

Write = Callable[[Database], None]
RecordsTrouble = Literal["disk_full", "database_locked", "records"]

MAX_WAITING = 10_000
_TROUBLES: dict[int, RecordsTrouble] = {
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_BUSY: "database_locked",
    sqlite3.SQLITE_LOCKED: "database_locked",
}

log = logging.getLogger(__name__)


class Backlog:
    def __init__(self) -> None:
        self.trouble: RecordsTrouble | None = None
        self._waiting: dict[Write, None] = {}
        self._flushing = threading.Lock()

    def add(self, write: Write) -> None:
        """It must be safe to run again. One that is already waiting keeps its place."""
        if len(self._waiting) < MAX_WAITING:
            self._waiting[write] = None

    def flush(self, run: Callable[[Write], None], patience: float = -1) -> None:
        """In order, until one fails. Waits `patience` seconds for another thread's flush."""
        if not self._waiting or not self._flushing.acquire(timeout=patience):
            return
        try:
            for write in list(self._waiting):
                try:
                    run(write)
                except sqlite3.IntegrityError:
                    log.warning("A record was dropped, because what it refers to has been deleted.")
                del self._waiting[write]
            self.trouble = None
        except (sqlite3.Error, OSError, Refusal) as error:
            trouble = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "records")
            if trouble != self.trouble:
                log.warning("Records can't be saved (%s). Trying again shortly.", trouble)
            self.trouble = trouble
        finally:
            self._flushing.release()
