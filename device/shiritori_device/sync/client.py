"""Exchanges records and state with the hub, in rounds that may be lost or repeated."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from queue import Empty, Queue
from typing import NoReturn, Self
from weakref import WeakValueDictionary

from filelock import FileLock
from sqlite_utils import Database

from shiritori_core.erasing.erasure import scrub
from shiritori_core.errors import Refusal
from shiritori_core.protocol import messages
from shiritori_core.protocol.connection import Connection, Login
from shiritori_core.protocol.membership import FILE, Membership, membership, save_membership
from shiritori_core.protocol.messages import Exchange, Message, Receipt
from shiritori_core.records.alerts import own_open_calls
from shiritori_core.records.database import new_id, timestamp, writing
from shiritori_core.records.upkeep import upkeep
from shiritori_core.settings import Settings
from shiritori_device.sync import outbox
from shiritori_device.sync.adopting import adopt, forget_refusers, holdings
from shiritori_device.sync.wiping import wipe

CONNECT_SECONDS = 10
REPLY_SECONDS = 30
ASK_AGAIN_SECONDS = 3
MOST_OPEN_CALLS = 1000
KEPT = "Nothing is lost: the records wait here."
REMOVED = "The hub has removed this table."
# Play goes on meanwhile, and what it adds mustn't keep an exchange from ever ending.
DUE = "(seq <= ? or kind in ('resident', 'theme'))"
TROUBLES = {
    "version": f"The hub and this table are too many releases apart. Upgrade the older. {KEPT}",
    "records": f"The hub can't write its records just now. See its check-up. {KEPT}",
}


class Removed(Refusal):
    pass


def login_of(member: Membership) -> Login:
    return Login(member.hosts, member.port, member.certificate, member.table_id, member.password)


class HubClient:
    """`on_other` gets the last word of the topic, and the payload, of all that isn't a receipt."""

    def __init__(
        self,
        settings: Settings,
        member: Membership,
        on_other: Callable[[str, bytes], None] = lambda *_: None,
    ) -> None:
        self.member = member
        self.state = ""  # the version of the hub's state that the table is known to hold
        self.clock_error: timedelta | None = None  # how far the hub's clock is ahead, if trusted
        self.receipt = Receipt()  # the latest
        self._settings, self._on_other = settings, on_other
        self._received: int | None = None
        self._receipts: WeakValueDictionary[str, Queue[Receipt]] = WeakValueDictionary()
        topics = [messages.down(member.table_id, "+"), messages.EVERY_TABLE]
        self.connection = Connection(login_of(member), topics, self._on_message)

    def __enter__(self) -> Self:
        self.connection.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.__exit__()

    def send(self, kind: str, message: Message) -> None:
        self.connection.send(messages.up(self.member.table_id, kind), message)

    def catch_up(self, db: Database) -> None:
        """Returns once the hub has all that was waiting, and the table all of the hub's state.

        Raises `Removed` if the hub has removed the table.
        """
        self.connection.wait_for("connected", "refused", seconds=CONNECT_SECONDS)
        with self._alone():
            stream = outbox.stream(db, self.member)
        goal, behind = outbox.last_posted(db), not self.state
        while True:
            with self._alone():
                batch = None
                if outbox.is_waiting(db, DUE, goal) and self._received is not None:
                    batch = outbox.next_batch(db, self._received)
                request = Exchange(
                    id=new_id(),
                    stream=stream,
                    former_streams=outbox.former_streams(db),
                    waiting=outbox.count_waiting(db),
                    declined=outbox.count_declined(db),
                    batch=batch,
                    holds=holdings(db) if behind else None,
                    withdrawals=outbox.unshared_withdrawals(db) if behind else [],
                    open_calls=[each.id for each in own_open_calls(db)][-MOST_OPEN_CALLS:],
                )
                self.receipt = receipt = self._ask(request)
                self._take(db, request, receipt)
                if receipt.standing == "removed":  # It may leave nothing behind.
                    goal = outbox.last_posted(db)
                if outbox.is_waiting(db, DUE, goal):
                    behind = not receipt.accepted
                elif batch or receipt.state != self.state:
                    behind = True
                elif receipt.standing == "removed":
                    self._leave(db, request)
                else:
                    break
        forget_refusers(db)
        if upkeep(db).needs_scrub:
            scrub(db)

    def _leave(self, db: Database, last: Exchange) -> NoReturn:
        """The membership goes last, so that a wipe which is cut short is done again."""
        if not wipe(self._settings, db):
            raise Removed(f"{REMOVED} It will clear itself once its game or call is over.")
        with suppress(Refusal):  # The hub may cut it off before its reply is through.
            self._ask(Exchange(id=new_id(), stream=last.stream, holds={}, is_wiped=True))
        self._require_membership()
        (self._settings.home / FILE).unlink()
        raise Removed(f"{REMOVED} It has handed in its records and cleared itself.")

    def _require_membership(self) -> None:
        """Another program may have wiped the table meanwhile, or joined it anew."""
        stored = membership(self._settings)
        if not stored or stored.table_id != self.member.table_id:
            raise Removed(REMOVED)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """`sync` may run beside `run`."""
        with FileLock(self._settings.home / "hub.lock"):
            self._require_membership()
            yield

    def _ask(self, request: Exchange) -> Receipt:
        deadline = time.monotonic() + REPLY_SECONDS
        awaited = self._receipts[request.id] = Queue()
        while self.connection.state == "connected" and time.monotonic() < deadline:
            self.send("exchange", request.model_copy(update={"sent_at": datetime.now(UTC)}))
            with suppress(Empty):
                receipt = awaited.get(timeout=ASK_AGAIN_SECONDS)
                if not (trouble := receipt.trouble if receipt.is_readable else "version"):
                    return receipt
                # The hub's records are locked for a moment by an erasure or a restore.
                if trouble == "version" or time.monotonic() + ASK_AGAIN_SECONDS * 2 > deadline:
                    raise Refusal(TROUBLES[trouble])
                time.sleep(1)
            self.connection.wait_for("connected", "refused", seconds=ASK_AGAIN_SECONDS)
        if self.connection.state == "refused":
            raise Refusal(
                "The hub refuses this table: it was removed, or a restored hub doesn't know it."
                f" Join with a new invitation. {KEPT}"
            )
        raise Refusal(f"Cannot reach the hub at {self.connection.host}:{self.member.port}. {KEPT}")

    def _take(self, db: Database, request: Exchange, receipt: Receipt) -> None:
        error = receipt.sent_at - datetime.now(UTC)
        self.clock_error = error if receipt.clock_is_sound else None
        self._received = receipt.received
        today = receipt.sent_at.date()
        outbox.note_declined(db, receipt.declined)
        outbox.note_receipt(db, receipt.received, accepted=receipt.accepted, today=today)
        for alert_id, answered_at, staff in receipt.answers:
            query = """update alerts set answered_at = ?, answered_by = ?
                where id = ? and answered_at is null"""
            with writing(db):
                db.execute(query, [timestamp(answered_at), staff, alert_id])
        if request.holds is not None:
            if receipt.items or receipt.withdrawn:
                adopt(self._settings, db, receipt)
            self.state = messages.version_of(holdings(db))
        self._update_membership(receipt)

    def _update_membership(self, receipt: Receipt) -> None:
        hosts = list(dict.fromkeys([self.connection.host, *receipt.hosts]))
        news = receipt.model_dump(include={"name", "dashboard_url", "destination"})
        member = self.member.model_copy(update=news | {"hosts": hosts})
        if member != self.member:
            self._require_membership()
            save_membership(self._settings, member)
            self.member, self.connection.login = member, login_of(member)

    def _on_message(self, topic: str, payload: bytes) -> None:
        kind = topic.rpartition("/")[2]
        if kind == "receipt":
            receipt = Receipt.model_validate_json(payload)
            if awaited := self._receipts.get(receipt.id):
                awaited.put(receipt)
        else:
            self._on_other(kind, payload)
