"""What staff are told, and what they do about it."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time
from typing import NamedTuple, cast

from flask import Blueprint, abort, flash, request
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.records.alerts import AWAITS_REVIEW, Alert, alerts_where
from shiritori_core.records.database import timestamp
from shiritori_core.records.residents import get_resident, refused_ids
from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.sign_in_views import go_back
from shiritori_dashboard.live.tables import LiveTables, live_tables
from shiritori_dashboard.live.watch import UNREADABLE, watch
from shiritori_dashboard.sessions.measures.alerts import Review, review_alert
from shiritori_dashboard.sessions.measures.visits import session_visits
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.backlog import backlog
from shiritori_dashboard.web.context import db, namesake_mark, settings, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen, saving

blueprint = Blueprint("alerts", __name__)

NOT_SAVING = {"disk_full", "database_locked", "records"}


class Told(NamedTuple):
    """An alert as a page lists it."""

    alert: Alert
    who: str | None  # None for a guest or a group
    stored: Alert | None
    has_page: bool
    unassigned: bool  # it was said in a group, and staff haven't said by whom


def stored_alert(alert_id: str) -> Alert | None:
    with suppress(*UNREADABLE):
        return next(iter(alerts_where(db(), "id = ?", alert_id)), None)
    return None


def banner_alerts(tables: LiveTables) -> list[Alert]:
    """The open calls, and then what is shown without ringing."""
    waiting = [stored_alert(each.id) or each for each in watch().ledger.alerts() if each.is_waiting]
    waiting.sort(key=lambda alert: (alert.urgency != "call", alert.raised_at))
    return with_words(waiting, tables)


def todays_alerts(tables: LiveTables) -> list[Alert]:
    """Newest first, with all that awaits review. Of a refuser, calls and what a table holds."""
    midnight = timestamp(datetime.combine(today(), time(), settings().time_zone))
    found = heard = _heard(tables)
    with suppress(*UNREADABLE):
        refusers = refused_ids(db())
        lately = f"""id in (select id from alerts where {AWAITS_REVIEW} union select id from alerts
            where raised_at >= date(?1, '-7 days') and coalesce(answered_at, raised_at) >= ?1)"""
        stored = {
            alert.id: alert
            for alert in alerts_where(db(), lately, midnight)
            if alert.resident_id not in refusers or alert.urgency == "call"
        }
        not_saving = {
            each.record.id
            for each in tables
            if each.status and NOT_SAVING.intersection(each.status.troubles)
        }
        # Otherwise what the records lack has been deleted from them.
        found = stored | {
            key: stored_alert(key) or alert
            for key, alert in heard.items()
            if alert.resident_id in refusers or alert.device_id in not_saving
        }
    return with_words(sorted(found.values(), key=lambda each: each.raised_at, reverse=True), tables)


def with_words(alerts: Iterable[Alert], tables: LiveTables) -> list[Alert]:
    """Adds the words that may not be stored, for as long as the table holds them."""
    heard = _heard(tables)
    return [
        alert.model_copy(update={"said": alert.said or heard.get(alert.id, alert).said})
        for alert in alerts
    ]


def _heard(tables: LiveTables) -> dict[str, Alert]:
    return {one.id: one for each in tables if each.status for one in each.status.recent_alerts}


def told(listed: list[Alert], tables: LiveTables) -> list[Told]:
    rows = []
    for alert in listed:
        stored, visits = stored_alert(alert.id), []
        with suppress(*UNREADABLE):
            visits = session_visits(db(), alert.session_id) if alert.session_id else []
        in_group = any(visit.session.kind != "solo" and visit.resident_id for visit in visits)
        is_a_voice = alert.reason != "no_answer" and alert.source not in ("table", "button")
        unassigned = in_group and not alert.resident_id and is_a_voice
        rows.append(Told(alert, caller(alert, tables), stored, bool(visits), unassigned))
    return rows


@blueprint.app_template_global()
def session_told(listed: list[Alert]) -> list[Told]:
    tables = live_tables() if listed else LiveTables()
    return told(with_words(listed, tables), tables)


@blueprint.app_template_global()
def reasons_to_choose(alert: Alert) -> list[str]:
    """Those that staff may confirm in place of the table's."""
    if alert.urgency != "call":
        return [alert.reason]
    return [each for each in wording.REASON_NAMES if each not in ("no_answer", "table_silent")]


@blueprint.post("/alerts/<alert_id>/answer")
def answer(alert_id: str) -> Response:
    alert = next((each for each in banner_alerts(live_tables()) if each.id == alert_id), None)
    if alert and _answer(alert):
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
        alert = stored_alert(alert_id) or abort(404)
        reason = request.form.get("reason", alert.reason) if chosen == "confirmed" else alert.reason
        if reason not in (alert.reason, *reasons_to_choose(alert)):
            abort(400)
        is_change = (chosen, reason) != (alert.review, alert.reason)
        if is_change and changed_since_seen("review", alert.review):
            return _refused()
        review_alert(db(), alert_id, cast(Review, chosen), reason)
    if chosen == "mistaken" and alert.is_waiting:
        _answer(alert)
    return _changed(messages[chosen], alert.resident_id)


@blueprint.post("/alerts/<alert_id>/speaker")
def assign(alert_id: str) -> Response:
    who, tables = request.form["resident"] or None, live_tables()
    with saving():
        alert = stored_alert(alert_id) or abort(404)
        visits = session_visits(db(), alert.session_id or "")
        group = [visit.resident_id for visit in visits if visit.session.kind != "solo"]
        stale = who != alert.resident_id and changed_since_seen("resident", alert.resident_id)
        if stale or not group or who not in (None, *group):
            return _refused()
        # The words are stored only if that resident has consented.
        query = """update alerts set resident_id = ?1, said = iif(
            (select consent from residents where id = ?1) = 'given', ?2, '') where id = ?3"""
        db().execute(query, [who, with_words([alert], tables)[0].said, alert_id])
    return _changed(_("どなたのお話かを保存しました。"), alert.resident_id, who)


def _answer(alert: Alert) -> bool:
    """False if somebody already has."""
    is_first = watch().answer(alert, current_staff().name)
    backlog().add(watch().save)
    return is_first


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
    with suppress(*UNREADABLE):
        if resident := get_resident(db(), alert.resident_id):
            return str(_("%(name)sさん", name=resident.name)) + namesake_mark(resident.id)
    where = tables.find(alert.device_id)
    session = where.status.session if where and where.status else None
    names = dict(zip(session.resident_ids, session.names, strict=False)) if session else {}
    return names.get(alert.resident_id)
