"""Today: what the table is doing, and whom to look in on."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flask import Blueprint, render_template, request

from shiritori_core.errors import Refusal
from shiritori_core.health import standing_warnings
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live.tables import table_units
from shiritori_dashboard.sessions.measures import overview
from shiritori_dashboard.web.backlog import backlog, flush
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.units import choose_unit

blueprint = Blueprint("today", __name__)

SHOWN = 6


@blueprint.get("/")
def show() -> str:
    audit("viewed", N_("「今日」のページ"))
    flush()  # Whether that could be written tells whether anything can.
    page = {"day": today()}
    # The table and its calls are shown even when the records can't be read.
    with suppress(sqlite3.Error, Refusal):
        lived_in = {
            unit for (unit,) in db().execute("select unit from residents where not archived")
        }
        units = sorted((lived_in | table_units()) - {""})
        unit = choose_unit(units)
        return render_template(
            "residents/today.html",
            **page,
            warnings=standing_warnings(settings(), db()),
            cannot_save=backlog().trouble is not None,
            units=units,
            unit=unit,
            readable=True,
            any_residents=bool(lived_in),
            worth_a_look=_listed("worth-a-look", overview.worth_a_look(db(), unit)),
            sessions=_listed("played", overview.played_on(db(), today(), unit)),
            away=_listed("away", overview.away(db(), today(), unit)),
        )
    return render_template(
        "residents/today.html", **page, warnings=standing_warnings(settings(), None)
    )


def _listed(name: str, rows: Iterator[object]) -> dict[str, object]:
    """The first few unless all are asked for, so that a large home's page is as quick to open."""
    shown = list(islice(rows, None if request.args.get("all") == name else SHOWN))
    return {"name": name, "rows": shown, "has_more": next(rows, None) is not None}
