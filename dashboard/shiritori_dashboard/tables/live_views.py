"""The parts of a page that change, which every open page asks for each second."""

from contextlib import suppress
from math import ceil
from typing import Any

from flask import Blueprint, render_template, request
from flask_wtf.csrf import generate_csrf

from shiritori_core.records.alerts import Alert
from shiritori_dashboard.accounts.access import current_staff, public, put_off_lock, signed_in
from shiritori_dashboard.calls.review_views import banner_alerts, caller, todays_alerts, told
from shiritori_dashboard.live.tables import LiveTable, LiveTables, live_tables, place_of
from shiritori_dashboard.live.watch import UNREADABLE, watch
from shiritori_dashboard.sessions.unrated import unrated_lessons
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.units import chosen_unit

blueprint = Blueprint("live", __name__)
blueprint.add_app_template_global(place_of)

# Today is redrawn less often the more tables it shows, so that what it costs a second is bounded.
TABLES_A_SECOND = 8
TOLD_SHOWN = 6  # unless all are asked for, or more than these await review


@blueprint.get("/live")
@public
def live() -> dict[str, Any]:
    """A locked page learns only that someone calls, and where."""
    if "touched" in request.args:
        put_off_lock()
    tables = live_tables(listening=True)
    ringing = watch().open_calls()
    if not signed_in():
        places = list(dict.fromkeys(place_of(alert.device_id) for alert in ringing))
        alerts = render_template("tables/_locked_alerts.html", places=places)
    else:
        banner = [(alert, caller(alert, tables)) for alert in banner_alerts(tables)]
        alerts = render_template("tables/_alerts.html", banner=banner, today=today())
    alerts += render_template("tables/_cut_off.html") if watch().is_cut_off else ""
    on_today = signed_in() and "told" in request.args
    return {
        "locked": not signed_in(),
        "staff": current_staff().id if signed_in() else None,
        "calls": len(ringing),
        "parts": {"alerts": alerts} | (_todays_parts(tables) if on_today else {}),
        "today_every": ceil(len(_shown(tables)) / TABLES_A_SECOND),
        "token": generate_csrf() if signed_in() else None,
    }


@blueprint.app_template_global()
def todays_parts() -> dict[str, str]:
    return {"unit": chosen_unit(), **_todays_parts(live_tables(), generate_csrf())}


def _todays_parts(tables: LiveTables, token: str | None = None) -> dict[str, str]:
    """Without a token they are for live.js, which adds it, and fills in each table's row."""
    alerts = _of_the_unit(todays_alerts(tables), tables)
    alerts.sort(key=lambda alert: not alert.awaits_review)
    most = max(TOLD_SHOWN, sum(alert.awaits_review for alert in alerts))
    rows = told(alerts if request.args.get("all") == "answered" else alerts[:most], tables)
    page = {"today": today(), "token": token}
    parts = {"told": render_template("tables/_told_today.html", rows=rows, alerts=alerts, **page)}
    with suppress(*UNREADABLE):
        unrated = unrated_lessons(db(), today(), chosen_unit())
        parts["unrated"] = render_template("groups/_to_rate.html", unrated=unrated)
    if tables.is_lone:
        card = {"table": tables[0], "no_hub": watch().lacks_its_hub}
        return parts | {"table": render_template("tables/_table.html", **card, **page)}
    cards = {
        f"table-{each.key}": render_template("tables/_table.html", table=each, named=True, **page)
        for each in _shown(tables)
    }
    parts["table"] = render_template("tables/_tables.html", rows=cards, tables=tables, **page)
    return parts | cards


def _shown(tables: LiveTables) -> list[LiveTable]:
    unit = chosen_unit()
    return [each for each in tables if each.serves(unit)]


def _of_the_unit(alerts: list[Alert], tables: LiveTables) -> list[Alert]:
    """What was said at the unit's tables, or by its residents at any."""
    unit, ours = chosen_unit(), set()
    if elsewhere := {each.record.id for each in tables if not each.serves(unit)}:
        try:
            ours = {
                key for (key,) in db().execute("select id from residents where unit = ?", [unit])
            }
        except UNREADABLE:
            return alerts
    return [each for each in alerts if each.device_id not in elsewhere or each.resident_id in ours]
