"""The running hub. No message waits for the records, which one thread works on."""

import secrets
import socket
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from queue import Empty, Queue
from typing import Any, Self
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout
from pydantic import ValidationError
from sqlite_utils import Database

from shiritori_core.calls.channels.notifier import notices_work
from shiritori_core.calls.outcomes import destination, outcome
from shiritori_core.errors import Refusal
from shiritori_core.health import check_clock
from shiritori_core.kept_secret import kept_secret
from shiritori_core.polling import polling
from shiritori_core.protocol import messages
from shiritori_core.protocol.connection import Connection, Login
from shiritori_core.protocol.live import TableStatus
from shiritori_core.protocol.membership import is_joined, write_whole
from shiritori_core.protocol.messages import Command, Exchange, Join, Outcome, Receipt, down, up
from shiritori_core.records.alerts import alerts_where
from shiritori_core.records.database import Unavailable, new_id, open_database, writing
from shiritori_core.records.preferences import get_preference, set_preference
from shiritori_core.records.residents import refused_ids
from shiritori_core.records.tables import HUB_KEYS
from shiritori_core.settings import Settings
from shiritori_dashboard.hub import broker, invitations
from shiritori_dashboard.hub.arrivals import share_refusals
from shiritori_dashboard.hub.exchange import take_request, with_state
from shiritori_dashboard.hub.rows import status_in
from shiritori_dashboard.hub.state import SharedState, changes_to
from shiritori_dashboard.live.client import COMMAND_SECONDS, TableClient, TableDown
from shiritori_dashboard.live.watch import Watch

# All in seconds.
BEACON_EVERY, WORK_EVERY, CHORES_EVERY = 1.0, 0.1, 30.0
# A year of records outdates some memory with every batch, and every table would fetch each.
STATE_EVERY, STATE_EVERY_IN_BULK = 0.5, 5.0
PAGE_GONE_AFTER = 75.0  # A browser slows a background tab's timers to one a minute.

MOST_REPORTS = 100  # from a table, between two beacons; it sends 20 at most
LATEST_CALLS = """id in
    (select id from alerts where urgency = 'call' order by raised_at desc limit 500)"""
REQUESTS: dict[str, type[Exchange | Join]] = {"exchange": Exchange, "join": Join}


