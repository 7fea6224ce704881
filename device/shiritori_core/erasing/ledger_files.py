"""The ledger of withdrawals as a text file, in the home and beside the backups.

It outlives damaged records and a lost device. Each line is an entry's ID, kind and subject.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError
from sqlite_utils import Database

from shiritori_core.erasing.ledger import erase_copies_by, merge_ledger
from shiritori_core.protocol.membership import write_whole
from shiritori_core.protocol.messages import digest
from shiritori_core.records.migrations import migrations
from shiritori_core.records.upkeep import upkeep
from shiritori_core.records.withdrawals import Withdrawal, unknown_to, withdrawals
from shiritori_core.settings import Settings

NAME = "shiritori-{}-withdrawals.txt"


def ledger_name(db: Database) -> str:
    """Records, and their backups, are told apart by the microsecond at which they were begun."""
    return NAME.format(digest([str(migrations.applied(db)[0].applied_at)])[:8])


def ledgers_in(folders: Iterable[Path]) -> list[Withdrawal]:
    """Those of other records too, whose IDs can only name people that the two share."""
    files = (file for folder in folders for file in sorted(folder.glob(NAME.format("*"))))
    return [entry for file in files for entry in _read(file)]


def keep_ledger_files(settings: Settings, db: Database) -> None:
    """A stick that isn't there is written to when it is back."""
    name, kept = ledger_name(db), upkeep(db)
    # The database may have been put back by hand, or by an upgrade that failed.
    if missed := unknown_to(db, _read(settings.home / name)):
        erase_copies_by(settings, db, missed)
        merge_ledger(db, missed)
    # The file in the home vouches that nothing was missed, which an unchecked restore can't.
    home = [] if kept.unchecked_since else [settings.home]
    entries = withdrawals(db)
    for folder in dict.fromkeys([*home, *kept.folders]):
        written = _read(folder / name)
        known = {each.id for each in written}
        if news := [each for each in entries if each.id not in known]:
            lines = (f"{each.id} {each.kind} {each.subject}\n" for each in (*written, *news))
            with suppress(OSError):
                write_whole(folder / name, "".join(lines))


def _read(file: Path) -> list[Withdrawal]:
    """A line that is damaged costs no other."""
    entries = []
    with suppress(OSError):
        for line in file.read_text("utf-8-sig", "replace").splitlines():
            fields = dict(zip(("id", "kind", "subject"), line.split(), strict=False))
            with suppress(ValidationError):
                entries.append(Withdrawal.model_validate(fields))
    return entries
