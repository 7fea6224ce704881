"""The home's tables and their calls. A lone table is a home of one, and a hub adds the others."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from typing import Self, cast

from flask import current_app
from sqlite_utils import Database

from shiritori_core.calls.channels.notifier import Notifier
from shiritori_core.calls.keeping import EVERY_BANNER, read_records, write_records
from shiritori_core.calls.ledger import Heard, Ledger
from shiritori_core.errors import Refusal
from shiritori_core.polling import polling
from shiritori_core.protocol.live import TableStatus
from shiritori_core.protocol.membership import is_joined
from shiritori_core.records.alerts import Alert
from shiritori_core.records.database import open_database, writing
from shiritori_core.records.tables import HomeTable, get_table, list_tables, places
from shiritori_core.screen_address import has_screen
from shiritori_core.settings import Settings
from shiritori_dashboard.live.client import TableClient, TableDown

MOST_REMEMBERED = 5000
ASK_EVERY, READ_EVERY, BUSY_SECONDS = 2.0, 1.0, 0.2
FAILURE = "Calls can't be passed on"
UNREADABLE = (sqlite3.Error, Refusal)


class Watch:
    """It holds the last of everything, so that calls ring while the records can't be read."""

    is_hub = False

    def __init__(self, settings: Settings) -> None:
        self.ledger = Ledger(MOST_REMEMBERED)
        self.places: dict[str | None, str] = {}
        self._settings = settings
        self._notifier = Notifier(settings, self.ledger)
        self._listed = [HomeTable(id=None, name="")]
        self._playing: dict[str | None, bool] = {}  # as the records have it
        self._to_notify: list[str] = []
        self._read_at = -READ_EVERY

    @property
    def is_cut_off(self) -> bool:
        """Whether other tables have joined, and their calls can't get here."""
        return False

    def tables(self) -> list[HomeTable]:
        """By unit and name. A hub may have no table of its own."""
        has_own = not self.is_hub or has_screen(self._settings)
        present = [each for each in self._listed if (self.is_hub if each.id else has_own)]
        return sorted(present, key=lambda each: (each.unit, each.name))

    @property
    def lacks_its_hub(self) -> bool:
        """Tables have joined this home, but it was started as a lone table's dashboard."""
        return not self.is_hub and len(self._listed) > 1

    def client(self, table_id: str | None) -> TableClient:
        if table_id:
            raise TableDown
        return TableClient(self._settings)

    def status(self, table_id: str | None, *, listening: bool = False) -> TableStatus | None:
        """`listening` tells the table that an open page will sound its calls."""
        elsewhere = any(self.overdue_at())
        status = self.client(table_id).status(listening=listening, elsewhere=elsewhere)
        if status and not table_id:  # The others report by themselves.
            self.ledger.reported(None, status, 0, time.monotonic())
        return status

    def heard(self, table_id: str | None) -> Heard | None:
        return self.ledger.heard(table_id, time.monotonic())

    def overdue_at(self) -> set[str | None]:
        return self.ledger.overdue_at(time.monotonic(), datetime.now(UTC))

    def open_calls(self) -> list[Alert]:
        return self.ledger.open_calls()

    def answer(self, alert: Alert, staff_name: str) -> bool:
        """False if somebody already has. A table that is away learns of it from the records."""
        if not self.ledger.answered(alert.id, staff_name, datetime.now(UTC)):
            return False
        with suppress(TableDown, Refusal):
            self.client(alert.device_id).answer_alert(alert.id, staff_name)
        return True

    def read_tables(self, db: Database) -> None:
        joined = [each for each in list_tables(db) if each.state == "joined"]
        self._listed, self.places = [get_table(db, None), *joined], places(db)
        rows = db.execute("select id, playing from hub_tables where state = 'joined'")
        self._playing = {key: bool(was) for key, was in rows if self.is_hub}
        self.ledger.listed({None: False} | self._playing, time.monotonic())

    def read_calls(self, db: Database) -> None:
        read_records(self.ledger, db, EVERY_BANNER)

    def save(self, db: Database) -> None:
        """Who is playing is kept too, since a table may fall silent while the hub restarts."""
        write_records(self.ledger, self.ledger.unsaved(), db)
        for key, playing in self.ledger.playing().items():
            if self._playing.get(key, playing) != playing:
                with writing(db):
                    db.execute("update hub_tables set playing = ? where id = ?", [playing, key])

    @contextmanager
    def running(self) -> Iterator[Self]:
        with (
            polling(FAILURE, self._ask_own_table, ASK_EVERY),
            polling(FAILURE, self._keep_up),
            polling(FAILURE, self._notify),
        ):
            yield self
        self._keep_records()

    def _ask_own_table(self) -> None:
        if has_screen(self._settings):
            self.status(None)

    def _keep_up(self) -> None:
        if is_joined(self._settings):  # Its hub watches it.
            self._to_notify = []
            return
        self.ledger.time_passed(time.monotonic(), datetime.now(UTC))
        # Only those that the records were asked about, since a table may not know of an answer.
        calls = self.open_calls()
        if calls or self.ledger.unsaved() or time.monotonic() - self._read_at >= READ_EVERY:
            self._keep_records()
        self._to_notify = [call.id for call in calls]

    def _keep_records(self) -> None:
        self._read_at, path = time.monotonic(), self._settings.database
        with suppress(*UNREADABLE), closing(open_database(path, BUSY_SECONDS)) as db:
            self.read_tables(db)
            self.read_calls(db)
            self.save(db)

    def _notify(self) -> None:
        """For each table that doesn't do it itself: a joined one, or one that has stopped."""
        calls = [
            call.id
            for call in self.open_calls()
            if call.id in self._to_notify
            and not self.ledger.notifies_by_itself(call.device_id, time.monotonic())
        ]
        unknown = "不明" if self.is_hub else ""
        self._notifier.poll(calls, lambda table_id: self.places.get(table_id, unknown))


def watch() -> Watch:
    return cast(Watch, current_app.extensions["watch"])
