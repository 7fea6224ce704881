"""After a lesson: everyone's ratings on one screen, and a line for each family's letter."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from wtforms import RadioField, SelectChoice

from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.letters.edits import letter_edits, line_field, save_letter_edits
from shiritori_dashboard.sessions.forms import NoteForm, note_form
from shiritori_dashboard.sessions.measures.reading import SessionReading, read_session
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.choices import choices
from shiritori_dashboard.web.context import db, resident_or_404
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("ratings", __name__)


@blueprint.route("/sessions/<session_id>/ratings", methods=["GET", "POST"])
def edit(session_id: str) -> ResponseReturnValue:
    with saving():
        reading = read_session(db(), session_id)
        if not reading or not reading.session.lesson or reading.session.kind == "solo":
            abort(404)
        form = _form(reading)
        if saved := form.validate_on_submit():
            form.save(db())
            _save_lines(reading, form)
    for visit in reading.written_of:
        audit("changed" if saved else "viewed", N_("つどいの振り返り"), visit.resident_id)
    if saved:
        flash(_("保存しました。"))
        return redirect(url_for("sessions.show", session_id=session_id))
    return render_template(
        "groups/ratings.html", played=reading.session, players=reading.visits, form=form
    )


def _form(reading: SessionReading) -> NoteForm:
    fields = {
        f"{name}-{visit.position}": RadioField(
            _(label),
            choices=[*choices(wording.HOW_OFTEN), SelectChoice(0, "―")],
            coerce=int,
            default=getattr(visit.in_group, name) or 0,
        )
        for visit in reading.written_of
        for name, label in wording.RATINGS.items()
    }
    for name, resident_id in _lines(reading).items():
        fields[name] = line_field(default=letter_edits(db(), resident_id, reading.session.day).line)
    return note_form(reading, fields)


def _lines(reading: SessionReading) -> dict[str, str]:
    """The field of each resident who has consented. It edits the letter of the lesson's month."""
    return {
        f"line-{visit.resident_id}": visit.resident_id
        for visit in reading.written_of
        if visit.resident_id and resident_or_404(visit.resident_id).consent == "given"
    }


def _save_lines(reading: SessionReading, form: NoteForm) -> None:
    day = reading.session.day
    for name, resident_id in _lines(reading).items():
        edits = letter_edits(db(), resident_id, day)
        if form[name].raw_data and form[name].data != edits.line:
            save_letter_edits(db(), resident_id, day, edits._replace(line=form[name].data))
