"""A resident's list: adding, changing and hearing its words."""

from base64 import b64encode
from io import BytesIO
from subprocess import SubprocessError

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.records import practice
from shiritori_core.records.practice import MOST_WORDS, Cue, PracticeWord, practice_words
from shiritori_core.records.residents import Resident
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.practice.forms import CueForm, WordForm, sent_photo
from shiritori_dashboard.residents.practice.photos import Unusable
from shiritori_dashboard.residents.practice.voice import as_spoken
from shiritori_dashboard.web.context import db, resident_or_404
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.security import large_upload
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("practice", __name__, url_prefix="/residents/<resident_id>/practice")

LOGGED_AS = N_("練習する言葉")


@blueprint.route("", methods=["GET", "POST"])
@blueprint.route("/<word_id>", methods=["GET", "POST"], endpoint="edit")
@large_upload  # so that a photo over the limit comes back with all that was typed
def show(resident_id: str, word_id: str | None = None) -> ResponseReturnValue:
    """The list with the form for a new word, or the form of one of its words."""
    resident, photo, unusable = resident_or_404(resident_id), None, None
    try:  # before the write lock is taken, since it may take seconds
        photo = sent_photo(request.files.get("photo"), request.form.get("held", ""))
    except Unusable as error:
        unusable = _(str(error))
    with saving():
        stored = _word_or_404(resident_id, word_id) if word_id else None
        form, word = WordForm(obj=stored), None
        if resident_or_404(resident_id).consent == "refused":
            photo = None
        elif form.is_submitted():
            word = form.checked_word(stored, practice_words(db(), resident_id), photo, unusable)
        if word:
            practice.save_word(db(), resident_id, word, photo)
    if not word:
        return _page(resident, form, _cue_form(resident_id, formdata=None), stored, photo)
    audit("changed", LOGGED_AS, resident_id)
    flash(_("保存しました。") if stored else _("追加しました。続けて、次の言葉を追加できます。"))
    return redirect(url_for(".show", resident_id=resident_id))


@blueprint.post("/<word_id>/delete")
def delete(resident_id: str, word_id: str) -> Response:
    practice.delete_word(db(), resident_or_404(resident_id).id, word_id)
    audit("changed", LOGGED_AS, resident_id)
    flash(_("言葉と写真を削除しました。"))
    return redirect(url_for(".show", resident_id=resident_id))


@blueprint.post("/cue")
def set_cue(resident_id: str) -> ResponseReturnValue:
    with saving():
        resident, form = resident_or_404(resident_id), _cue_form(resident_id)
        if resident.consent != "refused" and form.validate():
            practice.set_first_cue(db(), resident_id, Cue(form.first_cue.data))
            audit("changed", LOGGED_AS, resident_id)
            flash(_("保存しました。"))
            return redirect(url_for(".show", resident_id=resident_id))
    return _page(resident, WordForm(formdata=None), form, None, None)


@blueprint.get("/<word_id>/photo")
def photo(resident_id: str, word_id: str) -> Response:
    _word_or_404(resident_id, word_id)
    stored = practice.photo_of(db(), resident_id, word_id) or abort(404)
    return Response(stored, mimetype="image/jpeg")


@blueprint.get("/<word_id>/voice")
def voice(resident_id: str, word_id: str) -> Response:
    resident, word = resident_or_404(resident_id), _word_or_404(resident_id, word_id)
    try:
        sound = as_spoken(word, resident.speed, resident.pitch)
    except SubprocessError:
        abort(503)
    return send_file(BytesIO(sound), mimetype="audio/wav")


def _word_or_404(resident_id: str, word_id: str) -> PracticeWord:
    is_withheld = resident_or_404(resident_id).consent == "refused"
    words = () if is_withheld else practice_words(db(), resident_id)
    return next((word for word in words if word.id == word_id), None) or abort(404)


def _cue_form(resident_id: str, **arguments: None) -> CueForm:
    return CueForm(first_cue=practice.first_cue(db(), resident_id).value, **arguments)


def _page(
    resident: Resident,
    form: WordForm,
    cue_form: CueForm,
    word: PracticeWord | None,
    photo: bytes | None,
) -> str:
    audit("viewed", LOGGED_AS, resident.id)
    return render_template(
        "practice/edit.html" if word else "practice/show.html",
        resident=resident,
        word=word,
        words=practice_words(db(), resident.id),
        most=MOST_WORDS,
        form=form,
        held=b64encode(photo or b"").decode(),
        cue_form=cue_form,
    )
