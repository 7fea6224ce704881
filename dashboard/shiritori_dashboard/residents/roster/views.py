"""Importing the roster, and recording consent for many residents at once."""

from collections import Counter

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from pydantic import TypeAdapter, ValidationError

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, list_residents, save_resident
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.forms import ConsentForm
from shiritori_dashboard.residents.roster.changes import apply, plan
from shiritori_dashboard.residents.roster.entries import Entry, read_roster
from shiritori_dashboard.residents.roster.sheets import MAX_BYTES, MAX_MB, MAX_ROWS
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem
from shiritori_dashboard.web.stale import changed_since_seen

blueprint = Blueprint("roster", __name__, url_prefix="/roster")

# The preview carries what was read in its form, so the file itself is never kept.
_ENTRIES = TypeAdapter(list[Entry])


@blueprint.errorhandler(Problem)
def refused(problem: Problem) -> tuple[str, int]:
    return index(_(problem.phrase, **problem.values)), 400


@blueprint.get("")
def index(problem: str = "") -> str:
    return render_template("roster/index.html", problem=problem, megabytes=MAX_MB, rows=MAX_ROWS)


@blueprint.post("")
def preview() -> str:
    roster = read_roster(request.files["file"].read(MAX_BYTES + 1), today())
    changes = plan(db(), roster.entries)
    audit("viewed", N_("名簿"))
    return render_template(
        "roster/preview.html",
        roster=roster,
        changes=changes,
        counts=Counter(change.status for change in changes),
        entries=_ENTRIES.dump_json(roster.entries).decode(),
    )


@blueprint.post("/import")
def confirm() -> ResponseReturnValue:
    try:
        entries = _ENTRIES.validate_json(request.form["entries"])
    except ValidationError:
        abort(400)
    ids = [entry.roster_id for entry in entries if entry.roster_id]
    if len(entries) > MAX_ROWS or len(ids) != len(set(ids)):
        abort(400)
    counts = Counter(change.status for change in apply(db(), entries))
    audit("changed", N_("名簿"))
    flash(
        _(
            "名簿を取り込みました（追加 %(added)d名、更新 %(updated)d名）。",
            added=counts["added"],
            updated=counts["updated"],
        )
    )
    return redirect(url_for(".consent" if counts["added"] else "residents.index"))


@blueprint.route("/consent", methods=["GET", "POST"])
def consent() -> ResponseReturnValue:
    form = ConsentForm(consent="given", consent_date=today())
    chosen = set(request.form.getlist("resident"))
    if form.is_submitted() and not chosen:
        flash(_("記録する方を選んでください。"), "error")
    elif form.validate_on_submit():
        with writing(db()):
            residents = [resident for resident in list_residents(db()) if resident.id in chosen]
            newer = [one for one in residents if changed_since_seen(one.id, _consent(one))]
            for resident in () if newer else residents:
                save_resident(db(), resident.model_copy(update=form.values()))
        if not newer:
            for resident in residents:
                audit("changed", N_("記録への同意"), resident.id)
            flash(_("%(count)d名について記録しました。", count=len(residents)))
            return redirect(url_for(".consent"))
        chosen -= {resident.id for resident in newer}
        flash(
            _(
                "未保存です。%(names)s さんの同意は先に変更されたため、選択を外しました。",
                names="、".join(resident.name for resident in newer),
            ),
            "error",
        )
    audit("viewed", N_("記録への同意"))
    residents = list_residents(db())
    return render_template(
        "roster/consent.html",
        form=form,
        residents=residents,
        chosen=chosen,
        stored={resident.id: _consent(resident) for resident in residents},
    )


def _consent(resident: Resident) -> str:
    return f"{resident.consent} {resident.consent_date} {resident.consent_by}"
