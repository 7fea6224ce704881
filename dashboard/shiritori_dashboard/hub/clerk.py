"""The hub's work on its records, which one thread does, for each table in turn."""

import logging
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.health import check_clock
from shiritori_core.protocol.messages import MOST_RECORDS, Exchange, Join, Receipt, Row, Standing
from shiritori_core.records.database import open_database, timestamp, writing
from shiritori_core.records.residents import refused_ids
from shiritori_core.records.tables import cut_off
from shiritori_core.settings import Settings
from shiritori_dashboard.hub.arrivals import share_refusals
from shiritori_dashboard.hub.intake import Intake
from shiritori_dashboard.hub.invitations import accept_join, forget_expired
from shiritori_dashboard.hub.state import SharedState, changes_to
from shiritori_dashboard.hub.table_ledgers import take_ledger
from shiritori_dashboard.live.watch import Watch

LOOK_EVERY = 0.1
# A year of records outdates some memory with every batch, and every table would fetch each.
STATE_EVERY, STATE_EVERY_IN_BULK = 0.5, 5.0
CHORES_EVERY = 30.0
SEEN_EVERY = timedelta(minutes=1)

log = logging.getLogger(__name__)


class Clerk:
    """`on_change` is told when another program has written, as it does to invite or remove."""

    def __init__(
        self,
        settings: Settings,
        watch: Watch,
        on_change: Callable[[Database], None],
        reply: Callable[[str, Receipt], None],
    ) -> None:
        self.state = SharedState()
        self.clock_is_sound = False
        self._settings, self._watch = settings, watch
        self._on_change, self._reply = on_change, reply
        self._lock = threading.Lock()
        # A table waits for each reply, so only its latest request matters.
        self._requests: dict[str, tuple[Exchange | Join, timedelta]] = {}
        self._dropped: Counter[str] = Counter()
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_working, name="clerk", daemon=True)
        self._seen: object = None
        self._refusals_shared: object = None
        self._state_at = self._chores_due = 0.0
        self._in_bulk = False

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._wake.set()
        self._thread.join()

    def ask(self, table_id: str, request: Exchange | Join, clock_error: timedelta) -> None:
        with self._lock:
            self._requests[table_id] = request, clock_error
        self._wake.set()

    def count_dropped(self, table_id: str) -> None:
        with self._lock:
            self._dropped[table_id] += 1

    def _keep_working(self) -> None:
        trouble = ""
        while not self._stopping.is_set():
            try:
                with closing(open_database(self._settings.database)) as db:
                    while not self._stopping.is_set():
                        self._wake.clear()
                        self._work(db)
                        trouble = ""
                        if not self._requests:
                            self._wake.wait(LOOK_EVERY)
            except Exception as error:  # Another error's text may quote a record.
                is_plain = isinstance(error, Refusal | sqlite3.OperationalError | OSError)
                if (cause := str(error) if is_plain else type(error).__name__) != trouble:
                    log.warning("The hub can't use its records: %s", cause)
                trouble = cause
                self._stopping.wait(STATE_EVERY)

    def _work(self, db: Database) -> None:
        with self._lock:
            table_id = next(iter(self._requests), "")
            request, clock_error = self._requests.pop(table_id, (None, timedelta()))
        try:
            self._keep_up(db)
            if isinstance(request, Join):
                accept_join(db, table_id, request.password)
            elif request and (receipt := self._exchange(db, table_id, request, clock_error)):
                self._reply(table_id, receipt)
        except (sqlite3.Error, Refusal):
            if request:
                self._reply(table_id, Receipt(id=request.id, trouble="records"))
            raise
        self._notice_changes(db)

    def _notice_changes(self, db: Database) -> None:
        if (changes := changes_to(db)) != self._seen:
            self._watch.read_tables(db)
            self._on_change(db)
            self._share_refusals(db)
            self._seen = changes

    def _share_refusals(self, db: Database) -> None:
        """Only when something that it rests on has changed, since it reads the whole roster."""
        basis = db.execute("select resident_id from arrivals").fetchall(), refused_ids(db)
        if basis != self._refusals_shared:
            share_refusals(db)
            self._refusals_shared = basis

    def _keep_up(self, db: Database) -> None:
        self._notice_changes(db)
        if dropped := self._dropped.copy():
            with writing(db):
                query = "update hub_tables set dropped = dropped + ? where id = ?"
                db.conn.executemany(query, [(count, key) for key, count in dropped.items()])
            with self._lock:
                self._dropped -= dropped
        now = time.monotonic()
        if now >= self._chores_due:
            self.clock_is_sound = check_clock(self._settings, db, datetime.now(UTC)).status == "ok"
            forget_expired(db)
            self._chores_due = now + CHORES_EVERY
        if now - self._state_at >= (STATE_EVERY_IN_BULK if self._in_bulk else STATE_EVERY):
            if db.table("hub_tables").count_where("state != 'invited'"):  # which is for good
                self.state.refresh(db)
            self._state_at, self._in_bulk = time.monotonic(), False

    def _exchange(
        self, db: Database, table_id: str, request: Exchange, clock_error: timedelta
    ) -> Receipt | None:
        if request.withdrawals and (table := _admitted(db, table_id)):
            is_removed = table["state"] == "removed"
            take_ledger(self._settings, db, request.withdrawals, is_removed=is_removed)
        with writing(db):
            if not (before := _admitted(db, table_id)):
                return None
            table = before | {"declined": request.declined}
            if table["stream"] != request.stream:
                table |= {"stream": request.stream, "received": 0}
            own_ids = {table_id, *_former_ids(db, request.former_streams)}
            intake = Intake(db, table, own_ids, clock_error, self._settings.time_zone)
            is_returning = bool(table["caught_up_at"] or request.former_streams)
            accepted = bool(request.batch and intake.take(request.batch, is_returning=is_returning))
            self._outdate_memories(db, table_id, intake.touched)
            _note_contact(db, table, caught_up=not request.waiting)
            if table != before:
                db.table("hub_tables").update(table.pop("id"), table)
            for former in own_ids - {table_id}:
                cut_off(db, former)
        standing = _standing(table)
        receipt = Receipt(
            id=request.id,
            received=table["received"],
            accepted=accepted,
            declined=intake.declined,
            standing=standing,
            arrivals=db.table("arrivals").count_where("device_id = ?", [table_id]),
            answers=_answers(db, own_ids, request.open_calls),
            clock_is_sound=self.clock_is_sound,
            name=table["name"],
        )
        if accepted and request.holds is None:
            if request.waiting > MOST_RECORDS:
                self._in_bulk = True
            return receipt
        self.state.refresh(db)
        if request.holds is None:
            return receipt.model_copy(update={"state": self.state.version})
        news = self.state.difference(db, request.holds, ledger_only=standing != "member")
        # A table of the second release can't wipe itself, and is refused once it has handed in.
        is_done = request.version == 1 and not request.waiting and news.state
        if standing == "removed" and (request.is_wiped or is_done):
            cut_off(db, table_id)
        return receipt.model_copy(update=news._asdict())

    def _outdate_memories(self, db: Database, table_id: str, session_ids: set[str]) -> None:
        """Not for each turn of a game under way. A trigger does it at the end."""
        heard = self._watch.heard(table_id)
        live = heard.status.session if heard and heard.status and heard.playing else None
        db.conn.executemany(
            """delete from shared where key in
            (select 'memory:' || resident_id from participants where session_id = ?)""",
            [(each,) for each in session_ids - {live and live.id}],
        )


