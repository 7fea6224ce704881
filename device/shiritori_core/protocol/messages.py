"""All that passes through the broker, as JSON. Nothing is retained or queued there.

Unknown fields are ignored, so a release may add some, each with a default. One that changes more
raises `VERSION`, and goes on reading and writing what the release before it did.
When an item gains a field, a migration deletes it from `shared`, so that it is sent again.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from shiritori_core.protocol.live import Id
from shiritori_core.records.withdrawals import Withdrawal

VERSION = 2
LARGEST_UP = 2_000_000  # bytes, which is several times what a full batch or a roster of 2,000 needs
MOST_RECORDS = 200  # in a batch, so that none keeps a call or the hub's disk waiting
MOST_FORMER_STREAMS = 20
EVERY_TABLE = "all"
CLOCK_TOLERANCE = timedelta(minutes=2)

Count = Annotated[int, Field(ge=0, lt=2**53)]
Row = dict[str, Any]
# Only a member is sent more than the ledger. After a restore a table may wait for approval.
Standing = Literal["member", "unapproved", "removed"]
# An entry's key as an item, in SQL. Version 1 erases a resident for any `erasure:` that it is sent.
LEDGER_KEY = "iif(kind in ('refusal', 'play', 'entry'), 'erasure:', 'withdrawal:') || id"


def up(table_id: str, kind: str) -> str:
    return f"up/{table_id}/{kind}"


def down(table_id: str, kind: str) -> str:
    return f"down/{table_id}/{kind}"


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(texts)).encode()).hexdigest()[:16]


def version_of(digests: Mapping[str, str | None]) -> str:
    """Of the hub's state, from the digest of each item."""
    return digest(f"{key} {each}" for key, each in digests.items())


def in_ledger(item_key: str) -> bool:
    return item_key.startswith(("erasure:", "withdrawal:"))


def withdrawal_in(body: str, seal: str = "") -> Withdrawal:
    """The body must never change: version 1 would then obey an old refusal again."""
    entry = json.loads(body)
    return Withdrawal(id=entry["id"], kind=entry["kind"], subject=entry["person"], seal=seal)


class Message(BaseModel, frozen=True):
    version: int = VERSION
    id: Id = ""  # a reply repeats that of its request
    sent_at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def is_readable(self) -> bool:
        return abs(self.version - VERSION) <= 1


class Join(Message, frozen=True):
    """Sent under an invitation. The password takes the invitation's place."""

    password: str = Field(min_length=32, max_length=128)


class Report(Message, frozen=True):
    """A table's `TableStatus`, at each change and every few seconds."""

    status: Row
    waiting: Count = 0


class Batch(BaseModel, frozen=True):
    """Records, in the table's order. The hub checks each by itself."""

    after: Count  # the `received` that the table last heard
    upto: Count
    obeyed: str  # the digest of the ledger that had been carried out when these were read
    residents: list[Any] = Field(max_length=10 * MOST_RECORDS)  # those whom the records name
    records: list[Any] = Field(max_length=MOST_RECORDS)  # each a kind and a row


class Exchange(Message, frozen=True):
    stream: Id  # names the table's sequence, which begins anew if its records are lost
    # From before it joined again. Only it knows them, so they prove which records are its own.
    former_streams: list[Id] = Field(default=[], max_length=MOST_FORMER_STREAMS)
    waiting: Count = 0  # besides the batch
    declined: Count = 0  # how many records it keeps because the hub couldn't take them
    batch: Batch | None = None
    withdrawals: list[Withdrawal] = []  # those of its ledger that the hub isn't known to have
    is_wiped: bool = False  # a removed table's last word
    holds: dict[str, str] | None = None  # the digest of each item, to ask for what differs
    open_calls: list[Id] = Field(default=[], max_length=1000)


class Item(BaseModel, frozen=True):
    """A part of the hub's state. Its key is a kind and an ID, as in `theme:1f…`."""

    key: str
    digest: str
    body: str
    seal: str = ""  # on an entry of the ledger, by which a restored hub knows it for its own


class Receipt(Message, frozen=True):
    # Why nothing was done: the releases are too far apart, or the hub can't write its records.
    trouble: Literal["version", "records"] | None = None
    received: int = 0  # the hub has committed the table's sequence up to here
    accepted: bool = False
    declined: list[tuple[str, str]] = []  # the kind and ID of each record that wasn't taken
    standing: Standing = "member"
    arrivals: int = 0  # how many of the table's residents wait in the preview
    state: str = ""  # the version of the hub's state; empty while it is being worked out
    items: list[Item] = []
    withdrawn: list[str] = []  # the keys that the table holds, and the hub doesn't
    complete: bool = False  # with these items the table has that version
    answers: list[tuple[str, AwareDatetime, str | None]] = []  # a call's ID, when and by whom
    clock_is_sound: bool = False
    name: str = ""
    hosts: list[str] = []
    dashboard_url: str | None = None
    destination: dict[str, str] = Field(default={}, repr=False)  # where the home's notices go


class Beacon(Message, frozen=True):
    """To every table, each second."""

    state: str = ""
    listening: bool = False
    overdue_at: list[str] = []  # the tables with a long unanswered call; "" is the hub's own
    notices: dict[str, Count] = {}  # how many have gone out for each open call
    outcome: str = Field(default="", pattern=r"^[a-z0-9_-]*$")  # of the hub's last notice


class Command(Message, frozen=True):
    """A request to the table's live API."""

    method: Literal["GET", "POST"]
    path: str = Field(pattern=r"^/api/[\w/%-]+$")
    body: Any = None


class Outcome(Message, frozen=True):
    status: int  # as in HTTP
    body: Any = None
