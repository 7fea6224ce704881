"""`shiritori-dashboard demo`."""

from datetime import datetime

import click

from shiritori_core.settings import load_settings
from shiritori_dashboard.commands.records import real_records


@click.command()
@click.option("--residents", type=click.IntRange(1, 1000), default=12, show_default=True)
@click.option("--days", type=click.IntRange(1, 3660), default=120, show_default=True)
def demo(residents: int, days: int) -> None:
    """Fill an empty home with invented residents and sessions."""
    from shiritori_dashboard.demo.home import fill_home

    settings = load_settings()
    with real_records(settings) as db:
        sessions = fill_home(db, residents, days, datetime.now(settings.time_zone))
    click.echo(f"Invented {residents} residents and {sessions} sessions in {settings.home}.")
