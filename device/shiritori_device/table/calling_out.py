"""Passes the table's open calls to its contact and to the notifier."""

import sqlite3
from contextlib import ExitStack, suppress

from shiritori_core.calls.contact import Contact
from shiritori_core.calls.notifier import Notifier, place_of
from shiritori_core.calls.rounds import Call
from shiritori_core.calls.watching import watching
from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_device.table.alerts import Alerts
from shiritori_device.table.store import Store


class CallingOut:
    def __init__(self, settings: Settings, alerts: Alerts) -> None:
        self.contact = Contact(settings, self._calls)
        self._alerts = alerts
        self._notifier = Notifier(settings, self._calls)
        self._place = ""
        self._running = ExitStack()

    @property
    def works(self) -> bool:
        """Whether a call would leave the room with no page open."""
        return self._notifier.works or bool(self.contact.pin and not self.contact.failing)

    def start(self) -> None:
        self._running.callback(self.contact.close)
        for look in (self.contact.look, self._notifier.look):
            self._running.enter_context(watching(look))

    def stop(self) -> None:
        self._running.close()

    async def learn_place(self, store: Store) -> None:
        """Beforehand, so that a call never waits for the records."""
        with suppress(sqlite3.Error, OSError, Refusal):
            self._place = await store.read(place_of)

    def _calls(self) -> list[Call]:
        return [Call(alert.id, self._place) for alert in self._alerts.open]
