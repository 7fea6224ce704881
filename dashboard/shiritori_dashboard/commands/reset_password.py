"""`shiritori-dashboard reset-password`."""

from contextlib import closing

import click
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import open_database, writing
from shiritori_core.settings import load_settings
from shiritori_dashboard.accounts.access_log import log_command
from shiritori_dashboard.accounts.passwords import MAX_LENGTH, MIN_LENGTH, hash_password
from shiritori_dashboard.accounts.staff import Staff, list_staff, save_staff, staff_by_name
from shiritori_dashboard.web.language import N_


@click.command()
@click.argument("name", required=False)
def reset_password(name: str | None) -> None:
    """Set a new password for the administrator, or for the account NAME."""
    with closing(open_database(load_settings().database)) as db:
        staff = _account(db, name)
        password = click.prompt(
            f"New password for {staff.name}", hide_input=True, confirmation_prompt=True
        )
        if not MIN_LENGTH <= len(password) <= MAX_LENGTH or password.isspace():
            raise Refusal(f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters.")
        reset = staff.model_copy(update={"password_hash": hash_password(password), "active": True})
        with writing(db):
            save_staff(db, reset)
            log_command(db, "changed", N_("パスワードの再設定"))
    click.echo(f"{staff.name} can sign in with the new password.")


def _account(db: Database, name: str | None) -> Staff:
    administrators = [staff for staff in list_staff(db) if staff.admin and staff.active]
    if not administrators:
        raise Refusal("There is no administrator yet. Open the dashboard to create one.")
    if name is None and len(administrators) == 1:
        return administrators[0]
    if name is not None and (staff := staff_by_name(db, name)):
        return staff
    problem = "Name the account" if name is None else f"No account is named {name!r}"
    raise Refusal(f"{problem}. Administrators: {', '.join(each.name for each in administrators)}")
