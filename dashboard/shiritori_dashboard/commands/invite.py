"""`shiritori-dashboard invite`."""

from contextlib import closing
from ipaddress import IPv4Address

import click

from shiritori_core.records.database import open_database
from shiritori_core.settings import load_settings


@click.command()
@click.argument("name")
@click.option("--unit", default="", help="The unit in which the table stands.")
@click.option("--address", type=IPv4Address, help="The hub's, if it has several.")
def invite(name: str, unit: str, address: IPv4Address | None) -> None:
    """Print an invitation for a table of that name. It works once, within a day."""
    from shiritori_dashboard.hub import invitations

    settings, host = load_settings(), str(address) if address else None
    with closing(open_database(settings.database)) as db:
        click.echo(invitations.invite(settings, db, name, unit, previewed=False, host=host))
