"""Opens the database, ready for two programs and a pulled plug."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.migrations import MIGRATION_NAMES, migrations

BUSY_SECONDS = 5.0


def open_database(path: Path, busy_seconds: float = BUSY_SECONDS) -> Database:
    connection = sqlite3.connect(path, timeout=busy_seconds, check_same_thread=False)
    db = Database(connection, execute_plugins=False)
    if any(applied.name not in MIGRATION_NAMES for applied in migrations.applied(db)):
        db.close()
        raise Refusal(f"{path} was written by a newer version of shiritori. Upgrade to open it.")
    for pragma in ("journal_mode=wal", "synchronous=full", "foreign_keys=on", "secure_delete=on"):
        db.execute(f"pragma {pragma}")
    if migrations.pending(db):
        with writing(db):
            migrations.apply(db)
    return db


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction that takes the write lock first, so that what it reads stays true."""
    if db.conn.in_transaction:
        with db.atomic():
            yield
        return
    db.conn.execute("begin immediate")
    with db.conn:
        yield


def new_id() -> str:
    """Unique across devices, so that a facility can merge its tables' records."""
    return uuid.uuid4().hex


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds")
