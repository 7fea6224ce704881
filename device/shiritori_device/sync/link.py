"""A running table's link to its hub. Status goes up from memory, so no call waits for a disk."""

import asyncio
import logging
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Protocol

import aiohttp
from sqlite_utils import Database

from shiritori_core.clock import confirm_clock, set_clock
from shiritori_core.errors import Refusal, log_fault
from shiritori_core.health import CHECKS_SECONDS
from shiritori_core.polling import polling
from shiritori_core.protocol.live import HubStatus, TableStatus, live_token
from shiritori_core.protocol.membership import Membership, is_joined, membership
from shiritori_core.protocol.messages import (
    CLOCK_TOLERANCE,
    EVERY_TABLE,
    Beacon,
    Command,
    Outcome,
    Report,
)
from shiritori_core.records.database import open_database
from shiritori_core.screen_address import LOOPBACK
from shiritori_core.settings import Settings
from shiritori_device.sync import outbox
from shiritori_device.tasks import running

# All in seconds.
REPORT_EVERY, REPORTS_APART = 2.0, 0.05
HUB_GONE_AFTER = 8.0
POLL_EVERY = 1.0
EXCHANGE_EVERY = 10.0  # with nothing to say, since the hub may have been restored
CHORES_EVERY, SET_CLOCK_EVERY = 3600.0, 600.0

log = logging.getLogger(__name__)


class LinkedTable(Protocol):
    """All that `sync/` knows of a running table."""

    hub: HubStatus | None

    def status(self) -> TableStatus: ...
    async def changed(self) -> None: ...
    def hear_hub(self, beacon: Beacon) -> None: ...
    def left_hub(self) -> None: ...


async def follow_hub(table: LinkedTable, settings: Settings) -> None:
    """Links the table to whichever hub it has joined, which may change at any time."""

    def member() -> Membership | None:
        with suppress(Refusal, OSError):
            return membership(settings)
        return None

    while True:
        table.hub = HubStatus() if is_joined(settings) else None
        if joined := member():
            async with running(Link(table, settings, joined).run()):
                while (current := member()) and current.table_id == joined.table_id:
                    await asyncio.sleep(POLL_EVERY / 2)
            table.left_hub()
        else:
            await asyncio.sleep(POLL_EVERY / 2)


class Link:
    def __init__(self, table: LinkedTable, settings: Settings, member: Membership) -> None:
        from shiritori_device.sync.client import HubClient  # A lone table loads no MQTT.

        self._table, self._settings = table, settings
        self._loop = asyncio.get_running_loop()
        self._client = HubClient(settings, member, self._on_message)
        self._beacon, self._beacon_at = Beacon(), -HUB_GONE_AFTER
        self._waiting = 0
        self._calling = self._stopped = False
        self._exchanged_at = self._chores_at = -CHORES_EVERY

    async def run(self) -> None:
        # A call that was made in an outage goes up the moment that it ends.
        self._client.connection.on_state = lambda: self._loop.call_soon_threadsafe(self._report)
        with self._client, polling("Records aren't reaching the hub", self._sync, POLL_EVERY, 0):
            try:
                while True:
                    await self._report_and_wait()
            finally:
                self._stopped = True

    async def _report_and_wait(self) -> None:
        try:
            reported = self._report()
            await asyncio.sleep(REPORTS_APART)
            if self._table.status() == reported:
                with suppress(TimeoutError):
                    async with asyncio.timeout(REPORT_EVERY):
                        await self._table.changed()
        except Exception as error:
            log_fault("Reporting to the hub failed", error)
            await asyncio.sleep(REPORT_EVERY)

    def _report(self) -> TableStatus:
        self._show_link()
        status = self._table.status()
        self._calling = bool(status.alerts)
        shown = status.model_dump(mode="json")
        self._client.send("report", Report(status=shown, waiting=self._waiting))
        return status

    def _show_link(self) -> None:
        beacon, state = self._beacon, self._client.connection.state
        if self._stopped:
            return
        if state != "connected" or time.monotonic() - self._beacon_at > HUB_GONE_AFTER:
            self._table.hub = HubStatus(state="refused" if state == "refused" else "unreachable")
            return
        elsewhere = bool({*beacon.overdue_at} - {self._client.member.table_id})
        self._table.hub = HubStatus(
            state=state, listening=beacon.listening, call_elsewhere=elsewhere
        )

    def _on_message(self, kind: str, payload: bytes) -> None:
        if kind == "command" and (command := Command.model_validate_json(payload)).is_readable:
            asyncio.run_coroutine_threadsafe(self._carry_out(command), self._loop)
        elif kind == EVERY_TABLE and (beacon := Beacon.model_validate_json(payload)).is_readable:
            self._beacon, self._beacon_at = beacon, time.monotonic()
            self._table.hear_hub(beacon)
            self._loop.call_soon_threadsafe(self._show_link)

    async def _carry_out(self, command: Command) -> None:
        """Through the live API, as the dashboard of a lone table would."""
        url = f"http://{LOOPBACK}:{self._settings.table_port}{command.path}"
        headers = {"Authorization": f"Bearer {live_token(self._settings)}"}
        timeout = aiohttp.ClientTimeout(CHECKS_SECONDS)
        try:
            async with aiohttp.request(
                command.method, url, json=command.body, headers=headers, timeout=timeout
            ) as response:
                outcome = Outcome(id=command.id, status=response.status, body=await response.json())
        except (aiohttp.ClientError, TimeoutError):
            outcome = Outcome(id=command.id, status=HTTPStatus.BAD_GATEWAY)
        self._report()  # first, so that the page that asked shows what it did
        self._client.send("outcome", outcome)

    def _sync(self) -> None:
        client, now = self._client, time.monotonic()
        with closing(open_database(self._settings.database)) as db:
            self._waiting = outbox.count_waiting(db)
            is_due = self._waiting or self._calling or now - self._exchanged_at > EXCHANGE_EVERY
            is_behind = self._beacon.state not in ("", client.state)
            if client.connection.state == "connected" and (is_due or is_behind):
                client.catch_up(db)
                self._exchanged_at, self._waiting = now, outbox.count_waiting(db)
                if client.clock_error is not None and not self._waiting:
                    self._do_chores(db, client.clock_error)

    def _do_chores(self, db: Database, clock_error: timedelta) -> None:
        """With the outbox empty, since the hub redates records by how wrong this clock is."""
        is_wrong = abs(clock_error) > CLOCK_TOLERANCE
        if time.monotonic() - self._chores_at < (SET_CLOCK_EVERY if is_wrong else CHORES_EVERY):
            return
        self._chores_at = time.monotonic()
        outbox.let_go(db, (datetime.now(UTC) + clock_error).date())
        try:
            (set_clock if is_wrong else confirm_clock)(db, datetime.now(UTC) + clock_error)
        except Refusal as refusal:
            log.warning("%s", refusal)
