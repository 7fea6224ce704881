"""The residents that a table brought along, set beside the roster before any is merged."""

from contextlib import suppress

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_core.records.tables import HomeTable
from shiritori_dashboard.accounts.access import admin_required, current_staff
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.hub.arrivals import pending, settle
from shiritori_dashboard.live.tables import home_tables
from shiritori_dashboard.live.watch import UNREADABLE
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem
from shiritori_dashboard.web.stale import changed_meanwhile, saving

blueprint = Blueprint("arrivals", __name__, url_prefix="/settings/tables/arrivals")

NEWCOMER = "new"


@blueprint.app_template_global()
def arrivals_to_settle() -> int:
    if current_staff().admin:
        with suppress(*UNREADABLE):
            return db().table("arrivals").count
    return 0


@blueprint.app_template_global()
def tables_with_declined() -> list[HomeTable]:
    return [each for each in home_tables() if each.declined and current_staff().admin]


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def preview() -> ResponseReturnValue:
    if request.method == "POST":
        try:
            if _settled():
                return redirect(url_for("tables.index"))
            flash(changed_meanwhile(), "error")
        except Problem as problem:
            flash(problem.translated(), "error")
    # Those that need thought come first.
    waiting = sorted(pending(db()), key=lambda one: (bool(one.match), not one.candidates))
    audit("viewed", N_("利用者の一覧"))
    return render_template(
        "tables/arrivals.html",
        arrivals=waiting,
        newcomer=NEWCOMER,
        covered={row["resident_id"] for row in db().table("borrowed_refusals").rows},
    )


def _settled() -> bool:
    """All or none. Whoever arrived after the page was drawn, or has no answer, goes on waiting."""
    answers = {
        name.removeprefix("is-"): answer
        for name, answer in request.form.items()
        if name.startswith("is-")
    }
    with saving():
        allowed = {
            one.resident.id: {NEWCOMER, *(each.id for each in one.candidates)}
            for one in pending(db())
        }
        if any(answer not in allowed.get(key, ()) for key, answer in answers.items()):
            return False
        kept = [answer for answer in answers.values() if answer != NEWCOMER]
        settle(db(), {key: None if each == NEWCOMER else each for key, each in answers.items()})
    for resident_id in kept:
        audit("changed", N_("重複した登録の統合"), resident_id)
    flash(
        _(
            "%(merged)d名を名簿の方とまとめ、%(added)d名を別の方として残しました。",
            merged=len(kept),
            added=len(answers) - len(kept),
        )
    )
    return True
