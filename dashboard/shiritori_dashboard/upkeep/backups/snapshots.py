"""Takes the records out whole and puts them back whole, while others use them."""

import gzip
import io
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.copies import copy_path, damaged_names, scratch_copy
from shiritori_core.records.database import is_from_a_newer_version, is_intact, open_database
from shiritori_core.records.migrations import migrations
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.upkeep.backups.files import BadBackup, unseal

QUICK_COMPRESSION = 3


class NewerBackup(Refusal):
    def __init__(self) -> None:
        super().__init__("The backup is from a newer version of shiritori. Upgrade to restore it.")


def snapshot(settings: Settings, db: Database, now: datetime, **once_saved: Any) -> bytes:
    """Every turn committed so far, gzipped, with the upkeep as it will be once this is saved."""
    with _refusing("Cannot copy the records"), scratch_copy(settings.database) as path:
        _copy(db, path)
        with closing(Database(path, execute_plugins=False)) as copy:
            if not is_intact(copy.conn):
                raise Refusal("The records are damaged, so no backup was made of them.")
            update_upkeep(copy, backed_up_at=now, **once_saved)
        packed = io.BytesIO()
        with path.open("rb") as source, gzip.open(packed, "wb", QUICK_COMPRESSION) as target:
            shutil.copyfileobj(source, target)
        return packed.getvalue()


def restore(settings: Settings, backup: bytes, passphrase: str) -> Path | None:
    """Verifies the backup before it touches anything. Returns where the old records are kept."""
    packed = unseal(backup, passphrase)
    with _refusing("Nothing was restored"), scratch_copy(settings.database) as path:
        _unpack(packed, path)
        had_records = settings.database.exists()
        with (
            closing(open_database(path)) as restored,
            closing(open_database(settings.database)) as live,
        ):
            update_upkeep(restored, damage_noted=damaged_names(settings.database))
            _carry_over(live, restored)
            kept = _keep_a_copy(settings, live) if had_records else None
            restored.conn.backup(live.conn, progress=_give_up_when_locked)
    return kept


def _keep_a_copy(settings: Settings, db: Database) -> Path:
    with scratch_copy(settings.database) as path:
        _copy(db, path)
        return path.rename(copy_path(settings.database, "replaced"))


def _carry_over(live: Database, restored: Database) -> None:
    """A lost tablet, or a passphrase since changed, must not come back with the records."""
    restored.execute("delete from tablets")
    with suppress(sqlite3.DatabaseError):  # damaged records are just what a restore is for
        restored.table("tablets").insert_all(list(live.table("tablets").rows))
        if plan := upkeep(live).nightly:
            update_upkeep(restored, nightly=plan)


def _copy(db: Database, path: Path) -> None:
    with closing(sqlite3.connect(path)) as copy:
        db.conn.backup(copy, progress=_give_up_when_locked)


def _give_up_when_locked(status: int, _remaining: int, _total: int) -> None:
    """Python would otherwise try again for ever. SQLite has already waited its busy time."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("database is locked")


def _unpack(packed: bytes, path: Path) -> None:
    try:
        with gzip.open(io.BytesIO(packed)) as source, path.open("wb") as target:
            shutil.copyfileobj(source, target)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadBackup from None
    with closing(sqlite3.connect(path)) as connection:
        if not is_intact(connection):
            raise BadBackup
        db = Database(connection, execute_plugins=False)
        if not migrations.applied(db):
            raise BadBackup
        if is_from_a_newer_version(db):
            raise NewerBackup


@contextmanager
def _refusing(outcome: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError) as error:
        raise Refusal(f"{outcome}: {error}") from None
