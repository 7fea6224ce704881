"""The table's calls: its ledger, and what carries the ledger's rules out."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import partial

from sqlite_utils import Database

from shiritori_core.calls.channels.contact import Contact
from shiritori_core.calls.channels.notifier import Notifier, notices_work
from shiritori_core.calls.keeping import OWN_CALLS, read_records, write_records
from shiritori_core.calls.ledger import Ledger
from shiritori_core.calls.outcomes import destination, note_outcome
from shiritori_core.errors import Refusal
from shiritori_core.polling import polling
from shiritori_core.protocol.membership import is_joined
from shiritori_core.protocol.messages import Beacon
from shiritori_core.records.alerts import LONGEST_SAID, Alert, Reason, Source, Urgency
from shiritori_core.records.database import new_id
from shiritori_core.records.tables import places
from shiritori_core.settings import Settings
from shiritori_device.table.store import Store

MOST_RECENT = 40
HUB_NOTIFIES_FOR = 3.0  # seconds after its beacon. Then the table sends its own notices.
CHIME_VOLUME, QUIET_CHIME_VOLUME = 0.5, 0.2


def chime_volume(settings: Settings, now: datetime) -> float:
    local = now.astimezone(settings.time_zone).time()
    begins, ends = settings.quiet_from, settings.quiet_until
    quiet = begins <= local < ends if begins <= ends else not ends <= local < begins
    return QUIET_CHIME_VOLUME if quiet else CHIME_VOLUME


class Alerts:
    def __init__(self, settings: Settings, store: Store, on_change: Callable[[], None]) -> None:
        self.ledger = Ledger(MOST_RECENT)
        self.contact = Contact(settings, self.ledger)
        self.sends_notices = not is_joined(settings)
        self._settings, self._store, self._on_change = settings, store, on_change
        self._notifier = Notifier(settings, self.ledger)
        self._notices_work = False
        self._hub_notifies_until = 0 if self.sends_notices else time.monotonic() + HUB_NOTIFIES_FOR
        self._place = ""
        self._writes: set[asyncio.Task[None]] = set()
        self._running = ExitStack()

    @property
    def open(self) -> list[Alert]:
        return self.ledger.open_calls()

    @property
    def go_out(self) -> bool:
        """Whether a call would leave the room with no page open."""
        return self._notices_work or bool(self.contact.pin and not self.contact.failing)

    def start(self) -> None:
        self._running.callback(self.contact.close)
        for poll in (self.contact.poll, self._notify):
            self._running.enter_context(polling("Calls can't be passed on", poll))

    async def stop(self) -> None:
        await asyncio.to_thread(self._running.close)
        await self._save_the_rest()

    def raise_(
        self,
        reason: Reason,
        session_id: str | None,
        resident_id: str | None,
        urgency: Urgency = "call",
        said: str = "",
        source: Source = "table",
    ) -> None:
        alert = Alert(
            id=new_id(),
            reason=reason,
            raised_at=datetime.now(UTC),
            session_id=session_id,
            resident_id=resident_id,
            urgency=urgency,
            said=said[:LONGEST_SAID],
            source=source,
        )
        self.ledger.raised(alert, time.monotonic())
        self._save()

    def answer(self, alert_id: str, staff: str | None) -> None:
        if self.ledger.answered(alert_id, staff, datetime.now(UTC)):
            self._save()

    def hear_hub(self, beacon: Beacon) -> None:
        self._hub_notifies_until = time.monotonic() + HUB_NOTIFIES_FOR
        self.ledger.went_out("notices", beacon.notices, time.monotonic())
        note_outcome(self._settings, "notifier", beacon.outcome)

    async def refresh(self) -> None:
        self.ledger.time_passed(time.monotonic(), datetime.now(UTC))
        with suppress(sqlite3.Error, OSError, Refusal):
            await self._store.read(self._read)
        await self._save_the_rest()

    async def saved(self) -> None:
        await asyncio.gather(*self._writes)

    async def _save_the_rest(self) -> None:
        """What other threads have changed. A failing store has its own writes waiting."""
        await self.saved()
        if self.ledger.unsaved() and not self._store.trouble:
            self._save()
            await self.saved()

    def _read(self, db: Database) -> None:
        read_records(self.ledger, db, OWN_CALLS)
        self._place = places(db)[None]  # beforehand, so that a call never waits for the records

    def _save(self) -> None:
        self._on_change()
        save = partial(write_records, self.ledger, self.ledger.unsaved())
        self._writes.add(write := asyncio.create_task(self._store.write(save)))
        write.add_done_callback(self._writes.discard)

    def _notify(self) -> None:
        self.sends_notices = time.monotonic() >= self._hub_notifies_until
        self._notices_work = self.sends_notices and notices_work(self._settings)
        if self.sends_notices:
            self._notifier.poll(
                [call.id for call in self.open],
                lambda _: destination(self._settings).get("place", self._place),
            )
