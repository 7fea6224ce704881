"""Reports for a period: one resident's, with their goal, or a whole unit's."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import TextAreaField
from wtforms.validators import Length

from shiritori_core.records.residents import Resident, list_residents
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.letters.edits import home_name
from shiritori_dashboard.residents.period_choice import chosen_period
from shiritori_dashboard.residents.reports.goals import MOST_GOAL_LETTERS, get_goal, set_goal
from shiritori_dashboard.residents.reports.paragraph import paragraph
from shiritori_dashboard.residents.reports.practice import practice_grid
from shiritori_dashboard.residents.roster.cells import tidy
from shiritori_dashboard.sessions.measures.comparison import compare
from shiritori_dashboard.sessions.measures.periods import Period
from shiritori_dashboard.web.context import db, resident_or_404, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, saving
from shiritori_dashboard.web.wording import CHECKS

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


def _sheet(resident: Resident, period: Period) -> dict[str, Any]:
    """Everything on one resident's report. `report.js` keeps it to one page."""
    audit("viewed", N_("報告書"), resident.id)
    comparison = compare(db(), resident, period, today())
    notes = [(visit.session.day, visit.note) for visit in comparison.now.visits if visit.note]
    for answer in comparison.answers:
        if period.holds(answer.day):
            what = filter(None, [*(_(CHECKS[key]) for key in answer.checked), answer.note])
            notes.append((answer.day, _("変化を受けて：%(what)s", what=_("、").join(what))))
    return {
        "comparison": comparison,
        "home": home_name(db()),
        "goal": get_goal(db(), resident.id),
        "grid": practice_grid(db(), resident.id, comparison.now),
        "paragraph": paragraph(comparison),
        "notes": sorted(notes, key=lambda note: note[0]),
    }


@blueprint.get("/unit")
def unit() -> str:
    choice, name = chosen_period(USUAL_MONTHS), request.args.get("unit", "")
    members = [resident for resident in list_residents(db()) if resident.unit == name]
    refused = [resident for resident in members if resident.consent == "refused"]
    sheets = [_sheet(resident, choice.period) for resident in members if resident not in refused]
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
    sheet = _sheet(resident, choice.period)
    return render_template(
        "reports/show.html", resident=resident, choice=choice, sheet=sheet, form=form
    )
