"""What staff are told, and what they do about it."""

import sqlite3
from contextlib import suppress
from typing import NamedTuple, cast

from flask import Blueprint, abort, flash, request
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_core.records.alerts import Alert
from shiritori_core.records.residents import get_resident
from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.sign_in_views import go_back
from shiritori_dashboard.live import calls
from shiritori_dashboard.live.tables import LiveTables, live_tables
from shiritori_dashboard.live.watch import watch
from shiritori_dashboard.sessions.measures.alerts import Review, review_alert
from shiritori_dashboard.sessions.measures.visits import session_visits
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.backlog import backlog
from shiritori_dashboard.web.context import db, namesake_mark
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen, saving

blueprint = Blueprint("alerts", __name__)


class Told(NamedTuple):
    """An alert as a page lists it."""

    alert: Alert
    who: str | None  # None for a guest or a group
    stored: Alert | None
    has_page: bool
    unassigned: bool  # it was said in a group, and staff haven't said by whom


def told(listed: list[Alert], tables: LiveTables) -> list[Told]:
    rows = []
    for alert in listed:
        stored, visits = calls.stored_alert(alert.id), []
        with suppress(sqlite3.Error, Refusal):
            visits = session_visits(db(), alert.session_id) if alert.session_id else []
        in_group = any(visit.session.kind != "solo" and visit.resident_id for visit in visits)
        is_a_voice = alert.reason != "no_answer" and alert.source not in ("table", "button")
        unassigned = in_group and not alert.resident_id and is_a_voice
        rows.append(Told(alert, caller(alert, tables), stored, bool(visits), unassigned))
    return rows


@blueprint.app_template_global()
def session_told(listed: list[Alert]) -> list[Told]:
    tables = live_tables() if listed else LiveTables()
    return told(calls.with_words(listed, tables), tables)


@blueprint.app_template_global()
def reasons_to_choose(alert: Alert) -> list[str]:
    """Those that staff may confirm in place of the table's."""
    if alert.urgency != "call":
        return [alert.reason]
    return [each for each in wording.REASON_NAMES if each not in ("no_answer", "table_silent")]


@blueprint.post("/alerts/<alert_id>/answer")
def answer(alert_id: str) -> Response:
    if alert := _answer(alert_id):
        audit("changed", N_("呼び出しへの対応"), alert.resident_id)
        flash(_("対応を記録しました。"))
    else:
        flash(_("この呼び出しは、すでに対応済みです。"))
    return go_back(request.form.get("next"))


@blueprint.post("/alerts/<alert_id>/review")
def review(alert_id: str) -> Response:
    messages = {
        "confirmed": _("確認済みにしました。"),
        "mistaken": _("聞き違いにしました。介護記録の文にも、書き出しにも入りません。"),
        None: _("未確認に戻しました。"),
    }
    chosen = request.form["review"] or None
    if chosen not in messages:
        abort(400)
    live_tables()
    with saving():
        alert = calls.stored_alert(alert_id) or abort(404)
        reason = request.form.get("reason", alert.reason) if chosen == "confirmed" else alert.reason
        if reason not in (alert.reason, *reasons_to_choose(alert)):
            abort(400)
        is_change = (chosen, reason) != (alert.review, alert.reason)
        if is_change and changed_since_seen("review", alert.review):
            return _refused()
        review_alert(db(), alert_id, cast(Review, chosen), reason)
    if chosen == "mistaken" and alert.is_waiting:
        watch().answer(alert, current_staff().name)
        backlog().add(watch().save)
    return _changed(messages[chosen], alert.resident_id)


@blueprint.post("/alerts/<alert_id>/speaker")
def assign(alert_id: str) -> Response:
    who, tables = request.form["resident"] or None, live_tables()
    with saving():
        alert = calls.stored_alert(alert_id) or abort(404)
        visits = session_visits(db(), alert.session_id or "")
        group = [visit.resident_id for visit in visits if visit.session.kind != "solo"]
        stale = who != alert.resident_id and changed_since_seen("resident", alert.resident_id)
        if stale or not group or who not in (None, *group):
            return _refused()
        # The words are stored only if that resident has consented.
        query = """update alerts set resident_id = ?1, said = iif(
            (select consent from residents where id = ?1) = 'given', ?2, '') where id = ?3"""
        db().execute(query, [who, calls.with_words([alert], tables)[0].said, alert_id])
    return _changed(_("どなたのお話かを保存しました。"), alert.resident_id, who)


def _answer(alert_id: str) -> Alert | None:
    """None if somebody already has."""
    alert = next((each for each in calls.banner_alerts(live_tables()) if each.id == alert_id), None)
    if alert and watch().answer(alert, current_staff().name):
        backlog().add(watch().save)
        return alert
    return None


def _changed(message: str, *resident_ids: str | None) -> Response:
    for resident_id in set(filter(None, resident_ids)) or [None]:
        audit("changed", N_("呼び出しとお話"), resident_id)
    flash(message)
    return go_back(request.form.get("next"))


def _refused() -> Response:
    flash(changed_meanwhile(), "error")
    return go_back(request.form.get("next"))


def caller(alert: Alert, tables: LiveTables) -> str | None:
    """Who called, or None for a guest or a group."""
    if alert.resident_id is None:
        return None
    with suppress(sqlite3.Error, Refusal):
        if resident := get_resident(db(), alert.resident_id):
            return str(_("%(name)sさん", name=resident.name)) + namesake_mark(resident.id)
    where = tables.find(alert.device_id)
    session = where.status.session if where and where.status else None
    names = dict(zip(session.resident_ids, session.names, strict=False)) if session else {}
    return names.get(alert.resident_id)
