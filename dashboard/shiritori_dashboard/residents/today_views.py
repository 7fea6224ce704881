"""Today: what the table is doing, and whom to look in on."""

import sqlite3
from collections import defaultdict
from contextlib import suppress

from flask import Blueprint, render_template

from shiritori_core.errors import Refusal
from shiritori_core.health import standing_warnings
from shiritori_core.records.tables import get_table
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live.floor import table_units
from shiritori_dashboard.sessions.measures.overview import Overview, overview
from shiritori_dashboard.sessions.measures.visits import Visit
from shiritori_dashboard.web.backlog import backlog, flush
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.units import choose_unit

blueprint = Blueprint("today", __name__)


@blueprint.get("/")
def show() -> str:
    audit("viewed", N_("「今日」のページ"))
    flush()  # Whether that could be written tells whether anything can.
    page = {"day": today()}
    # The table and its calls are shown even when the records can't be read.
    with suppress(sqlite3.Error, Refusal):
        summary = overview(db(), today())
        units = _units(summary)
        unit = choose_unit(units)
        summary = _for_today(summary, unit)
        return render_template(
            "residents/today.html",
            **page,
            warnings=standing_warnings(settings(), db()),
            cannot_save=backlog().trouble is not None,
            units=units,
            unit=unit,
            summary=summary,
            sessions=_by_session(summary.played),
        )
    return render_template(
        "residents/today.html", **page, warnings=standing_warnings(settings(), None)
    )


def _units(summary: Overview) -> list[str]:
    lived_in = {one.unit for one in summary.residents.values() if not one.archived}
    return sorted((lived_in | table_units()) - {""})


def _for_today(summary: Overview, unit: str) -> Overview:
    """Narrowed to a unit, if any, and inviting only those who come today."""
    ours = {key for key, one in summary.residents.items() if unit in ("", one.unit)}
    with_ours = {visit.session.id for visit in summary.played if visit.resident_id in ours}
    with_names = {visit.session.id for visit in summary.played if visit.resident_id}
    # Guests belong to no unit, so what they played alone goes by the table's.
    at_others = {
        visit.session.id
        for visit in summary.played
        if unit and get_table(db(), visit.session.device_id).unit not in ("", unit)
    }
    elsewhere = (with_names | at_others) - with_ours
    played = [visit for visit in summary.played if visit.session.id not in elsewhere]
    return summary._replace(
        played=played,
        away=[
            one
            for one in summary.away
            if one.resident.id in ours and one.resident.comes_on(today())
        ],
        worth_a_look=[one for one in summary.worth_a_look if one.resident.id in ours],
    )


def _by_session(visits: list[Visit]) -> list[list[Visit]]:
    sessions = defaultdict(list)
    for visit in visits:
        sessions[visit.session.id].append(visit)
    return list(sessions.values())
