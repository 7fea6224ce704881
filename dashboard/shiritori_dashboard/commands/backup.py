"""`shiritori-dashboard backup` and `restore`."""

from contextlib import closing, suppress
from datetime import UTC, datetime
from os import environ
from pathlib import Path
from sqlite3 import OperationalError

import click
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import open_database
from shiritori_core.settings import load_settings
from shiritori_dashboard.accounts.access_log import Access, Deed, log_accesses
from shiritori_dashboard.tables.client import TableClient
from shiritori_dashboard.upkeep.backups import snapshots
from shiritori_dashboard.upkeep.backups.files import ADVISED_PASSPHRASE
from shiritori_dashboard.upkeep.backups.folders import back_up, read_backup
from shiritori_dashboard.web.language import N_

PASSPHRASE = "SHIRITORI_PASSPHRASE"


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write an encrypted backup of the records to FILE.

    The passphrase is asked for, or read from SHIRITORI_PASSPHRASE.
    """
    settings = load_settings()
    passphrase = _passphrase(twice=True)
    with closing(open_database(settings.database)) as db:
        back_up(settings, db, passphrase, file)
        _log(db, "exported", N_("バックアップ"))
        click.echo(f"Backed up {_contents(db)} to {file}. Only the passphrase opens it.")
    if len(passphrase) < ADVISED_PASSPHRASE:
        click.echo(f"A passphrase under {ADVISED_PASSPHRASE} characters can be guessed.", err=True)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the records with the backup in FILE, and keep a copy of the old ones.

    The passphrase is asked for, or read from SHIRITORI_PASSPHRASE.
    """
    settings = load_settings()
    content = read_backup(file)
    passphrase = _passphrase(twice=False)
    # A table that uses this home has made its database.
    if settings.database.exists() and (status := TableClient(settings).status()) and status.session:
        raise Refusal("A game is on at the table. Restore when it has finished.")
    kept = snapshots.restore(settings, content, passphrase)
    with closing(open_database(settings.database)) as db:
        _log(db, "changed", N_("バックアップからの復元"))
        click.echo(f"Restored {_contents(db)}.")
    if kept:
        click.echo(f"The records that it replaced are kept in {kept}")


def _contents(db: Database) -> str:
    return " and ".join(f"{db.table(name).count} {name}" for name in ("residents", "sessions"))


def _passphrase(*, twice: bool) -> str:
    if passphrase := environ.get(PASSPHRASE):
        return passphrase
    try:
        return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=twice, err=True))
    except click.Abort:
        raise Refusal(f"No passphrase was given. Type one, or set {PASSPHRASE}.") from None


def _log(db: Database, deed: Deed, subject: str) -> None:
    with suppress(OperationalError):
        log_accesses(db, [Access(at=datetime.now(UTC), staff="", action=deed, subject=subject)])
