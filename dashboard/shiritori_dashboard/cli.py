"""The `shiritori-dashboard` command."""

import click

from shiritori_core.errors import RefusingGroup
from shiritori_dashboard.commands.backup import backup, restore
from shiritori_dashboard.commands.demo import demo
from shiritori_dashboard.commands.export import export
from shiritori_dashboard.commands.import_roster import import_roster
from shiritori_dashboard.commands.invite import invite
from shiritori_dashboard.commands.reset_password import reset_password
from shiritori_dashboard.commands.serve import serve

COMMANDS = [serve, invite, demo, import_roster, export, backup, restore, reset_password]


@click.group(cls=RefusingGroup, commands=COMMANDS)
@click.version_option(package_name="shiritori")
def main() -> None:
    """The caregivers' dashboard and its records."""
