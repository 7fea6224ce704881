"""Stands in for the home's own table when it falls silent, as it can then call nobody itself."""

import sqlite3
import time
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime

from flask import Flask

from shiritori_core.calls.notifier import Notifier, place_of
from shiritori_core.calls.rounds import Call
from shiritori_core.calls.watching import watching
from shiritori_core.errors import Refusal
from shiritori_core.protocol.membership import is_joined
from shiritori_core.records.alerts import Alert
from shiritori_core.records.database import new_id
from shiritori_core.screen_address import has_screen
from shiritori_dashboard.hub import watch
from shiritori_dashboard.live import calls
from shiritori_dashboard.live.floor import Floor
from shiritori_dashboard.web.backlog import flush
from shiritori_dashboard.web.context import db, settings, table

ASK_EVERY = 2.0


class StandIn:
    def __init__(self, app: Flask) -> None:
        self._app = app
        self._asked_at = -ASK_EVERY
        self._heard_at: float | None = None
        self._playing = False
        self._notifier: Notifier | None = None

    def look(self) -> None:
        if time.monotonic() - self._asked_at < ASK_EVERY:
            return
        self._asked_at = time.monotonic()
        with self._app.app_context():
            # The hub watches a table that has joined it.
            if has_screen(settings()) and not is_joined(settings()):
                self._ask()
                flush()

    def _ask(self) -> None:
        if status := table().status():
            self._heard_at, self._playing = time.monotonic(), watch.is_in_play(status)
            self._notifier = None
        elif self._heard_at is not None and time.monotonic() - self._heard_at > watch.SILENT_AFTER:
            if self._playing:
                self._playing = False
                now = datetime.now(UTC)
                calls.raise_here(Alert(id=new_id(), reason="table_silent", raised_at=now))
            # It goes on from the table's own ledger, so that no notice is sent twice.
            self._notifier = self._notifier or Notifier(settings(), _own_calls)
            self._notifier.look()


def _own_calls() -> list[Call]:
    place = ""
    with suppress(sqlite3.Error, Refusal):
        place = place_of(db())
    return [Call(each.id, place) for each in calls.open_calls(Floor([])) if not each.device_id]


def standing_in(app: Flask) -> AbstractContextManager[None]:
    return watching(StandIn(app).look)
