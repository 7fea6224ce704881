"""Today: what the table is doing, and whom to look in on."""

import sqlite3
from collections import defaultdict
from contextlib import suppress

from flask import Blueprint, render_template

from shiritori_core.errors import Refusal
from shiritori_core.health import standing_warnings
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.sessions.measures.overview import overview
from shiritori_dashboard.sessions.measures.visits import Visit
from shiritori_dashboard.web.backlog import backlog, flush
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("today", __name__)


@blueprint.get("/")
def show() -> str:
    audit("viewed", N_("「今日」のページ"))
    flush()  # Whether that could be written tells whether anything can.
    page = {"day": today()}
    # The table and its calls are shown even when the records can't be read.
    with suppress(sqlite3.Error, Refusal):
        summary = overview(db(), today())
        return render_template(
            "residents/today.html",
            **page,
            warnings=standing_warnings(settings(), db()),
            cannot_save=backlog().trouble is not None,
            summary=summary,
            sessions=_by_session(summary.played),
        )
    return render_template(
        "residents/today.html", **page, warnings=standing_warnings(settings(), None)
    )


def _by_session(visits: list[Visit]) -> list[list[Visit]]:
    sessions = defaultdict(list)
    for visit in visits:
        sessions[visit.session.id].append(visit)
    return list(sessions.values())