def _admitted(db: Database, table_id: str) -> Row | None:
    """A removed table keeps its password until it has handed in."""
    query = "id = ? and state != 'invited' and password_hash is not null"
    return next(iter(list(db.table("hub_tables").rows_where(query, [table_id]))), None)


def _standing(table: Row) -> Standing:
    if table["state"] == "removed":
        return "removed"
    return "member" if table["approved"] else "unapproved"


def _note_contact(db: Database, table: Row, *, caught_up: bool) -> None:
    now = datetime.now(UTC)
    for column in ("seen_at", "caught_up_at")[: 1 + caught_up]:
        if not table[column] or abs(now - datetime.fromisoformat(table[column])) > SEEN_EVERY:
            table[column] = timestamp(now)
    if caught_up:
        (last,) = db.execute("select coalesce(max(seq), 0) from sessions").fetchone()
        table["caught_up_to"] = max(table["caught_up_to"], last)


def _former_ids(db: Database, streams: list[str]) -> list[str]:
    query = "select id from hub_tables where stream = ?"
    return [key for each in streams for (key,) in db.execute(query, [each]).fetchall()]


def _answers(
    db: Database, own_ids: set[str], ids: list[str]
) -> list[tuple[str, datetime, str | None]]:
    query = """select id, answered_at, answered_by, device_id from alerts
        where id = ? and answered_at is not null"""
    rows = (row for each in ids for row in db.execute(query, [each]).fetchall())
    return [
        (key, datetime.fromisoformat(at), by) for key, at, by, whose in rows if whose in own_ids
    ]
