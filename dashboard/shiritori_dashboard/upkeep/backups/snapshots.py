"""Takes the records out whole and puts them back whole, while others use them."""

import gzip
import shutil
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from sqlite_utils import Database

from shiritori_core.calls.outcomes import destination, note_outcome
from shiritori_core.erasing.erasure import scrub
from shiritori_core.erasing.ledger import erase_copies_by, merge_ledger
from shiritori_core.erasing.ledger_files import keep_ledger_files, ledger_name, ledgers_in
from shiritori_core.errors import Refusal
from shiritori_core.health import check_ways
from shiritori_core.records.copies import clear_scratch, copy_path, damaged_names, with_journals
from shiritori_core.records.database import (
    is_damage,
    is_from_a_newer_version,
    is_intact,
    migrate,
    open_database,
)
from shiritori_core.records.migrations import migrations
from shiritori_core.records.preferences import get_preference, set_preference
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.records.withdrawals import unknown_to, withdrawals
from shiritori_core.settings import Settings
from shiritori_dashboard.upkeep.backups.carrying_over import CARRIED_OVER
from shiritori_dashboard.upkeep.backups.files import BadBackup, unseal
from shiritori_dashboard.upkeep.backups.scratch import Scratch, nameless_scratch

SENT_NOTICES = "sent_notices"  # Their settings are secret, and stay out of a backup.
QUICK_COMPRESSION = 3


class NewerBackup(Refusal):
    def __init__(self) -> None:
        super().__init__("The backup is from a newer version of shiritori. Upgrade to restore it.")


@dataclass(frozen=True)
class Restored:
    """What the administrator is told afterwards."""

    made_at: datetime | None
    old_records: Path | None
    admitted_staff: list[str]  # who can sign in now, and couldn't before
    # How many only the replaced records have.
    left_residents: int
    left_sessions: int
    needs_check: bool  # as this device can't know what was withdrawn since the backup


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
            set_preference(copy, SENT_NOTICES, bool(check_ways(settings, "notifier")))
            update_upkeep(copy, backed_up_at=now, **once_saved)
            scratch.file.seek(0)
            with gzip.open(packed, "wb", QUICK_COMPRESSION) as target:
                shutil.copyfileobj(scratch.file, target)
            packed.seek(0)
        yield packed


def is_backup_of(settings: Settings, db: Database, backup: IO[bytes], passphrase: str) -> bool:
    with _workspace(settings, "Cannot check the earlier backup") as scratch:
        return ledger_name(_unpack(settings, backup, passphrase, scratch)) == ledger_name(db)


def restore(
    settings: Settings, backup: IO[bytes], passphrase: str, folders: Sequence[Path] = ()
) -> Restored:
    """Verifies the backup before it touches anything. `folders` may hold ledgers of withdrawals."""
    with _workspace(settings, "Nothing was restored") as scratch:
        restored = _unpack(settings, backup, passphrase, scratch)
        migrate(restored)
        had_records = settings.database.exists()
        with closing(open_database(settings.database)) as live:
            needs_check = _bring_up_to_date(settings, live, restored, folders)
            outcome = Restored(
                upkeep(restored).backed_up_at,
                copy_path(settings.database, "replaced") if had_records else None,
                _only_in(restored, live, "select id, name from staff where active order by login"),
                len(_only_in(live, restored, "select id, null from residents")),
                len(_only_in(live, restored, "select id, null from sessions")),
                needs_check,
            )
            unheard = withdrawals(restored)
            with suppress(sqlite3.DatabaseError):
                unheard = unknown_to(live, unheard)
            _replace(live, restored, outcome.old_records)
            # An earlier release's backup doesn't say, so a new device assumes so.
            if get_preference(restored, SENT_NOTICES, needs_check) and not destination(settings):
                note_outcome(settings, "notifier", "off")
            with suppress(sqlite3.Error, Refusal):  # It is done, and must be reported as done.
                if upkeep(live).needs_scrub:
                    scrub(live)
                keep_ledger_files(settings, live)
                erase_copies_by(settings, live, unheard)
    return outcome


def _bring_up_to_date(
    settings: Settings, live: Database, restored: Database, folders: Sequence[Path]
) -> bool:
    """With every ledger at hand. True if they may still lack something, and staff must check.

    Only a device that kept these very records until now can be sure. A stick may have been out.
    """
    at_home = ledgers_in([settings.home])
    kept_them = (settings.home / ledger_name(restored)).exists()
    plans = [upkeep(restored)]
    with suppress(sqlite3.DatabaseError):  # damaged records are what a restore is for
        at_home += withdrawals(live)
        plans.append(upkeep(live))
        if ledger_name(live) == ledger_name(restored):
            kept_them = not plans[-1].unchecked_since
    entries = [
        *at_home,
        *ledgers_in([*folders, *(each for plan in plans for each in plan.folders)]),
    ]
    # Then the records were kept elsewhere too. A migration's entries say nothing of that.
    unheard = {each.id for each in withdrawals(restored, "id not like '%-%'")}
    is_sure = kept_them and unheard <= {each.id for each in at_home}
    merge_ledger(restored, entries)
    for carry_over in CARRIED_OVER:
        with suppress(sqlite3.DatabaseError):
            carry_over(live, restored)
    since = plans[0].unchecked_since or plans[0].backed_up_at or datetime.now(UTC)
    update_upkeep(
        restored,
        damage_noted=damaged_names(settings.database),
        unchecked_since=None if is_sure else since,
    )
    if not is_sure:
        restored.execute("update hub_tables set approved = 0")
    return not is_sure


def _only_in(one: Database, other: Database, query: str) -> list[Any]:
    """The second column, of the rows that only `one` has. Either may be damaged."""
    rows, present = [], set()
    with suppress(sqlite3.DatabaseError):
        rows = one.execute(query).fetchall()
        present = set(other.execute(query))
    return [row[1] for row in rows if row not in present]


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
