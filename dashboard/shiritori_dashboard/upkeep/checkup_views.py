"""The checks of `shiritori doctor`, as the running table makes them."""

from datetime import UTC, datetime

from flask import Blueprint, render_template, request

from shiritori_core.errors import Refusal
from shiritori_core.health import CHECKS_SECONDS, Check, record_checks
from shiritori_dashboard.tables.client import TableDown
from shiritori_dashboard.web.context import settings, table

blueprint = Blueprint("checkup", __name__, url_prefix="/settings/checkup")


@blueprint.route("", methods=["GET", "POST"])
def index() -> str:
    """Only a POST makes the table listen and chime."""
    checks, table_down = None, False
    if request.method == "POST":
        try:
            reply = table().request("GET", "/api/checks", seconds=CHECKS_SECONDS)
            checks = [Check.model_validate(check) for check in reply]
        except (TableDown, Refusal):
            table_down = True
    return render_template(
        "upkeep/checkup.html",
        checks=checks or record_checks(settings(), datetime.now(UTC)),
        complete=bool(checks),
        table_down=table_down,
    )
