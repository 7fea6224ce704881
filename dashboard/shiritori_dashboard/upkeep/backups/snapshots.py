"""Takes the records out whole and puts them back whole, while others use them."""

import gzip
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.copies import clear_scratch, copy_path, damaged_names, with_journals
from shiritori_core.records.database import (
    is_damage,
    is_from_a_newer_version,
    is_intact,
    migrate,
    open_database,
)
from shiritori_core.records.migrations import migrations
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.upkeep.backups.carrying_over import CARRIED_OVER
from shiritori_dashboard.upkeep.backups.files import BadBackup, unseal
from shiritori_dashboard.upkeep.backups.scratch import Scratch, nameless_scratch

QUICK_COMPRESSION = 3


class NewerBackup(Refusal):
    def __init__(self) -> None:
        super().__init__("The backup is from a newer version of shiritori. Upgrade to restore it.")


@dataclass(frozen=True)
class Restored:
    """What the administrator is told afterwards."""

    made_at: datetime | None
    old_records: Path | None
    # Who can sign in now and couldn't before, and how many residents were not in the old records.
    admitted_staff: list[str]
    returned_residents: int


@contextmanager
def snapshot(
    settings: Settings, db: Database, now: datetime, **once_saved: Any
) -> Iterator[IO[bytes]]:
    """Every turn committed so far, gzipped, with the upkeep as it will be once this is saved."""
    with ExitStack() as held:
        with _workspace(settings, "Cannot copy the records") as scratch:
            packed = held.enter_context(TemporaryFile(dir=settings.home))
            _copy(db.conn, scratch.blank)
            copy = scratch.records()
            if not is_intact(copy.conn):
                raise Refusal("The records are damaged, so no backup was made of them.")
            update_upkeep(copy, backed_up_at=now, **once_saved)
            scratch.file.seek(0)
            with gzip.open(packed, "wb", QUICK_COMPRESSION) as target:
                shutil.copyfileobj(scratch.file, target)
            packed.seek(0)
        yield packed


def is_backup_of(settings: Settings, db: Database, backup: IO[bytes], passphrase: str) -> bool:
    """Records are told apart by the microsecond at which they were begun."""
    with _workspace(settings, "Cannot check the earlier backup") as scratch:
        earlier = _unpack(settings, backup, passphrase, scratch)
        return migrations.applied(earlier)[0] == migrations.applied(db)[0]


def restore(settings: Settings, backup: IO[bytes], passphrase: str) -> Restored:
    """Verifies the backup before it touches anything."""
    with _workspace(settings, "Nothing was restored") as scratch:
        restored = _unpack(settings, backup, passphrase, scratch)
        migrate(restored)
        had_records = settings.database.exists()
        with closing(open_database(settings.database)) as live:
            update_upkeep(restored, damage_noted=damaged_names(settings.database))
            for carry_over in CARRIED_OVER:
                with suppress(sqlite3.DatabaseError):  # damaged records are what a restore is for
                    carry_over(live, restored)
            outcome = Restored(
                upkeep(restored).backed_up_at,
                copy_path(settings.database, "replaced") if had_records else None,
                _only_in(restored, live, "select id, name from staff where active order by login"),
                len(_only_in(restored, live, "select id, null from residents")),
            )
            _replace(live, restored, outcome.old_records)
    return outcome


def _only_in(restored: Database, live: Database, query: str) -> list[Any]:
    """The second column, of the rows that only the restored records have."""
    present = set()
    with suppress(sqlite3.DatabaseError):
        present = set(live.execute(query))
    return [row[1] for row in restored.execute(query).fetchall() if row not in present]


def _replace(live: Database, restored: Database, kept: Path | None) -> None:
    try:
        if kept:
            with closing(sqlite3.connect(kept)) as copy:
                _copy(live.conn, copy)
        _copy(restored.conn, live.conn)
    except sqlite3.Error:
        for file in with_journals(kept) if kept else ():
            file.unlink()
        raise


def _copy(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    source.backup(target, progress=_give_up_when_locked)


def _give_up_when_locked(status: int, _remaining: int, _total: int) -> None:
    """Python would otherwise try again for ever. SQLite has already waited its busy time."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("database is locked")


def _unpack(settings: Settings, backup: IO[bytes], passphrase: str, scratch: Scratch) -> Database:
    try:
        with TemporaryFile(dir=settings.home) as packed:
            unseal(backup, packed, passphrase)
            packed.seek(0)
            with gzip.open(packed) as source:
                shutil.copyfileobj(source, scratch.file)
        db = scratch.records()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadBackup from None
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise BadBackup if is_damage(error) else error from None
    if not is_intact(db.conn) or not migrations.applied(db):
        raise BadBackup
    if is_from_a_newer_version(db):
        raise NewerBackup
    return db


@contextmanager
def _workspace(settings: Settings, on_failure: str) -> Iterator[Scratch]:
    clear_scratch(settings.database)
    try:
        with nameless_scratch(settings.home) as scratch:
            yield scratch
    except (OSError, sqlite3.DatabaseError) as error:
        raise Refusal(f"{on_failure}: {error}") from None
