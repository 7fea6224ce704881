"""Writes that no page should wait for or fail with. On a full or locked disk they wait here."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from typing import cast

from flask import Flask, Response, current_app
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import writing
from shiritori_dashboard.web.context import db

MAX_WAITING = 10_000
BUSY_MILLISECONDS = 200

Write = Callable[[Database], None]


class Backlog:
    def __init__(self) -> None:
        self.stuck = False
        self._waiting: deque[Write] = deque()
        self._flushing = threading.Lock()

    def add(self, write: Write) -> None:
        if len(self._waiting) < MAX_WAITING:
            self._waiting.append(write)

    def flush(self) -> None:
        if not self._waiting or not self._flushing.acquire(timeout=BUSY_MILLISECONDS / 1000):
            return
        try:
            writes = self._waiting.copy()
            db().execute(f"pragma busy_timeout = {BUSY_MILLISECONDS}")
            with writing(db()):
                for write in writes:
                    write(db())
        except (sqlite3.Error, Refusal):
            self.stuck = True
        else:
            self.stuck = False
            for _ in writes:
                self._waiting.popleft()
        finally:
            self._flushing.release()


def backlog() -> Backlog:
    return cast(Backlog, current_app.extensions["backlog"])


def install(app: Flask) -> None:
    app.extensions["backlog"] = Backlog()

    @app.after_request
    def flush(response: Response) -> Response:
        backlog().flush()
        return response
