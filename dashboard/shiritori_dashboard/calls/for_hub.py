"""A hub sends the notices of the tables that have joined it. Its own table sends its own."""

import sqlite3
from contextlib import AbstractContextManager, closing, suppress

from shiritori_core.calls.notifier import Notifier, place_of
from shiritori_core.calls.rounds import Call
from shiritori_core.calls.watching import watching
from shiritori_core.errors import Refusal
from shiritori_core.records.database import open_database
from shiritori_core.records.tables import list_tables
from shiritori_core.settings import Settings
from shiritori_dashboard.hub.hub import Hub

BUSY_SECONDS = 0.5
UNKNOWN_PLACE = "不明"


class _Notices:
    def __init__(self, settings: Settings, hub: Hub) -> None:
        self._settings, self._hub = settings, hub
        self._notifier = Notifier(settings, self._calls, "hub-notifier")
        self._places: dict[str | None, str] = {}
        self._named: set[str] | None = None

    def look(self) -> None:
        self._notifier.look()
        if self._notifier.works:  # So tables needn't warn that a call rings only in their room.
            self._hub.page_is_listening()

    def _calls(self) -> list[Call]:
        alerts = self._hub.open_calls()
        if (ids := {alert.id for alert in alerts}) != self._named:
            self._named = ids
            self._learn_places({alert.device_id for alert in alerts})
        return [Call(each.id, self._places.get(each.device_id, UNKNOWN_PLACE)) for each in alerts]

    def _learn_places(self, callers: set[str | None]) -> None:
        """Every table's, to fall back on while the records can't be read."""
        with (
            suppress(sqlite3.Error, Refusal),
            closing(open_database(self._settings.database, BUSY_SECONDS)) as db,
        ):
            tables = callers | {table.id for table in list_tables(db)}
            self._places = {table: place_of(db, table) for table in tables}


def notifying(settings: Settings, hub: Hub) -> AbstractContextManager[None]:
    return watching(_Notices(settings, hub).look)
