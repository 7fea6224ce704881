"""From a session's page, staff teach the table a word that it didn't know."""

import unicodedata

from flask import Blueprint, flash, redirect, request, url_for
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_core.records.themes import HOME_WORDS, add_home_word, home_words, is_taught_words
from shiritori_core.words import kana
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("home_words", __name__)
blueprint.add_app_template_global(is_taught_words)


@blueprint.app_context_processor
def _for_templates() -> dict[str, object]:
    return {"HOME_WORDS": HOME_WORDS, "home_words": lambda: home_words(db()).words}


@blueprint.post("/sessions/<session_id>/home-words")
def add(session_id: str) -> Response:
    written = _unspaced(request.form["written"])
    reading = kana.to_hiragana(_unspaced(request.form.get("reading", "")) or written)
    try:
        flash(_add(written, reading.replace("・", "")))
    except Refusal as refusal:
        flash(str(refusal), "error")
    return redirect(url_for("sessions.show", session_id=session_id))


def _add(written: str, reading: str) -> str:
    if not kana.is_reading(reading):
        raise Refusal(_("読みは、かなで入力してください。"))
    if not add_home_word(db(), written, reading):
        return str(_("「%(word)s」と同じ読みの言葉は、もう覚えています。", word=written))
    audit("changed", N_("この施設の言葉"))
    return str(_("「%(word)s」を覚えました。次の言葉遊びから使えます。", word=written))


def _unspaced(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())
