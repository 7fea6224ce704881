"""Calls for staff, which every open page asks for each second."""

import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, flash, render_template, request
from flask_babel import gettext as _
from flask_wtf.csrf import generate_csrf
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_core.live import TableStatus
from shiritori_core.records.alerts import Alert, open_alerts, save_alert
from shiritori_core.records.residents import get_resident
from shiritori_dashboard.access import current_staff, public, put_off_lock, signed_in
from shiritori_dashboard.audit import audit
from shiritori_dashboard.context import db, table, today
from shiritori_dashboard.language import N_
from shiritori_dashboard.table_client import TableDown
from shiritori_dashboard.views.sign_in import go_back

blueprint = Blueprint("alerts", __name__)

REASONS = {
    "toilet": N_("トイレに行きたいそうです"),
    "pain": N_("痛みがあるそうです"),
    "unwell": N_("具合がよくないそうです"),
    "home": N_("帰りたいそうです"),
    "help": N_("職員を呼んでいます"),
    "no_answer": N_("お返事がありません。様子を見てください"),
}


@blueprint.get("/live")
@public
def live() -> dict[str, Any]:
    """The parts of a page that change. A locked page learns only that someone calls."""
    if "touched" in request.args:
        put_off_lock()
    status = table().status(listening=True)
    alerts = _open_alerts(status)
    if not signed_in():
        parts = {"alerts": render_template("live/locked_alerts.html", calling=bool(alerts))}
    else:
        calls = [(alert, _caller(alert, status), REASONS[alert.reason]) for alert in alerts]
        parts = {
            "alerts": render_template("live/alerts.html", calls=calls, today=today()),
            "table": render_template("live/table.html", status=status),
        }
    token = generate_csrf() if signed_in() else None
    return {"locked": not signed_in(), "calls": len(alerts), "parts": parts, "token": token}


@blueprint.post("/alerts/<alert_id>/answer")
def answer(alert_id: str) -> Response:
    status = table().status()
    alert = next((each for each in _open_alerts(status) if each.id == alert_id), None)
    if alert is None:
        flash(_("この呼び出しは、すでに対応済みです。"))
        return go_back(request.form.get("next"))
    if not (status and alert in status.alerts and _answer_at_table(alert)):
        answered = {"answered_at": datetime.now(UTC), "answered_by": current_staff().name}
        save_alert(db(), alert.model_copy(update=answered))
    audit("changed", N_("呼び出しへの対応"), alert.resident_id)
    flash(_("対応を記録しました。"))
    return go_back(request.form.get("next"))


def _answer_at_table(alert: Alert) -> bool:
    try:
        table().answer_alert(alert.id, current_staff().name)
    except (TableDown, Refusal):
        return False
    return True


def _open_alerts(status: TableStatus | None) -> list[Alert]:
    """The table's word stands while it runs, since it may know what no disk has taken."""
    if status:
        return status.alerts
    with suppress(sqlite3.Error, Refusal):
        return open_alerts(db())
    return []


def _caller(alert: Alert, status: TableStatus | None) -> str | None:
    """Who called, or None for a guest or a group."""
    if alert.resident_id is None:
        return None
    with suppress(sqlite3.Error, Refusal):
        if resident := get_resident(db(), alert.resident_id):
            return str(_("%(name)sさん", name=resident.name))
    session = status.session if status else None
    names = dict(zip(session.resident_ids, session.names, strict=False)) if session else {}
    return names.get(alert.resident_id)