class Hub(Watch):
    """A watch over more tables than the home's own, which it reaches through its broker."""

    is_hub = True

    def __init__(self, settings: Settings, host: str, port: int) -> None:
        super().__init__(settings)
        self.page_seen = -PAGE_GONE_AFTER
        self._folder = settings.home / broker.FOLDER
        self._host, self._port = socket.gethostbyname(host), port
        self._hosts = invitations.hosts_of(settings, self._host)
        self._connection: Connection | None = None
        self._outcomes: WeakValueDictionary[str, Queue[Outcome]] = WeakValueDictionary()
        self._joined: set[str] = set()
        self._reports: Counter[str] = Counter()
        self._dropped: Counter[str] = Counter()
        self._counting, self._requested = threading.Lock(), threading.Event()
        # A table waits for each reply, so only its latest request matters.
        self._requests: dict[str, tuple[Exchange | Join, timedelta]] = {}
        self._db: Database | None = None
        self._state = SharedState()
        self._clock_is_sound = self._in_bulk = False
        self._state_at = self._chores_due = 0.0
        self._changes_followed: object = None
        self._refusals_shared: object = None

    @property
    def is_cut_off(self) -> bool:
        return self._connection is None or self._connection.state != "connected"

    def client(self, table_id: str | None) -> TableClient:
        return RemoteTable(self, table_id) if table_id else super().client(None)

    def command(self, table_id: str, command: Command, seconds: float) -> Outcome:
        """It is never kept for a table that is silent."""
        if self.status(table_id):
            awaited = self._outcomes[table_id + command.id] = Queue()
            self._send(down(table_id, "command"), command)
            with suppress(Empty):
                return awaited.get(timeout=seconds)
        raise TableDown

    @contextmanager
    def running(self) -> Iterator[Self]:
        if is_joined(self._settings):
            raise Refusal("This home is a table of another hub, so it can't be one itself.")
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with ExitStack() as held:
            try:
                held.enter_context(FileLock(self._folder / invitations.LOCK, timeout=2))
            except Timeout:
                raise Refusal(f"A hub is already running on {self._settings.home}.") from None
            address = self._folder / invitations.ADDRESS
            address.unlink(missing_ok=True)
            self._prepare_broker()
            held.enter_context(self._broker.running())
            assert self._connection is not None
            held.enter_context(self._connection).wait_for("connected", seconds=COMMAND_SECONDS)
            held.callback(self._close_records)
            held.enter_context(polling("The hub can't use its records", self._work, 0, None))
            held.enter_context(super().running())
            held.enter_context(polling("The hub sends no beacon", self._beacon, BEACON_EVERY))
            with suppress(OSError):  # A full disk takes no invitation either.
                write_whole(address, f"{self._host} {self._port}")
            yield self

    def _prepare_broker(self) -> None:
        self._password = kept_secret(self._folder / "hub.secret", secrets.token_hex(32))
        self._broker = broker.Broker(self._folder, self._host, self._port, self._count_dropped)
        try:
            with closing(open_database(self._settings.database)) as db:
                self._admit_tables(db)
                self.read_calls(db)
                # A table that has been away since may still hold these open.
                self.ledger.read(alerts_where(db, LATEST_CALLS), (), time.monotonic())
        except Unavailable:  # Calls must still get through, by the files of the last run.
            if not (keys := broker.keys_in(self._folder)):
                raise
            self._use(keys)
            lines = (self._folder / broker.PASSWORDS).read_text().splitlines()
            self._joined = {line.partition(":")[0] for line in lines}

    def _admit_tables(self, db: Database) -> None:
        """The keys are kept with the records, so that a backup brings them to a new machine."""
        self.read_tables(db)
        if not get_preference(db, HUB_KEYS):
            set_preference(db, HUB_KEYS, broker.keys_in(self._folder) or broker.new_keys())
        self._use(broker.Keys(*get_preference(db, HUB_KEYS)))
        query = "select id, state, password_hash from hub_tables where password_hash is not null"
        rows = db.execute(query).fetchall()
        self._joined = {key for key, state, _ in rows if state == "joined"}
        own = broker.hash_password(self._password, salt=broker.HUB_USER.encode() * 4)
        self._broker.admit({broker.HUB_USER: own} | {key: hashed for key, _, hashed in rows})

    def _use(self, keys: broker.Keys) -> None:
        self._broker.use_keys(keys)
        host = "127.0.0.1" if self._host == invitations.EVERY_ADDRESS else self._host
        login = Login([host], self._port, keys.certificate, broker.HUB_USER, self._password)
        self._connection = self._connection or Connection(login, [up("+", "+")], self._on_message)
        self._connection.login = login

    # Messages, which are dealt with from memory.

    def _beacon(self) -> None:
        self._reports = Counter()
        with suppress(OSError):  # The network may come up later than the hub.
            self._hosts = invitations.hosts_of(self._settings, self._host)
        page_is_open = time.monotonic() - self.page_seen < PAGE_GONE_AFTER
        beacon = messages.Beacon(
            state=self._state.version,
            listening=page_is_open or notices_work(self._settings),
            overdue_at=[each or "" for each in self.overdue_at()],
            notices={call.id: call.notices for call in self.open_calls()},
            outcome=outcome(self._settings, "notifier"),
        )
        self._send(messages.EVERY_TABLE, beacon)

    def _send(self, topic: str, message: messages.Message) -> None:
        if self._connection:
            self._connection.send(topic, message)

    def _reply(self, table_id: str, receipt: Receipt) -> None:
        news: dict[str, Any] = {"hosts": self._hosts, "dashboard_url": self._settings.dashboard_url}
        news["clock_is_sound"] = self._clock_is_sound
        is_member = receipt.standing == "member" and not receipt.trouble
        if is_member and (to := destination(self._settings)):
            news["destination"] = to | {"place": self.places.get(table_id, receipt.name)}
        self._send(down(table_id, "receipt"), receipt.model_copy(update=news))

    def _on_message(self, topic: str, payload: bytes) -> None:
        """The broker lets a table write only under its own ID."""
        _, table_id, kind = topic.split("/")
        with suppress(ValidationError, OverflowError):
            if len(payload) <= messages.LARGEST_UP and self._take(table_id, kind, payload):
                return
        self._count_dropped(table_id)

    def _take(self, table_id: str, kind: str, payload: bytes) -> bool:
        # A removed table still hands in, and each request is checked against the records.
        if table_id not in self._joined and kind not in REQUESTS:
            return False
        if kind == "report":
            self._reports[table_id] += 1
            if self._reports[table_id] > MOST_REPORTS:
                return False
            # Whatever its version, a call that can be read rings.
            report = messages.Report.model_validate_json(payload)
            status, is_whole = status_in(report, table_id, self._clock_error(report))
            self.ledger.reported(table_id, status, report.waiting, time.monotonic())
            return is_whole
        envelope = messages.Message.model_validate_json(payload)
        if not envelope.is_readable:
            self._reply(table_id, Receipt(id=envelope.id, trouble="version"))
        elif kind == "outcome" and (awaited := self._outcomes.get(table_id + envelope.id)):
            awaited.put(Outcome.model_validate_json(payload))
        elif kind in REQUESTS:
            request = REQUESTS[kind].model_validate_json(payload)
            self._requests[table_id] = request, self._clock_error(request)
            self._requested.set()
        return kind == "outcome" or kind in REQUESTS

    def _clock_error(self, message: messages.Message) -> timedelta:
        error = datetime.now(UTC) - message.sent_at
        is_wrong = self._clock_is_sound and abs(error) > messages.CLOCK_TOLERANCE
        return error if is_wrong else timedelta()

    def _count_dropped(self, table_id: str) -> None:
        with self._counting:
            self._dropped[table_id] += 1

    # The work on the records, for each table in turn.

    def _work(self) -> None:
        self._requested.wait(WORK_EVERY)
        self._requested.clear()
        db = self._db = self._db or open_database(self._settings.database)
        try:
            for table_id in list(self._requests):
                self._answer_request(db, table_id, *self._requests.pop(table_id))
            self._do_chores(db)
        except Exception:
            self._close_records()
            raise

    def _close_records(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def _answer_request(
        self, db: Database, table_id: str, request: Exchange | Join, clock_error: timedelta
    ) -> None:
        heard = self.heard(table_id)
        session = heard.status.session if heard and heard.status and heard.playing else None
        in_play = session.id if session else None
        try:
            self._do_chores(db)
            if isinstance(request, Join):
                invitations.accept_join(db, table_id, request.password)
            elif reply := take_request(self._settings, db, table_id, request, clock_error, in_play):
                if reply.accepted and request.holds is None:
                    self._in_bulk |= request.waiting > messages.MOST_RECORDS
                else:
                    reply = with_state(db, self._state, table_id, request, reply)
                self._reply(table_id, reply)
        except (sqlite3.Error, Refusal):
            self._reply(table_id, Receipt(id=request.id, trouble="records"))
            raise

    def _do_chores(self, db: Database) -> None:
        if (changes := changes_to(db)) != self._changes_followed:
            self._admit_tables(db)
            # Sharing them reads the whole roster, so it waits until what it rests on has changed.
            basis = db.execute("select resident_id from arrivals").fetchall(), refused_ids(db)
            if basis != self._refusals_shared:
                share_refusals(db)
            self._changes_followed, self._refusals_shared = changes, basis
        if dropped := self._dropped.copy():
            with writing(db):
                query = "update hub_tables set dropped = dropped + ? where id = ?"
                db.conn.executemany(query, [(count, key) for key, count in dropped.items()])
            with self._counting:
                self._dropped -= dropped
        now = time.monotonic()
        if now >= self._chores_due:
            self._clock_is_sound = check_clock(self._settings, db, datetime.now(UTC)).status == "ok"
            invitations.forget_expired(db)
            self._chores_due = now + CHORES_EVERY
        if now - self._state_at >= (STATE_EVERY_IN_BULK if self._in_bulk else STATE_EVERY):
            if db.table("hub_tables").count_where("state != 'invited'"):  # which is for good
                self._state.refresh(db)
            self._state_at, self._in_bulk = time.monotonic(), False


class RemoteTable(TableClient):
    """A joined table's live API, through the broker."""

    def __init__(self, hub: Hub, table_id: str) -> None:
        self._hub, self._table_id = hub, table_id

    def status(self, *, listening: bool = False, elsewhere: bool = False) -> TableStatus | None:
        """As it last reported. The beacon tells it the rest."""
        if listening:
            self._hub.page_seen = time.monotonic()
        return heard.status if (heard := self._hub.heard(self._table_id)) else None

    def _send(self, method: str, path: str, body: Any, seconds: float) -> tuple[int, Any]:
        command = Command(id=new_id(), method=method, path=path, body=body)
        outcome = self._hub.command(self._table_id, command, seconds)
        return outcome.status, outcome.body
