"""Answering a flag, and taking an answer back."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.forms import AnswerForm
from shiritori_dashboard.residents.views import resident_page
from shiritori_dashboard.sessions.measures.answers import add_answer, as_seen, delete_answer
from shiritori_dashboard.sessions.measures.overview import last_day_and_flags, standing
from shiritori_dashboard.web.context import db, resident_or_404, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("flags", __name__, url_prefix="/residents/<resident_id>/answers")


@blueprint.post("")
def answer(resident_id: str) -> ResponseReturnValue:
    form, page = AnswerForm(), url_for("residents.show", resident_id=resident_id)
    with saving():
        resident = resident_or_404(resident_id)
        if resident.consent == "refused":
            flash(_("記録に同意されていないため、保存していません。"), "error")
            return redirect(page)
        if valid := form.validate():
            _day, raised = last_day_and_flags(db(), resident)
            add_answer(
                db(),
                resident.id,
                as_seen(raised, request.form.getlist("flag")),
                day=today(),
                staff=current_staff().name,
                checked=form.checked.data,
                note=form.note.data,
            )
    if not valid:
        return resident_page(resident, form)
    audit("changed", N_("確認したこと"), resident.id)
    if standing(db(), resident).flags:
        flash(_("記録しました。そのあとの変化もありますので、ご覧ください。"))
    else:
        flash(_("記録しました。次に変化があるまで、「今日」には出ません。"))
    return redirect(page)


@blueprint.post("/<answer_id>/delete")
def take_back(resident_id: str, answer_id: str) -> ResponseReturnValue:
    delete_answer(db(), resident_or_404(resident_id).id, answer_id)
    audit("deleted", N_("確認したこと"), resident_id)
    flash(_("確認の記録を取り消しました。"))
    return redirect(url_for("residents.show", resident_id=resident_id))
