"""Backups as files: on demand, and nightly to a folder or a USB stick."""

import base64
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, Any

from sqlite_utils import Database

from shiritori_core.erasing.ledger_files import keep_ledger_files
from shiritori_core.errors import Refusal
from shiritori_core.records.preferences import device_id
from shiritori_core.records.upkeep import NightlyPlan, update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.accounts.access_log import log_command
from shiritori_dashboard.upkeep.backups.files import AGE_START, BadBackup, new_key, seal_for_key
from shiritori_dashboard.upkeep.backups.passphrases import WrongPassphrase, encrypt
from shiritori_dashboard.upkeep.backups.snapshots import is_backup_of, snapshot
from shiritori_dashboard.web.language import N_

NIGHTS_KEPT = 30
FOLDERS_FOLLOWED = 10
NIGHT_TURNS = timedelta(hours=2)  # at 02:00, or when the device is next on
# Where the installer, a desktop or an administrator mounts a stick.
MOUNTS = ((Path("/media"), "*"), (Path("/media"), "*/*"), (Path("/mnt"), "*"))


class UnusableFolder(Refusal):
    pass


class FolderInHome(UnusableFolder):
    pass


def back_up(settings: Settings, db: Database, passphrase: str, target: Path) -> None:
    now = datetime.now(UTC)
    _protect(settings, db, target, passphrase)
    folder = target.parent.resolve()
    earlier = (each for each in upkeep(db).backup_folders if each != folder)
    once_saved = {"backup_folders": [folder, *earlier][:FOLDERS_FOLLOWED]}
    with snapshot(settings, db, now, **once_saved) as packed, _writing(target) as file:
        encrypt(packed, file, passphrase)
        log_command(db, "exported", N_("バックアップ"))  # What can't be logged doesn't leave.
    _note_backup(settings, db, now, **once_saved)


def back_up_for_download(settings: Settings, db: Database, passphrase: str) -> IO[bytes]:
    """A file with no name, for the caller to close."""
    now = datetime.now(UTC)
    with snapshot(settings, db, now) as packed:
        file = tempfile.TemporaryFile(dir=settings.home)  # noqa: SIM115
        encrypt(packed, file, passphrase)
    _note_backup(settings, db, now)
    file.seek(0)
    return file


def open_backup(path: Path) -> IO[bytes]:
    try:
        if not path.is_file():
            raise Refusal(f"There is no file {path}.")
        return path.open("rb")
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}") from None


def start_nightly(settings: Settings, db: Database, folder: Path, passphrase: str) -> None:
    """Makes the first backup at once, so that a folder that won't do is refused now."""
    if not folder.is_absolute() or not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        raise UnusableFolder(f"There is no folder {folder}.")
    recipient, locked_key = new_key(passphrase)
    plan = NightlyPlan(
        folder=folder, recipient=recipient, locked_key=base64.b64encode(locked_key).decode()
    )
    _back_up_by(plan, settings, db, datetime.now(UTC))


def back_up_if_due(settings: Settings, db: Database, now: datetime) -> None:
    night, last_night = (
        moment and (moment.astimezone(settings.time_zone) - NIGHT_TURNS).date()
        for moment in (now, upkeep(db).nightly_at)
    )
    if night != last_night:
        back_up_by_plan(settings, db, now)


def back_up_by_plan(settings: Settings, db: Database, now: datetime) -> bool:
    """False when nightly backups are off."""
    plan = upkeep(db).nightly
    if plan is None:
        return False
    try:
        _back_up_by(plan, settings, db, now)
    except Refusal:
        update_upkeep(db, nightly_failed=True)
        raise
    return True


def usb_sticks() -> list[Path]:
    places = (place for root, pattern in MOUNTS for place in root.glob(pattern))
    return sorted(filter(os.path.ismount, places))


def backups_in(folders: list[Path]) -> list[Path]:
    """Newest first, as far as the files' dates know."""
    try:
        found = {
            path: path.stat().st_mtime
            for folder in folders
            for ending in ("zip", "age")
            for path in folder.glob(f"shiritori*.{ending}")
        }
    except OSError:  # a stick pulled out as we looked
        return []
    return sorted(found, key=lambda path: (found[path], path.name), reverse=True)


def _back_up_by(plan: NightlyPlan, settings: Settings, db: Database, now: datetime) -> None:
    """Files are numbered, so rotation holds when the clock is wrong.

    It touches only the files of these records: a device that began afresh has a new ID.
    """
    if plan.folder.resolve().is_relative_to(settings.home.resolve()):
        raise FolderInHome(f"{plan.folder} would be lost with the records. Use a USB stick.")
    if not os.access(plan.folder, os.W_OK):
        raise UnusableFolder(f"{plan.folder} is missing or read-only.")
    prefix = f"shiritori-{device_id(db)[:8]}"
    earlier = sorted(plan.folder.glob(f"{prefix}-{'[0-9]' * 6}-????????.zip"))
    number = int(earlier[-1].name.split("-")[2]) + 1 if earlier else 1
    day = now.astimezone(settings.time_zone)
    once_saved = {"nightly": plan, "nightly_at": now, "nightly_failed": False}
    key = base64.b64decode(plan.locked_key)
    target = plan.folder / f"{prefix}-{number:06}-{day:%Y%m%d}.zip"
    with snapshot(settings, db, now, **once_saved) as packed, _writing(target) as file:
        seal_for_key(packed, file, plan.recipient, key)
    update_upkeep(db, backed_up_at=now, **once_saved)
    keep_ledger_files(settings, db)
    for old in earlier[: 1 - NIGHTS_KEPT]:
        with suppress(OSError):
            old.unlink()


def _protect(settings: Settings, db: Database, target: Path, passphrase: str) -> None:
    """A backup replaces only an earlier backup of the same records."""
    if target.resolve().is_relative_to(settings.home.resolve()) and target.name.startswith(
        settings.database.name
    ):
        raise Refusal(f"{target} is a name that the records use. Choose another.")
    if not os.path.exists(target):  # noqa: PTH110 (never raises)
        return
    with open_backup(target) as earlier:
        if not (start := earlier.read(len(AGE_START))):
            return
        if start != AGE_START:
            raise Refusal(f"{target} exists and is not a backup. Choose another name.")
        earlier.seek(0)
        try:
            is_ours = is_backup_of(settings, db, earlier, passphrase)
        except (WrongPassphrase, BadBackup):  # Then all that we know is whether it could be.
            is_ours = upkeep(db).backed_up_at is not None
    if not is_ours:
        raise Refusal(f"{target} is a backup of other records. Choose another name.")


def _note_backup(settings: Settings, db: Database, now: datetime, **once_saved: Any) -> None:
    with suppress(sqlite3.OperationalError):  # the backup is good even if the records are locked
        update_upkeep(db, backed_up_at=now, **once_saved)
        keep_ledger_files(settings, db)


@contextmanager
def _writing(target: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and is on the stick before we say so."""
    try:
        with tempfile.TemporaryDirectory(prefix=".shiritori-", dir=target.parent) as workshop:
            draft = Path(workshop) / "backup"
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        raise UnusableFolder(f"Cannot write {target}: {error.strerror}") from None
