"""The running hub, as the pages see it. Only a command to a table ever waits."""

import secrets
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Any, Self

from filelock import FileLock, Timeout
from pydantic import ValidationError
from sqlite_utils import Database

from shiritori_core.calls.channels.notifier import notices_work
from shiritori_core.calls.outcomes import destination, outcome
from shiritori_core.errors import Refusal
from shiritori_core.kept_secret import kept_secret
from shiritori_core.protocol import messages
from shiritori_core.protocol.connection import Connection, Login, Replies
from shiritori_core.protocol.invitation import Invitation
from shiritori_core.protocol.live import TableStatus
from shiritori_core.protocol.membership import is_joined, write_whole
from shiritori_core.protocol.messages import Beacon, Command, Outcome, Receipt, Report, down, up
from shiritori_core.records.alerts import alerts_where
from shiritori_core.records.database import Unavailable, new_id, open_database
from shiritori_core.records.preferences import get_preference, set_preference
from shiritori_core.records.tables import HUB_KEYS, list_tables
from shiritori_core.settings import Settings
from shiritori_dashboard.hub import broker, invitations
from shiritori_dashboard.hub.clerk import Clerk
from shiritori_dashboard.hub.reports import status_in
from shiritori_dashboard.live.client import COMMAND_SECONDS, TableClient, TableDown
from shiritori_dashboard.live.watch import Watch

BEACON_EVERY = 1.0
# A browser slows a background tab's timers to one a minute.
PAGE_GONE_AFTER = 75.0
MOST_REPORTS = 100  # from a table, between two beacons; it sends 20 at most
LATEST_CALLS = """id in
    (select id from alerts where urgency = 'call' order by raised_at desc limit 500)"""
REQUESTS: dict[str, type[messages.Exchange | messages.Join]] = {
    "exchange": messages.Exchange,
    "join": messages.Join,
}


