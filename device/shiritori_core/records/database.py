"""Opens the database, ready for two programs and a pulled plug."""

import fcntl
import logging
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.copies import set_aside, with_journals
from shiritori_core.records.migrations import MIGRATION_NAMES, migrations

BUSY_SECONDS = 5.0
DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
DAMAGE_MESSAGES = ("unsupported file format", "Could not decode to UTF-8")
NO_ROOM_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)
JOURNAL_BYTES = 4 * 2**20
CHECKPOINTS = ("wal_autocheckpoint=0", f"journal_size_limit={JOURNAL_BYTES}")  # See `_checkpoint`.
RESERVE_FILE = ".reserve"
RESERVE_BYTES = 64 * 1024

log = logging.getLogger(__name__)
_read_through: set[Path] = set()


class Unavailable(Refusal, sqlite3.OperationalError):
    """The records can't be opened just now: the disk is full, say, or they are locked."""


class _Records(Database):
    """A database that notices when the other program has set its file aside."""

    def __init__(self, path: Path, busy_seconds: float) -> None:
        connection = sqlite3.connect(path, timeout=busy_seconds, check_same_thread=False)
        super().__init__(connection, execute_plugins=False)
        self.path, self.busy_seconds, self.inode = path, busy_seconds, path.stat().st_ino

    def has_moved(self) -> bool:
        try:
            return self.path.stat().st_ino != self.inode
        except FileNotFoundError:
            return True

    def reopen(self) -> None:
        successor = open_database(self.path, self.busy_seconds)
        self.conn.close()
        self.conn, self.inode = successor.conn, self.path.stat().st_ino


def open_database(path: Path, busy_seconds: float = BUSY_SECONDS) -> Database:
    """A damaged database is set aside and an empty one begun. A newer one is refused.

    Each process reads the whole file for damage once, the first time that it opens it.
    """
    try:
        return _open_with_reserve(path, busy_seconds)
    except (sqlite3.OperationalError, OSError) as error:
        unavailable = Unavailable(f"Cannot open the records in {path}: {error}")
        unavailable.sqlite_errorcode = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CANTOPEN)
        unavailable.sqlite_errorname = getattr(error, "sqlite_errorname", "SQLITE_CANTOPEN")
        raise unavailable from None


def _open_with_reserve(path: Path, busy_seconds: float) -> Database:
    """Even reading needs room for SQLite's index of the journal, so a little is held back."""
    reserve = path.with_name(RESERVE_FILE)
    try:
        db = _open(path, busy_seconds)
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorcode", 0) not in NO_ROOM_CODES:
            raise
        reserve.unlink(missing_ok=True)
        return _open(path, busy_seconds)
    with suppress(OSError):
        if _size(reserve) < RESERVE_BYTES:
            reserve.write_bytes(bytes(RESERVE_BYTES))
    return db


def _open(path: Path, busy_seconds: float) -> Database:
    with _lockable(path.parent) as folder:
        # Whoever creates the file or sets it aside has the folder alone.
        fcntl.flock(folder, fcntl.LOCK_SH if _size(path) else fcntl.LOCK_EX)
        return _open_sound(path, busy_seconds, folder) or _prepare(_connect(path, busy_seconds))


def _connect(path: Path, busy_seconds: float) -> _Records:
    """A new file gets its name only once it has a header, so an empty one is always damage."""
    if not path.exists():
        draft = path.with_name(f".{path.name}.new")
        for leftover in with_journals(draft):
            leftover.unlink()
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("pragma journal_mode=wal")
        draft.replace(path)
    return _Records(path, busy_seconds)


@contextmanager
def _lockable(folder: Path) -> Iterator[int]:
    """A lock on the folder itself needs no file, and so works on a full disk too."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _open_sound(path: Path, busy_seconds: float, folder: int) -> Database | None:
    if not _size(path) and (path.exists() or _size(Path(f"{path}-wal"))):
        _give_up(path)  # before SQLite takes it for a new one, and deletes its journal
        return None
    db = _connect(path, busy_seconds)
    try:
        if is_from_a_newer_version(db):
            # The last writer to close folds the journal into the file. A reader never does.
            with closing(read_only(path)) as reader:
                reader.execute("pragma schema_version")
                db.close()
            raise Refusal(
                f"{path} was written by a newer version of shiritori. Upgrade to open it."
            )
        if path in _read_through or is_intact(db.conn):
            _read_through.add(path)
            return _prepare(db)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if not is_damage(error):
            db.close()
            raise
    fcntl.flock(folder, fcntl.LOCK_EX)
    if not db.has_moved():
        _give_up(path)
    db.close()  # only now: SQLite leaves a file untouched once it has been renamed
    return None


def _give_up(path: Path) -> None:
    log.warning(
        "The database was damaged. It is kept as %s, and an empty one was begun. "
        "Bring the records back with `shiritori-dashboard restore FILE`.",
        set_aside(path),
    )


def _prepare(db: Database) -> Database:
    for pragma in ("journal_mode=wal", "synchronous=full", "secure_delete=on", *CHECKPOINTS):
        db.execute(f"pragma {pragma}")
    migrate(db)
    return db


def migrate(db: Database) -> None:
    db.execute("pragma foreign_keys=on")
    if migrations.pending(db):
        with writing(db):
            migrations.apply(db)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def is_damage(error: Exception) -> bool:
    return (
        getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE_CODES
        or str(error).startswith(DAMAGE_MESSAGES)
        or isinstance(error, UnicodeDecodeError)  # SQLite's complaint quoted a mangled schema
    )


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def is_intact(connection: sqlite3.Connection) -> bool:
    try:
        return bool(connection.execute("pragma quick_check(1)").fetchone()[0] == "ok")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if is_damage(error):
            return False
        raise


def is_from_a_newer_version(db: Database) -> bool:
    return any(applied.name not in MIGRATION_NAMES for applied in migrations.applied(db))


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction that takes the write lock first, so that what it reads stays true."""
    if db.conn.in_transaction:
        with db.atomic():
            yield
        return
    if isinstance(db, _Records) and db.has_moved():
        db.reopen()
    db.conn.execute("begin immediate")
    with db.conn:
        yield
    if isinstance(db, _Records):
        with suppress(sqlite3.OperationalError, OSError):  # The next write tries again.
            _checkpoint(db)


def _checkpoint(db: _Records) -> None:
    """Under the write lock, which SQLite's own checkpoints don't take.

    Up to 3.51.2, a write that restarts the journal during a checkpoint can corrupt the file
    (sqlite.org/wal.html#walresetbug), and Debian has 3.40 and 3.46.
    """
    if _size(Path(f"{db.path}-wal")) > JOURNAL_BYTES:
        db.conn.execute("begin immediate")
        with db.conn, closing(sqlite3.connect(db.path)) as beside:
            beside.execute("pragma wal_checkpoint(passive)")


def new_id() -> str:
    """Unique across devices, so that a facility can merge its tables' records."""
    return uuid.uuid4().hex


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds")
