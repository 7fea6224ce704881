"""Reports for a period: one resident's, with their goal, or a whole unit's."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import TextAreaField
from wtforms.validators import Length

from shiritori_core.records.residents import list_residents
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.period_choice import chosen_period
from shiritori_dashboard.residents.reports.goals import MOST_GOAL_LETTERS, get_goal, set_goal
from shiritori_dashboard.residents.reports.sheet import write_sheet
from shiritori_dashboard.residents.roster.cells import tidy
from shiritori_dashboard.web.context import db, resident_or_404, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, saving

blueprint = Blueprint("reports", __name__, url_prefix="/reports")

USUAL_MONTHS = 3


class GoalForm(EditForm):
    goal = TextAreaField(
        _l("この方の目標"),
        [Length(max=MOST_GOAL_LETTERS)],
        filters=[tidy],
        description=_l(
            "例：週に2回、ほかの方と一緒に楽しむ。空欄にすると、手書き用の罫線を印刷します。"
        ),
    )


@blueprint.get("/unit")
def unit() -> str:
    choice, name = chosen_period(USUAL_MONTHS), request.args.get("unit", "")
    members = [resident for resident in list_residents(db()) if resident.unit == name]
    refused = [resident for resident in members if resident.consent == "refused"]
    sheets = [
        write_sheet(db(), resident, choice.period, today())
        for resident in members
        if resident not in refused
    ]
    for sheet in sheets:
        audit("viewed", N_("報告書"), sheet.comparison.resident.id)
    return render_template(
        "reports/unit.html", unit=name, choice=choice, sheets=sheets, refused=refused
    )


@blueprint.route("/<resident_id>", methods=["GET", "POST"])
def show(resident_id: str) -> ResponseReturnValue:
    choice = chosen_period(USUAL_MONTHS)
    with saving():
        resident = resident_or_404(resident_id)
        if resident.consent == "refused":
            return render_template("reports/show.html", resident=resident, choice=choice)
        goal = get_goal(db(), resident.id)
        form = GoalForm(goal=goal.text if goal else "")
        if form.validate_on_submit():
            set_goal(db(), resident.id, form.goal.data, today())
            audit("changed", N_("目標"), resident.id)
            flash(_("保存しました。"))
            return redirect(url_for(".show", resident_id=resident.id, **choice.arguments))
    sheet = write_sheet(db(), resident, choice.period, today())
    audit("viewed", N_("報告書"), resident.id)
    return render_template(
        "reports/show.html", resident=resident, choice=choice, sheet=sheet, form=form
    )