class Hub(Watch):
    """A watch over more tables than the home's own, which it reaches through its broker."""

    is_hub = True

    def __init__(self, settings: Settings, host: str, port: int) -> None:
        super().__init__(settings)
        self._folder = settings.home / broker.FOLDER
        self._host, self._port = socket.gethostbyname(host), port
        self._hosts = invitations.hosts_of(settings, self._host)
        self._clerk = Clerk(settings, self, self._follow_records, self._reply)
        self._outcomes: Replies[Outcome] = Replies()
        self.invitations: dict[str, str] = {}  # by table, in memory alone
        self._joined: set[str] = set()
        self._reports: Counter[str] = Counter()
        self._page_seen = -PAGE_GONE_AFTER
        self._stopping = threading.Event()
        self._connection: Connection | None = None

    @property
    def is_cut_off(self) -> bool:
        return self._connection is None or self._connection.state != "connected"

    def client(self, table_id: str | None) -> TableClient:
        return RemoteTable(self, table_id) if table_id else super().client(None)

    def page_is_listening(self) -> None:
        self._page_seen = time.monotonic()

    def invite(self, name: str, unit: str = "") -> str:
        """The table's ID. Asked again, it is the same, as its number may have been noted down."""
        with closing(open_database(self._settings.database)) as db:
            for each in list_tables(db):
                is_same = (each.state, each.name, each.unit) == ("invited", name, unit)
                if is_same and each.id and each.id in self.invitations:
                    return each.id
            number = invitations.invite(self._settings, db, name, unit, previewed=True)
        table_id = Invitation.read(number).table_id
        self.invitations[table_id] = number
        return table_id

    def command(self, table_id: str, command: Command, seconds: float) -> Outcome | None:
        """None if the table is silent. It is never kept for later."""
        if self.status(table_id) is None:
            return None
        with self._outcomes.awaiting(table_id + command.id) as wait:
            self._send(down(table_id, "command"), command)
            return wait(seconds)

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
            self._start_broker()
            held.callback(self._broker.stop)
            assert self._connection is not None
            held.enter_context(self._connection).wait_for("connected", seconds=COMMAND_SECONDS)
            self._clerk.start()
            held.callback(self._clerk.stop)
            held.enter_context(super().running())
            threading.Thread(target=self._keep_beating, name="beacon", daemon=True).start()
            held.callback(self._stopping.set)
            with suppress(OSError):  # A full disk takes no invitation either.
                write_whole(address, f"{self._host} {self._port}")
            yield self

    def _start_broker(self) -> None:
        folder, host, port = self._folder, self._host, self._port
        self._password = kept_secret(folder / "hub.secret", secrets.token_hex(32))
        self._broker = broker.Broker(folder, host, port, self._clerk.count_dropped)
        try:
            with closing(open_database(self._settings.database)) as db:
                self.read_tables(db)
                self.read_calls(db)
                # A table that has been away since may still hold these open.
                self.ledger.read(alerts_where(db, LATEST_CALLS), (), time.monotonic())
                self._follow_records(db)
        except Unavailable:  # Calls must still get through, by the files of the last run.
            if not (keys := broker.keys_in(folder)):
                raise
            self._use(keys)
            lines = (folder / broker.PASSWORDS).read_text().splitlines()
            self._joined = {line.partition(":")[0] for line in lines}
        self._broker.start()

    def _follow_records(self, db: Database) -> None:
        """The keys are kept with the records, so that a backup brings them to a new machine."""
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

    def _keep_beating(self) -> None:
        while not self._stopping.is_set():
            self._reports = Counter()
            with suppress(OSError):  # The network may come up later than the hub.
                self._hosts = invitations.hosts_of(self._settings, self._host)
            overdue_at = self.ledger.overdue_at(time.monotonic(), datetime.now(UTC))
            page_is_open = time.monotonic() - self._page_seen < PAGE_GONE_AFTER
            beacon = Beacon(
                state=self._clerk.state.version,
                listening=page_is_open or notices_work(self._settings),
                overdue_at=[each or "" for each in overdue_at],
                notices={call.id: call.notices for call in self.open_calls()},
                outcome=outcome(self._settings, "notifier"),
            )
            self._send(messages.EVERY_TABLE, beacon)
            self._stopping.wait(BEACON_EVERY)

    def _send(self, topic: str, message: messages.Message) -> None:
        if self._connection:
            self._connection.send(topic, message)

    def _reply(self, table_id: str, receipt: Receipt) -> None:
        news: dict[str, Any] = {"hosts": self._hosts, "dashboard_url": self._settings.dashboard_url}
        is_member = receipt.standing == "member" and not receipt.trouble
        if is_member and (to := destination(self._settings)):
            news["destination"] = to | {"place": self.places.get(table_id, receipt.name)}
        self._send(down(table_id, "receipt"), receipt.model_copy(update=news))

    def _on_message(self, topic: str, payload: bytes) -> None:
        """The broker lets a table write only under its own ID."""
        _, table_id, kind = topic.split("/")
        try:
            is_taken = len(payload) <= messages.LARGEST_UP and self._take(table_id, kind, payload)
        except (ValidationError, OverflowError):
            is_taken = False
        if not is_taken:
            self._clerk.count_dropped(table_id)

    def _take(self, table_id: str, kind: str, payload: bytes) -> bool:
        # A removed table still hands in, and the clerk looks at who asks.
        if table_id not in self._joined and kind not in REQUESTS:
            return False
        if kind == "report":
            self._reports[table_id] += 1
            if self._reports[table_id] > MOST_REPORTS:
                return False
            # Whatever its version, a call that can be read rings.
            report = Report.model_validate_json(payload)
            status, is_whole = status_in(report, table_id, self._clock_error(report))
            self.ledger.reported(table_id, status, report.waiting, time.monotonic())
            return is_whole
        envelope = messages.Message.model_validate_json(payload)
        if not envelope.is_readable:
            self._reply(table_id, Receipt(id=envelope.id, trouble="version"))
        elif kind == "outcome":
            self._outcomes.deliver(table_id + envelope.id, Outcome.model_validate_json(payload))
        elif kind in REQUESTS:
            request = REQUESTS[kind].model_validate_json(payload)
            self._clerk.ask(table_id, request, self._clock_error(request))
        return kind == "outcome" or kind in REQUESTS

    def _clock_error(self, message: messages.Message) -> timedelta:
        error = datetime.now(UTC) - message.sent_at
        is_wrong = self._clerk.clock_is_sound and abs(error) > messages.CLOCK_TOLERANCE
        return error if is_wrong else timedelta()


class RemoteTable(TableClient):
    """A joined table's live API, through the broker."""

    def __init__(self, hub: Hub, table_id: str) -> None:
        self._hub, self._table_id = hub, table_id

    def status(self, *, listening: bool = False, elsewhere: bool = False) -> TableStatus | None:
        """As it last reported. The beacon tells it the rest."""
        if listening:
            self._hub.page_is_listening()
        return heard.status if (heard := self._hub.heard(self._table_id)) else None

    def request(
        self, method: str, path: str, body: Any = None, *, seconds: float = COMMAND_SECONDS
    ) -> Any:
        command = Command.model_validate(
            {"id": new_id(), "method": method, "path": path, "body": body}
        )
        outcome = self._hub.command(self._table_id, command, seconds)
        if outcome and outcome.status == HTTPStatus.CONFLICT and isinstance(outcome.body, dict):
            raise Refusal(str(outcome.body.get("error")))
        if outcome is None or outcome.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise TableDown
        return outcome.body
