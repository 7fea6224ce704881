"""`shiritori-dashboard import-roster`."""

import json
from collections import Counter
from contextlib import closing
from datetime import datetime
from pathlib import Path

import click
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import open_database, writing
from shiritori_core.records.residents import Resident
from shiritori_core.settings import load_settings
from shiritori_dashboard.accounts.access_log import log_command
from shiritori_dashboard.residents.roster.changes import Change, Missing, compare, plan, save
from shiritori_dashboard.residents.roster.entries import Roster, read_roster
from shiritori_dashboard.residents.roster.sheets import MAX_BYTES
from shiritori_dashboard.web.language import N_


@click.command()
@click.argument("file", type=Path)
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def import_roster(file: Path, dry_run: bool, as_json: bool) -> None:
    """Add or update residents from a CSV or Excel FILE."""
    settings = load_settings()
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from None
    roster = read_roster(data, datetime.now(settings.time_zone).date())
    with closing(open_database(settings.database)) as db:
        if dry_run:
            changes, missing = _planned(db, roster)
        else:
            with writing(db):
                changes, missing = _planned(db, roster)
                save(db, changes)
                if any(change.status != "unchanged" for change in changes):
                    log_command(db, "changed", N_("名簿"))
    for change in changes:
        line = _line(change.after)
        shown = (",".join(each) if isinstance(each, tuple) else each for each in line.values())
        for_people = "  ".join([f"{change.status:9}", *(value or "-" for value in shown)])
        click.echo(json.dumps(line, ensure_ascii=False) if as_json else for_people)
    if roster.skipped:
        rows = ", ".join(str(row.number) for row in roster.skipped)
        click.echo(f"Rows that name no resident were skipped: {rows}.", err=True)
    for leaver in roster.leavers:
        click.echo(f"Has left, and was not imported. {leaver.why}", err=True)
    if missing:
        names = ", ".join(each.resident.name for each in missing)
        click.echo(f"Residents who are missing from this roster, and stay: {names}.", err=True)
    for problem in roster.unread_days:
        click.echo(problem, err=True)
    if not as_json:
        if roster.unused_headings:
            click.echo(f"Columns not used: {', '.join(roster.unused_headings)}.")
        counts = Counter(change.status for change in changes)
        summary = ", ".join(f"{count} {status}" for status, count in counts.items())
        click.echo(f"{summary}. Nothing was saved." if dry_run else f"{summary}.")


def _planned(db: Database, roster: Roster) -> tuple[list[Change], list[Missing]]:
    matches, missing = compare(db, roster)
    if doubts := [each.doubt for each in matches if each.doubt]:
        more = f" Rows in doubt: {len(doubts)}." if doubts[1:] else ""
        raise Refusal(
            f"{doubts[0]}{more} Nothing was changed. "
            "Correct the file, or import it on the dashboard, which asks about each such row."
        )
    return plan(db, matches, {}), missing


def _line(resident: Resident) -> dict[str, str | tuple[str, ...] | None]:
    return {
        "id": resident.roster_id,
        "name": resident.name,
        "kana": resident.kana or None,
        "born": resident.born.isoformat() if resident.born else None,
        "unit": resident.unit or None,
        "days": resident.days or None,
    }
