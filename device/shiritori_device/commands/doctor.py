"""`shiritori doctor`"""

import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

import click

from shiritori_core.health import CHECKS_SECONDS, Check
from shiritori_core.protocol.live import live_token
from shiritori_core.settings import Settings, load_settings
from shiritori_device.checks import run_checks
from shiritori_device.survey.report import report

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}
# Where the pages send staff to the installer, who is the one reading this.
INSTALLERS_FIXES = {
    "models.missing": "Run `shiritori setup`, or the installer again.",
    "models.broken": "Delete that folder, then run `shiritori setup` or the installer.",
    "speed.use_light": "Set SHIRITORI_HEARING_PROFILE=light.",
    "speed.use_standard": "Set SHIRITORI_HEARING_PROFILE=standard.",
    "contact.failed": "Read the table's log. It needs a Pi, python3-lgpio and the group gpio.",
}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each check.")
@click.option(
    "--report",
    "as_report",
    is_flag=True,
    help="Also measure the board and the room, and print it all as JSON with no personal data.",
)
def doctor(as_json: bool, as_report: bool) -> None:
    """Check the microphone, speaker, models, speed, clock, disk, records and backup.

    Exits with status 1 if any check fails. A warning alone doesn't, and nor does a report.
    """
    settings = load_settings()
    checks = _ask_the_table(settings) or run_checks(settings)
    if as_report:
        click.echo("Measuring, which takes a minute or two.", err=True)
        click.echo(json.dumps(report(settings, checks), indent=2))
        return
    for check in checks:
        fix = INSTALLERS_FIXES.get(f"{check.id}.{check.finding}") or check.fix("en")
        if as_json:
            words = {"message": check.message("en"), "fix": fix or None}
            click.echo(json.dumps(check.model_dump() | words, ensure_ascii=False))
            continue
        status = click.style(f"{check.status:4}", fg=COLOURS[check.status], bold=True)
        click.echo(f"{status}  {check.title('en'):13}  {check.message('en')}")
        if fix:
            click.echo(f"{'':21}{fix}")
    if failed := [check.id for check in checks if check.status == "fail"]:
        raise click.ClickException(f"These checks failed: {', '.join(failed)}.")


def _ask_the_table(settings: Settings) -> list[Check]:
    """A running table has the models loaded already, and knows whether a game is on."""
    connection = HTTPConnection("127.0.0.1", settings.table_port, timeout=CHECKS_SECONDS)
    try:
        with closing(connection):
            headers = {"Authorization": f"Bearer {live_token(settings)}"}
            connection.request("GET", "/api/checks", headers=headers)
            response = connection.getresponse()
            checks = json.load(response) if response.status == HTTPStatus.OK else []
        return [Check.model_validate(check) for check in checks]
    except (OSError, HTTPException, ValueError):
        return []
