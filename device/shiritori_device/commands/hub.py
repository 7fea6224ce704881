"""`shiritori join` and `shiritori sync`."""

from contextlib import closing

import click

from shiritori_core.errors import Refusal
from shiritori_core.protocol.membership import Membership, membership
from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings, load_settings


@click.command()
@click.argument("invitation", nargs=-1, required=True)
def join(invitation: tuple[str, ...]) -> None:
    """Make this home a table of the hub that gave the invitation. Its records go along."""
    from shiritori_device.sync import joining

    settings = load_settings()
    member = joining.join(settings, "".join(invitation))
    try:
        click.echo(f"Joined the hub as {_catch_up(settings, member).name}.")
    except Refusal as refusal:
        click.echo(f"Joined the hub. `shiritori sync` will finish the exchange. {refusal}")


@click.command()
def sync() -> None:
    """Exchange what is waiting with the hub, both ways."""
    settings = load_settings()
    if (member := membership(settings)) is None:
        raise Refusal("This table has no hub. Join one with `shiritori join INVITATION`.")
    _catch_up(settings, member)
    click.echo("The hub has all of this table's records, and this table is up to date.")


def _catch_up(settings: Settings, member: Membership) -> Membership:
    from shiritori_device.sync.courier import Courier

    with closing(open_database(settings.database)) as db, Courier(settings, member) as courier:
        courier.catch_up(db)
        return courier.member
