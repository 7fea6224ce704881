"""The open alerts. They are live as soon as they are raised, and reach the disk when they can."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlite_utils import Database

from shiritori_core.calls import rounds
from shiritori_core.errors import Refusal
from shiritori_core.records.alerts import (
    LONGEST_SAID,
    Alert,
    Reason,
    Source,
    Urgency,
    open_alerts,
    save_alert,
)
from shiritori_core.records.database import new_id
from shiritori_core.settings import Settings
from shiritori_device.table.store import Store

# Words that may not be stored stay in memory for about a shift.
RECENT_FOR, MOST_RECENT = timedelta(hours=8), 40
CHIME_EVERY = 60.0
CHIME_VOLUME, QUIET_CHIME_VOLUME = 0.5, 0.2


def chime_volume(settings: Settings, now: datetime) -> float:
    local = now.astimezone(settings.time_zone).time()
    begins, ends = settings.quiet_from, settings.quiet_until
    quiet = begins <= local < ends if begins <= ends else not ends <= local < begins
    return QUIET_CHIME_VOLUME if quiet else CHIME_VOLUME


class Alerts:
    def __init__(self, store: Store, on_change: Callable[[], None]) -> None:
        self._store = store
        self._on_change = on_change
        self._open: dict[str, Alert] = {}
        self._recent: dict[str, Alert] = {}
        self._unsaved: dict[str, Alert] = {}
        self._writes: set[asyncio.Task[None]] = set()
        self._changes = 0
        self._chimed: dict[str, float] = {}
        self._others_since: dict[str, float] = {}

    @property
    def open(self) -> list[Alert]:
        return list(self._open.values())

    @property
    def recent(self) -> list[Alert]:
        return list(self._recent.values())

    @property
    def overdue_elsewhere(self) -> bool:
        """For a hub's own table, which finds the others' calls in the records that they share.

        It ends with the repeats, as a home that is no longer a hub may never answer them.
        """
        waits = (time.monotonic() - since for since in self._others_since.values())
        return any(rounds.REPEAT_AFTER <= wait < rounds.REPEATED_FOR for wait in waits)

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
        if urgency == "call":
            self._open[alert.id] = alert
        self._recent = dict([*self._recent.items(), (alert.id, alert)][-MOST_RECENT:])
        self._changed(alert)

    def answer(self, alert_id: str, staff: str | None) -> None:
        alert = self._open.pop(alert_id, None) or self._recent.get(alert_id)
        if alert and not alert.answered_at:
            answer = {"answered_at": datetime.now(UTC), "answered_by": staff}
            if heard := self._recent.get(alert_id):
                self._recent[alert_id] = heard.model_copy(update=answer)
            self._changed(alert.model_copy(update=answer))

    def take_chime(self, *, elsewhere: bool = False) -> bool:
        """True for a new call, here or `elsewhere`, and then once a minute while any is open."""
        now, calls = time.monotonic(), [*self._open, *(["elsewhere"] if elsewhere else [])]
        due = any(now - self._chimed.get(each, -CHIME_EVERY) >= CHIME_EVERY for each in calls)
        if due:
            self._chimed = dict.fromkeys(calls, now)
        return due

    async def refresh(self) -> None:
        """Takes in what other programs raised or answered, unless ours are yet to be saved."""
        changes, oldest = self._changes, datetime.now(UTC) - RECENT_FOR
        self._recent = {each.id: each for each in self.recent if each.raised_at > oldest}
        if self._unsaved:
            return
        with suppress(sqlite3.Error, OSError, Refusal):
            calls, now = await self._store.read(open_alerts), time.monotonic()
            others = [alert.id for alert in calls if alert.device_id]
            self._others_since = {each: self._others_since.get(each, now) for each in others}
            saved = {alert.id: alert for alert in calls if not alert.device_id}
            if changes == self._changes and saved.keys() != self._open.keys():
                self._open = saved
                self._on_change()

    async def saved(self) -> None:
        await asyncio.gather(*self._writes)

    def _changed(self, alert: Alert) -> None:
        self._changes += 1
        self._unsaved[alert.id] = alert
        self._on_change()
        write = asyncio.create_task(self._store.write(partial(self._save, alert)))
        self._writes.add(write)
        write.add_done_callback(self._writes.discard)

    def _save(self, alert: Alert, db: Database) -> None:
        save_alert(db, alert)
        if self._unsaved.get(alert.id) is alert:
            del self._unsaved[alert.id]
