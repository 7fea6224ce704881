"""What the device remembers about its own care: backups, retention and the clock."""

from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.preferences import get_preference, set_preference


class NightlyPlan(BaseModel, frozen=True):
    """Enough to make a backup, but not to read one."""

    folder: Path
    recipient: str  # an age public key
    locked_key: str  # its secret half, encrypted with the passphrase


class Upkeep(BaseModel, frozen=True):
    nightly: NightlyPlan | None = None
    nightly_at: datetime | None = None
    nightly_failed: bool = False
    backed_up_at: datetime | None = None
    # Where backups on demand were last written, so that the ledger of withdrawals follows them.
    backup_folders: tuple[Path, ...] = ()
    # When the backup was made, while staff have yet to check a restore that couldn't know of
    # everything withdrawn since.
    unchecked_since: datetime | None = None
    # How many of the ledger's entries on consent the kept copies have been given.
    answers_in_copies: int = 0
    retention_months: int | None = Field(default=None, ge=1, le=240)
    # Deleted text may still lie in the file or its journal.
    needs_scrub: bool = False
    # The last time at which the clock looked right.
    clock_seen_at: datetime | None = None
    # Sessions up to this number were dated before the administrator last set the clock.
    clock_set_after: float = 0
    # The damaged copies that a restore or the administrator has dealt with.
    damage_noted: tuple[str, ...] = ()

    @property
    def folders(self) -> list[Path]:
        """Wherever its backups are known to be."""
        return [*([self.nightly.folder] if self.nightly else []), *self.backup_folders]


def upkeep(db: Database) -> Upkeep:
    return Upkeep.model_validate(get_preference(db, "upkeep", {}))


def update_upkeep(db: Database, **changes: Any) -> None:
    with writing(db):
        updated = Upkeep.model_validate(upkeep(db).model_dump() | changes)
        set_preference(db, "upkeep", updated.model_dump(mode="json"))
