"""`shiritori-dashboard backup` and `restore`."""

from contextlib import closing, suppress
from os import environ
from pathlib import Path
from sqlite3 import OperationalError

import click
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings, load_settings
from shiritori_dashboard.accounts.access_log import log_command
from shiritori_dashboard.commands.records import real_records
from shiritori_dashboard.hub.invitations import is_running
from shiritori_dashboard.live.client import TableClient
from shiritori_dashboard.upkeep.backups import snapshots
from shiritori_dashboard.upkeep.backups.files import ADVISED_PASSPHRASE
from shiritori_dashboard.upkeep.backups.folders import back_up, open_backup, usb_sticks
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
    with real_records(settings) as db:
        back_up(settings, db, passphrase, file)
        click.echo(f"Backed up {_contents(db)} to {file}. Only the passphrase opens it.")
    if file.resolve().is_relative_to(settings.home.resolve()):
        click.echo("It lies in the home, and would be lost with the records. Move it.", err=True)
    if len(passphrase) < ADVISED_PASSPHRASE:
        click.echo(f"A passphrase under {ADVISED_PASSPHRASE} characters can be guessed.", err=True)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the records with the backup in FILE, and keep a copy of the old ones.

    The passphrase is asked for, or read from SHIRITORI_PASSPHRASE.
    """
    settings = load_settings()
    with open_backup(file) as content:
        passphrase = _passphrase(twice=False)
        # A table that uses this home has made its database.
        status = settings.database.exists() and TableClient(settings).status()
        if (status and status.session) or _is_playing_elsewhere(settings):
            raise Refusal("A game is on at a table. Restore when it has finished.")
        restored = snapshots.restore(settings, content, passphrase, [file.parent, *usb_sticks()])
    with closing(open_database(settings.database)) as db:
        with suppress(OperationalError):  # It has happened, and must be reported as done.
            log_command(db, "changed", N_("バックアップからの復元"))
        click.echo(f"Restored {_contents(db)}.")
    if restored.old_records:
        click.echo(f"The records that it replaced are kept in {restored.old_records}")
    if restored.left_residents or restored.left_sessions:
        click.echo(
            f"{restored.left_residents} residents and {restored.left_sessions} sessions are in"
            " those and not in the backup. Joined tables send their own sessions again."
        )
    if restored.needs_check:
        click.echo(
            "This device can't be sure who has refused or been deleted since the backup. Go through"
            " 設定 → バックアップ → 復元後の確認. Joined tables are sent nothing until then."
        )
    if restored.admitted_staff:
        names = ", ".join(restored.admitted_staff)
        click.echo(f"These accounts can sign in again. Switch off any who have left: {names}")


def _is_playing_elsewhere(settings: Settings) -> bool:
    """As the running hub has last heard from its tables."""
    if not is_running(settings):
        return False
    with closing(open_database(settings.database)) as db:
        return bool(db.table("hub_tables").count_where("playing"))


def _contents(db: Database) -> str:
    return " and ".join(f"{db.table(name).count} {name}" for name in ("residents", "sessions"))


def _passphrase(*, twice: bool) -> str:
    if passphrase := environ.get(PASSPHRASE):
        return passphrase
    try:
        return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=twice, err=True))
    except click.Abort:
        raise Refusal(f"No passphrase was given. Type one, or set {PASSPHRASE}.") from None
