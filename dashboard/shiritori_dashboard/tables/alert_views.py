"""Calls for staff, which every open page asks for each second."""

import sqlite3
from contextlib import suppress
from typing import Any

from flask import Blueprint, flash, render_template, request
from flask_babel import gettext as _
from flask_wtf.csrf import generate_csrf
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_core.live import TableStatus
from shiritori_core.records.alerts import Alert
from shiritori_core.records.residents import get_resident
from shiritori_dashboard.accounts.access import current_staff, public, put_off_lock, signed_in
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.sign_in_views import go_back
from shiritori_dashboard.tables.calls import answer_call, open_calls
from shiritori_dashboard.web.context import db, namesake_mark, table, today
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("alerts", __name__)

REASONS = {
    "toilet": N_("トイレに行きたいそうです"),
    "pain": N_("痛みがあるそうです"),
    "unwell": N_("具合がよくないそうです"),
    "home": N_("帰りたいそうです"),
    "help": N_("職員を呼んでいます"),
    "no_answer": N_("お返事がありません。様子を見てください"),
    "despair": N_("生きるのがつらい、というお話がありました"),
    "sadness": N_("さみしさや気落ちのお話がありました"),
    "need_meal": N_("食事のことを気にしています"),
    "need_drink": N_("飲み物がほしいそうです"),
    "need_medicine": N_("薬のことを気にしています"),
    "need_family": N_("ご家族のことを気にしています"),
    "need_other": N_("気にかかることがあるそうです"),
}


@blueprint.get("/live")
@public
def live() -> dict[str, Any]:
    """The parts of a page that change. A locked page learns only that someone calls."""
    if "touched" in request.args:
        put_off_lock()
    status = table().status(listening=True)
    alerts = open_calls(status)
    if not signed_in():
        parts = {"alerts": render_template("tables/_locked_alerts.html", calling=bool(alerts))}
    else:
        calls = [(alert, _caller(alert, status), REASONS[alert.reason]) for alert in alerts]
        parts = {
            "alerts": render_template("tables/_alerts.html", calls=calls, today=today()),
            "table": render_template("tables/_table.html", status=status),
        }
    return {
        "locked": not signed_in(),
        "staff": current_staff().id if signed_in() else None,
        "calls": len(alerts),
        "parts": parts,
        "token": generate_csrf() if signed_in() else None,
    }


@blueprint.post("/alerts/<alert_id>/answer")
def answer(alert_id: str) -> Response:
    status = table().status()
    if alert := next((each for each in open_calls(status) if each.id == alert_id), None):
        answer_call(alert, status, current_staff().name)
        audit("changed", N_("呼び出しへの対応"), alert.resident_id)
        flash(_("対応を記録しました。"))
    else:
        flash(_("この呼び出しは、すでに対応済みです。"))
    return go_back(request.form.get("next"))


def _caller(alert: Alert, status: TableStatus | None) -> str | None:
    """Who called, or None for a guest or a group."""
    if alert.resident_id is None:
        return None
    with suppress(sqlite3.Error, Refusal):
        if resident := get_resident(db(), alert.resident_id):
            return str(_("%(name)sさん", name=resident.name)) + namesake_mark(resident.id)
    session = status.session if status else None
    names = dict(zip(session.resident_ids, session.names, strict=False)) if session else {}
    return names.get(alert.resident_id)
