"""`shiritori join` and `shiritori sync`."""

from contextlib import closing

import click

from shiritori_core.errors import Refusal
from shiritori_core.protocol.membership import Membership, membership
from shiritori_core.protocol.messages import Receipt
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
        receipt, declined = _catch_up(settings, member)
    except Refusal as refusal:
        click.echo(f"Joined the hub. `shiritori sync` will finish the exchange. {refusal}")
        return
    click.echo(f"Joined the hub as {receipt.name}.")
    if receipt.arrivals:
        click.echo(
            f"{receipt.arrivals} of its residents may be on the hub's roster already."
            " Settle them in 設定 → テーブル一覧."
        )
    if declined:
        click.echo(declined, err=True)


@click.command()
def sync() -> None:
    """Exchange what is waiting with the hub, both ways."""
    settings = load_settings()
    if (member := membership(settings)) is None:
        raise Refusal("This table has no hub. Join one with `shiritori join INVITATION`.")
    receipt, declined = _catch_up(settings, member)
    if declined:
        raise Refusal(declined)
    if receipt.standing == "unapproved":
        click.echo(
            "The hub has all of this table's records. It was restored from a backup, and sends"
            " nothing until its administrator approves this table in 復元後の確認."
        )
    else:
        click.echo("The hub has all of this table's records, and this table is up to date.")


def _catch_up(settings: Settings, member: Membership) -> tuple[Receipt, str]:
    """The last receipt, and what to say of anything that the hub couldn't take."""
    from shiritori_device.sync import outbox
    from shiritori_device.sync.client import HubClient

    with closing(open_database(settings.database)) as db, HubClient(settings, member) as client:
        client.catch_up(db)
        query = f"select name from themes where id in ({outbox.DECLINED_THEMES})"
        themes = ", ".join(name for (name,) in db.execute(query))
        others = outbox.count_declined(db, "kind != 'theme'")
    told = ""
    if themes:
        told += f"The hub has no room for these themes until one is deleted there: {themes}. "
    if others:
        told += f"The hub couldn't read {others} records. "
    return client.receipt, told and f"{told}They stay on this table."
