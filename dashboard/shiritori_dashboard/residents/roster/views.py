"""Importing the roster, and recording consent for many residents at once."""

from collections import Counter

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, list_residents, save_resident
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.roster.cells import tidy
from shiritori_dashboard.residents.roster.changes import LEAVE_OUT, NEWCOMER, Change, plan, save
from shiritori_dashboard.residents.roster.consent_form import ConsentForm
from shiritori_dashboard.residents.roster.layout import ROWS_SEARCHED
from shiritori_dashboard.residents.roster.preview import FIELD_LABELS, Preview
from shiritori_dashboard.residents.roster.sheets import MAX_MB, MAX_RESIDENTS, Row
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem
from shiritori_dashboard.web.stale import changed_since_seen

blueprint = Blueprint("roster", __name__, url_prefix="/roster")


@blueprint.errorhandler(Problem)
def refused(problem: Problem) -> tuple[str, int]:
    return index(problem.translated()), 400


@blueprint.get("")
def index(problem: str = "") -> str:
    return render_template(
        "roster/index.html", problem=problem, megabytes=MAX_MB, most=MAX_RESIDENTS
    )


@blueprint.post("")
def preview() -> ResponseReturnValue:
    posted = Preview()
    posted.match()
    return _shown(posted)


@blueprint.post("/import")
def confirm() -> ResponseReturnValue:
    posted = Preview()
    try:
        counts = Counter(change.status for change in _import(posted))
    except Problem as problem:
        flash(problem.translated(), "error")
        return _shown(posted)
    audit("changed", N_("名簿"))
    flash(
        _(
            "名簿を取り込みました（追加 %(added)d名、更新 %(updated)d名）。",
            added=counts["added"],
            updated=counts["updated"],
        )
    )
    return redirect(url_for(".consent" if counts["added"] else "residents.index"))


def _import(posted: Preview) -> list[Change]:
    with writing(db()):
        posted.match()
        if not posted.roster or changed_since_seen("rows", posted.digest):
            raise Problem(
                N_(
                    "まだ取り込んでいません。列の選び方か登録ずみの内容が変わったので、"
                    "もう一度確かめてください。"
                )
            )
        if posted.roster.faults and "without_faults" not in request.form:
            raise posted.roster.faults[0]
        changes = plan(db(), posted.matches, posted.answers)
        gone = set(request.form.getlist("gone"))
        changes += [
            Change(one, one.model_copy(update={"archived": True}))
            for one, _why in posted.missing
            if one.id in gone
        ]
        save(db(), changes)
    return changes


def _shown(posted: Preview) -> ResponseReturnValue:
    audit("viewed", N_("名簿"))
    page = render_template(
        "roster/preview.html",
        preview=posted,
        field_labels=FIELD_LABELS,
        rows_searched=ROWS_SEARCHED,
        newcomer=NEWCOMER,
        leave_out=LEAVE_OUT,
        row_text=_row_text,
    )
    return page, 200 if posted.roster and not posted.roster.faults else 400


def _row_text(row: Row) -> str:
    return str(_("%(row)d行目：%(text)s", row=row.number, text=tidy(" ".join(row.cells))[:40]))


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
