"""`shiritori-dashboard export`."""

from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from shiritori_core.errors import Refusal
from shiritori_core.records.residents import resident_by_roster_id
from shiritori_core.settings import load_settings
from shiritori_dashboard.accounts.access_log import log_command
from shiritori_dashboard.commands.records import real_records
from shiritori_dashboard.sessions.exports import Format, write_export
from shiritori_dashboard.sessions.measures.visits import Selection
from shiritori_dashboard.web.language import N_

FORMATS: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx"}
DAY = click.DateTime(["%Y-%m-%d", "%Y/%m/%d"])


@click.command()
@click.option("--out", required=True, type=Path, metavar="FILE", help="A .csv or .xlsx file.")
@click.option("--resident", metavar="ID", help="Only the resident with this roster ID.")
@click.option("--from", "first", type=DAY, metavar="DATE", help="The first day, as 2026-04-01.")
@click.option("--to", "last", type=DAY, metavar="DATE", help="The last day.")
def export(out: Path, resident: str | None, first: datetime | None, last: datetime | None) -> None:
    """Write the session records as a spreadsheet."""
    if (file_format := FORMATS.get(out.suffix.lower())) is None:
        raise Refusal(f"{out} must end in .csv or .xlsx.")
    if first and last and first > last:
        raise Refusal("--from is later than --to.")
    settings = load_settings()
    with real_records(settings) as db:
        selection = Selection(
            resident_id=None if resident is None else resident_by_roster_id(db, resident).id,
            first_day=first.date() if first else None,
            last_day=last.date() if last else None,
        )
        try:
            # A failure leaves an earlier file of that name as it was.
            with TemporaryDirectory(dir=out.parent) as folder:
                draft = Path(folder) / out.name
                with draft.open("wb") as file:
                    write_export(db, selection, settings.time_zone, file, file_format)
                # What can't be logged doesn't leave.
                log_command(db, "exported", N_("しりとりの記録"), selection.resident_id)
                draft.replace(out)
        except OSError as error:
            raise Refusal(f"Cannot write {out}: {error.strerror}.") from None
    click.echo(f"Wrote {out}.")
