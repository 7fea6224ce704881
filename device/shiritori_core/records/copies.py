"""Old states of the database that are kept beside it, unencrypted, in case they are wanted back."""

import secrets
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args

Why = Literal["damaged", "replaced", "upgrade"]
JOURNALS = ("-wal", "-shm", "-journal")
SCRATCH = ".scratch-"
STAMP = "%Y%m%dT%H%M%SZ"


@dataclass(frozen=True)
class KeptCopy:
    path: Path
    why: Why
    kept_at: datetime

    @property
    def files(self) -> list[Path]:
        return with_journals(self.path)

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.files)

    def delete(self) -> None:
        for file in reversed(self.files):
            file.unlink()


def with_journals(database: Path) -> list[Path]:
    files = (Path(f"{database}{ending}") for ending in ("", *JOURNALS))
    return [file for file in files if file.exists()]


def copy_path(database: Path, why: Why) -> Path:
    """The random part keeps two copies apart, even when the clock repeats itself."""
    return Path(f"{database}.{why}.{datetime.now(UTC):{STAMP}}.{secrets.token_hex(4)}")


def kept_copies(database: Path) -> list[KeptCopy]:
    """Newest first."""
    copies = [
        KeptCopy(path, why, datetime.strptime(path.name.split(".")[-2], STAMP).replace(tzinfo=UTC))
        for why in get_args(Why)
        for path in database.parent.glob(f"{database.name}.{why}.????????T??????Z.????????")
    ]
    return sorted(copies, key=lambda copy: copy.kept_at, reverse=True)


def damaged_names(database: Path) -> list[str]:
    return [copy.path.name for copy in kept_copies(database) if copy.why == "damaged"]


def set_aside(database: Path) -> Path:
    """Renames a damaged database and its journal, so that SQLite still sees them as a pair."""
    aside = copy_path(database, "damaged")
    database.touch()  # the journal may be all that is left
    for file in with_journals(database):
        file.rename(f"{aside}{file.name.removeprefix(database.name)}")
    return aside


def clear_scratch(database: Path) -> None:
    """Removes the unencrypted copies that version 0.1.0 left when it was killed in a backup."""
    for folder in database.parent.glob(f"{SCRATCH}*"):
        shutil.rmtree(folder, ignore_errors=True)
