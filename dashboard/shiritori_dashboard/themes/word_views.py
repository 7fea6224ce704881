"""The words of the home's own themes. Staff see every reading before it is saved."""

from typing import NamedTuple

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_core.records import themes as records
from shiritori_core.records.database import writing
from shiritori_core.words import kana
from shiritori_core.words.themes import Theme
from shiritori_core.words.word_list import parse_word_list, theme_word
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.themes.views import changed, own_theme, refused, theme_page
from shiritori_dashboard.web.context import db, settings
from shiritori_dashboard.web.dictionary_process import draft_words, in_dictionary_process
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile

blueprint = Blueprint("theme_words", __name__, url_prefix="/themes/<theme_id>")

MOST_NAMED = 20  # in a notice, which must fit a cookie


class Row(NamedTuple):
    written: str
    reading: str
    kept: bool = True
    guessed: bool = False
    saved_as: str = ""  # the reading that it has now, if it is in the theme already

    @property
    def unreadable(self) -> bool:
        return self.kept and not kana.is_reading(self.reading)


@blueprint.post("/paste")
def paste(theme_id: str) -> str:
    theme, text = own_theme(theme_id), request.form.get("words", "")
    try:
        found = in_dictionary_process(parse_word_list, text)
    except Refusal as refusal:
        flash(str(refusal), "error")
        return theme_page(theme, text)
    if not found.words:
        flash(_("言葉を読み取れませんでした。ひらがなでも試してください。"), "error")
        return theme_page(theme, text)
    guessed = set(found.guessed)
    rows = [Row(word.written, word.reading, guessed=word in guessed) for word in found.words]
    rows.sort(key=lambda row: not row.guessed)
    return _review(theme, rows, skipped=found.skipped, same_sound=found.same_sound)


@blueprint.post("/draft")
def draft(theme_id: str) -> ResponseReturnValue:
    theme = own_theme(theme_id)
    words = draft_words(settings(), theme.name)
    audit("exported", N_("お題の名前（LLM へ）"))
    if not words:
        return refused(
            theme_id, _("AI から下書きが届きませんでした。続くときは、管理者に伝えてください。")
        )
    return _review(theme, [Row(word.written, word.reading) for word in words])


@blueprint.post("/readings")
def readings(theme_id: str) -> ResponseReturnValue:
    theme, chosen = own_theme(theme_id), set(request.form.getlist("chosen"))
    words = [word for word in theme.words if word.reading in chosen]
    if not words:
        return refused(theme_id, _("言葉を選んでから押してください。"))
    return _review(theme, [Row(w.written, w.reading, saved_as=w.reading) for w in words])


@blueprint.post("/remove")
def remove(theme_id: str) -> Response:
    theme, chosen = own_theme(theme_id), request.form.getlist("chosen")
    if not chosen:
        return refused(theme_id, _("言葉を選んでから押してください。"))
    records.remove_words(db(), theme.id, chosen)
    return changed(theme_id, _("選んだ言葉を外しました。"))


@blueprint.post("/save")
def save(theme_id: str) -> ResponseReturnValue:
    theme, rows = own_theme(theme_id), _posted_rows()
    if any(row.unreadable for row in rows):
        flash(_("読みは、かなで入力してください。"), "error")
        return _review(theme, rows)
    if (current := _as_now_saved(theme, rows)) != rows:
        flash(changed_meanwhile(), "error")
        return _review(theme, current) if current else theme_page(theme)
    try:
        return changed(theme_id, _save_rows(theme, [row for row in rows if row.kept]))
    except Refusal as refusal:
        flash(str(refusal), "error")
        return _review(theme, rows)


def _as_now_saved(theme: Theme, rows: list[Row]) -> list[Row]:
    """Somebody else may have changed a reading, or removed its word, since the page was drawn."""
    saved = {(word.written, word.reading) for word in theme.words}
    readings = dict(saved)
    current = []
    for row in rows:
        if not row.saved_as or (row.written, row.saved_as) in saved:
            current.append(row)
        elif reading := readings.get(row.written):
            current.append(row._replace(reading=reading, saved_as=reading))
    return current


def _save_rows(theme: Theme, rows: list[Row]) -> str:
    if any(row.saved_as for row in rows):
        with writing(db()):
            for row in rows:
                if row.reading != row.saved_as:
                    records.correct_reading(db(), theme.id, row.saved_as, row.reading)
        return str(_("保存しました。"))
    words = [theme_word(row.written, row.reading) for row in rows]
    with writing(db()):
        added = records.add_words(db(), theme.id, words)
        saved = {word.written for word in records.get_theme(db(), theme.id).words}
    if left_out := [word.written for word in words if word.written not in saved]:
        named = "、".join(left_out[:MOST_NAMED]) + ("…" if left_out[MOST_NAMED:] else "")
        message = _("同じ読みの言葉がすでにあるため、追加しなかったもの：%(words)s", words=named)
        flash(message, "warning")
    return str(_("言葉を%(count)d個追加しました。", count=added))


def _posted_rows() -> list[Row]:
    kept = set(request.form.getlist("kept", int))
    columns = zip(*map(request.form.getlist, ("written", "reading", "saved_as")), strict=False)
    return [
        Row(written, kana.to_hiragana("".join(reading.split())), number in kept, saved_as=saved_as)
        for number, (written, reading, saved_as) in enumerate(columns)
    ]


def _review(theme: Theme, rows: list[Row], **left_out: object) -> str:
    return render_template("themes/review.html", theme=theme, rows=rows, **left_out)
