"""Monthly letters for families: choosing, previewing and printing them."""

from datetime import date, timedelta

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import SelectMultipleField, StringField
from wtforms.validators import Length

from shiritori_core.records.residents import Resident, list_residents
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.letters.edits import (
    MOST_HOME_LETTERS,
    LetterEdits,
    home_name,
    letter_edits,
    line_field,
    save_letter_edits,
    set_home_name,
)
from shiritori_dashboard.residents.letters.letter import month_visits, write_letters
from shiritori_dashboard.residents.period_choice import asked_month, recent_months
from shiritori_dashboard.residents.roster.cells import tidy
from shiritori_dashboard.web.context import db, resident_or_404, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, saving

blueprint = Blueprint("letters", __name__, url_prefix="/letters")

# Until this day of a month, staff are still writing about the month before.
TURN_OF_MONTH = 10


class LineForm(EditForm):
    line = line_field(description=_l("空欄にすると、手書き用の罫線を印刷します。"))
    left_out = SelectMultipleField(choices=[], validate_choice=False)


class HomeForm(EditForm):
    home = StringField(
        _l("施設の名前"),
        [Length(max=MOST_HOME_LETTERS)],
        filters=[tidy],
        description=_l("すべてのおたよりに、差出人として入ります。"),
    )


def _month() -> date:
    return asked_month(today() - timedelta(TURN_OF_MONTH))


def _months_played(resident: Resident) -> list[date]:
    """Newest first, however long ago they left."""
    rows = db().execute(
        """select distinct substr(day, 1, 7) from participants join sessions on id = session_id
        where resident_id = ? order by 1 desc""",
        [resident.id],
    )
    return [date.fromisoformat(f"{text}-01") for (text,) in rows if resident.consent != "refused"]


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    with saving():
        month, form = _month(), HomeForm(home=home_name(db()))
        if form.validate_on_submit():
            set_home_name(db(), form.home.data)
            audit("changed", N_("施設の名前"))
            flash(_("保存しました。"))
            return redirect(url_for(".index", month=f"{month:%Y-%m}"))
    rows = [
        {
            "resident": resident,
            "days": len({visit.session.day for visit in month_visits(db(), resident, month)}),
            "line": letter_edits(db(), resident.id, month).line,
        }
        for resident in list_residents(db())
    ]
    audit("viewed", N_("おたよりの一覧"))
    months = recent_months()
    return render_template("letters/index.html", month=month, months=months, rows=rows, form=form)


@blueprint.get("/unit")
def unit() -> str:
    month, name = _month(), request.args.get("unit", "")
    residents = [resident for resident in list_residents(db()) if resident.unit == name]
    letters = write_letters(db(), residents, month)
    for letter in letters:
        audit("viewed", N_("おたより"), letter.resident.id)
    return render_template("letters/unit.html", month=month, unit=name, letters=letters)


@blueprint.route("/<resident_id>", methods=["GET", "POST"])
def show(resident_id: str) -> ResponseReturnValue:
    resident = resident_or_404(resident_id)
    months = _months_played(resident)
    month = asked_month(months[0]) if resident.archived and months else _month()
    letter = next(iter(write_letters(db(), [resident], month)), None)
    with saving():
        edits = letter_edits(db(), resident.id, month)
        form = LineForm(line=edits.line, left_out=edits.left_out)
        if letter and form.validate_on_submit():
            offered = {word.reading for word in (*letter.words, *letter.left_out)}
            left_out = tuple(sorted(offered.intersection(form.left_out.data)))
            save_letter_edits(db(), resident.id, month, LetterEdits(form.line.data, left_out))
            audit("changed", N_("おたより"), resident.id)
            flash(_("保存しました。"))
            return redirect(url_for(".show", resident_id=resident.id, month=f"{month:%Y-%m}"))
    audit("viewed", N_("おたより"), resident.id)
    return render_template(
        "letters/show.html", resident=resident, month=month, months=months, letter=letter, form=form
    )
