"""A resident's list: adding, changing and hearing its words."""

from dataclasses import asdict
from io import BytesIO
from subprocess import SubprocessError

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.records import practice
from shiritori_core.records.database import new_id
from shiritori_core.records.practice import MOST_WORDS, Cue, PracticeWord, practice_words
from shiritori_core.records.residents import Resident
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.practice.forms import CueForm, WordForm, as_held, sent_photo
from shiritori_dashboard.residents.practice.photos import Unusable
from shiritori_dashboard.residents.practice.voice import as_spoken
from shiritori_dashboard.web.context import db, resident_or_404
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.security import large_upload
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("practice", __name__, url_prefix="/residents/<resident_id>/practice")

LOGGED_AS = N_("練習する言葉")


@blueprint.route("", methods=["GET", "POST"])
@large_upload  # so that a photo over the limit comes back with all that was typed
def show(resident_id: str) -> ResponseReturnValue:
    resident = resident_or_404(resident_id)
    form, photo = _submitted(resident_id, None)
    if form is None:
        flash(_("追加しました。続けて、次の言葉を追加できます。"))
        return redirect(url_for(".show", resident_id=resident_id))
    return _list_page(resident, form, photo, _cue_form(resident_id, formdata=None))


@blueprint.route("/<word_id>", methods=["GET", "POST"])
@large_upload
def edit(resident_id: str, word_id: str) -> ResponseReturnValue:
    resident = resident_or_404(resident_id)
    form, photo = _submitted(resident_id, word_id)
    if form is None:
        flash(_("保存しました。"))
        return redirect(url_for(".show", resident_id=resident_id))
    audit("viewed", LOGGED_AS, resident_id)
    word = _word_or_404(resident_id, word_id)
    return render_template(
        "practice/edit.html", resident=resident, word=word, form=form, held=as_held(photo)
    )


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
    return _list_page(resident, WordForm(formdata=None), None, form)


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


def _submitted(resident_id: str, word_id: str | None) -> tuple[WordForm | None, bytes | None]:
    """No form once it is saved. Otherwise the form to show, and the photo that it is to hold."""
    photo, unusable = None, None
    try:  # before the write lock is taken, since it may take seconds
        photo = sent_photo(request.files.get("photo"), request.form.get("held", ""))
    except Unusable as error:
        unusable = _(str(error))
    with saving():
        stored = _word_or_404(resident_id, word_id) if word_id else None
        form = WordForm(data=asdict(stored) if stored else {})
        if request.method != "POST" or resident_or_404(resident_id).consent == "refused":
            return form, None
        others = [each for each in practice_words(db(), resident_id) if each != stored]
        keeps_photo = bool(stored and stored.has_photo and not form.without_photo.data)
        word = form.word(word_id or new_id(), has_photo=bool(photo or unusable or keeps_photo))
        is_valid = form.validate() and form.is_usable(word, others)
        if unusable:
            form.photo.errors = [unusable]
        if not stored and len(others) >= MOST_WORDS:
            message = _("言葉は%(most)d語までです。先にどれかを削除してください。", most=MOST_WORDS)
            form.written.errors = [message]
        if not is_valid or form.errors:
            return form, photo
        practice.save_word(db(), resident_id, word, photo)
    audit("changed", LOGGED_AS, resident_id)
    return None, None


def _word_or_404(resident_id: str, word_id: str) -> PracticeWord:
    is_withheld = resident_or_404(resident_id).consent == "refused"
    words = () if is_withheld else practice_words(db(), resident_id)
    return next((word for word in words if word.id == word_id), None) or abort(404)


def _cue_form(resident_id: str, **arguments: None) -> CueForm:
    return CueForm(first_cue=practice.first_cue(db(), resident_id).value, **arguments)


def _list_page(resident: Resident, form: WordForm, photo: bytes | None, cue_form: CueForm) -> str:
    audit("viewed", LOGGED_AS, resident.id)
    return render_template(
        "practice/show.html",
        resident=resident,
        words=practice_words(db(), resident.id),
        most=MOST_WORDS,
        form=form,
        held=as_held(photo),
        cue_form=cue_form,
    )
