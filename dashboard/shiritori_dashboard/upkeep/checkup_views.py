"""The checks of `shiritori doctor`, as each running table makes them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from flask import Blueprint, render_template, request
from pydantic import TypeAdapter, ValidationError

from shiritori_core.errors import Refusal
from shiritori_core.findings import FINDINGS
from shiritori_core.health import CHECKS_SECONDS, Check, record_checks
from shiritori_dashboard.live.client import TableClient, TableDown
from shiritori_dashboard.live.tables import OWN, client_of, live_tables
from shiritori_dashboard.live.watch import watch
from shiritori_dashboard.web.context import settings

blueprint = Blueprint("checkup", __name__, url_prefix="/settings/checkup")


@blueprint.route("", methods=["GET", "POST"])
def index() -> str:
    """Only a POST makes a table listen and chime: the one that it names, or all."""
    tables = live_tables()
    asked = [
        each.key
        for each in tables
        if request.method == "POST" and request.form.get("table", each.key) == each.key
    ]
    with ThreadPoolExecutor(len(asked) or 1) as pool:
        results = dict(zip(asked, pool.map(_checks_of, list(map(client_of, asked))), strict=True))
    if tables.is_lone:
        return render_template(
            "upkeep/checkup.html",
            checks=results.get(OWN) or record_checks(settings(), datetime.now(UTC)),
            complete=bool(results.get(OWN)),
            table_down=bool(results) and not results[OWN],
        )
    checks = record_checks(settings(), datetime.now(UTC))
    if own := results.get(OWN):  # Its clock, disk and records are the hub's.
        results[OWN] = [each for each in own if each.id not in {check.id for check in checks}]
    return render_template(
        "upkeep/checkup_tables.html",
        checks=checks,
        tables=tables,
        results=results,
        waiting={
            each.key: heard.waiting for each in tables if (heard := watch().heard(each.record.id))
        },
    )


def _checks_of(client: TableClient) -> list[Check] | None:
    """A table of a later release may find what this one has no words for."""
    try:
        reply = client.request("GET", "/api/checks", seconds=CHECKS_SECONDS)
        checks = TypeAdapter(list[Check]).validate_python(reply)
    except (TableDown, Refusal, ValidationError):
        return None
    return [check for check in checks if f"{check.id}.{check.finding}" in FINDINGS]
