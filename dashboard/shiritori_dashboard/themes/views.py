"""Browsing themes, and keeping the home's own. Staff see every reading before it is saved."""

import unicodedata
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_core.records import themes as records
from shiritori_core.records.database import writing
from shiritori_core.records.preferences import play_defaults, set_play_defaults
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import Theme, Word, builtin_themes, dry_kana, seasonal_theme
from shiritori_core.words.word_list import parse_word_list, theme_word
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.dictionary_process import (
    draft_words,
    in_dictionary_process,
    with_records,
)
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen
from shiritori_dashboard.web.theme_names import recorded_theme_name, theme_name

blueprint = Blueprint("themes", __name__)
blueprint.add_app_template_filter(theme_name)
blueprint.add_app_template_filter(recorded_theme_name)
blueprint.add_app_template_filter(kana.to_hiragana)
blueprint.add_app_template_global(records.is_taught_words)
blueprint.add_app_template_global(lambda: records.home_words(db()), "home_words")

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


@blueprint.route("/themes", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method == "POST":
        try:
            return _changed(_named(records.create_theme), _("お題を作りました。"))
        except Refusal as refusal:
            flash(str(refusal), "error")
    return render_template(
        "themes/index.html",
        own=records.own_themes(db()).values(),
        built_in=builtin_themes().values(),
        todays=play_defaults(db()).todays_theme,
        seasonal=seasonal_theme(today()),
        name=request.form.get("name", ""),
    )


@blueprint.get("/themes/<theme_id>")
def show(theme_id: str) -> str:
    return _theme_page(records.all_themes(db()).get(theme_id) or abort(404))


@blueprint.post("/themes/<theme_id>/today")
def make_todays(theme_id: str) -> Response:
    if theme_id not in records.all_themes(db()):
        abort(404)
    if theme_id not in records.playable_themes(db()):
        return _refused(theme_id, _("まだ言葉がありません。先に言葉を足してください。"))
    _set_todays(theme_id)
    return _changed(theme_id, _("今日のお題にしました。"))


@blueprint.post("/themes/<theme_id>/copy")
def copy(theme_id: str) -> Response:
    try:
        return _changed(_named(records.copy_theme, theme_id), _("お題を作りました。"))
    except Refusal as refusal:
        return _refused(theme_id, refusal)


@blueprint.post("/themes/<theme_id>/rename")
def rename(theme_id: str) -> Response:
    if changed_since_seen("name", _own_theme(theme_id).name):
        return _refused(theme_id, changed_meanwhile())
    try:
        return _changed(_named(records.rename_theme, theme_id), _("保存しました。"))
    except Refusal as refusal:
        return _refused(theme_id, refusal)


@blueprint.post("/themes/<theme_id>/delete")
def delete(theme_id: str) -> Response:
    with writing(db()):
        records.delete_theme(db(), _own_theme(theme_id).id)
        if play_defaults(db()).todays_theme == theme_id:
            _set_todays(None)
    audit("deleted", N_("お題"))
    flash(_("お題を削除しました。"))
    return redirect(url_for(".index"))


@blueprint.post("/themes/<theme_id>/paste")
def paste(theme_id: str) -> str:
    theme, text = _own_theme(theme_id), request.form.get("words", "")
    try:
        found = in_dictionary_process(parse_word_list, text)
    except Refusal as refusal:
        flash(str(refusal), "error")
        return _theme_page(theme, text)
    if not found.words:
        flash(_("言葉を読み取れませんでした。ひらがなでも試してください。"), "error")
        return _theme_page(theme, text)
    guessed = set(found.guessed)
    rows = [Row(word.written, word.reading, guessed=word in guessed) for word in found.words]
    rows.sort(key=lambda row: not row.guessed)
    return _review(theme, rows, skipped=found.skipped, same_sound=found.same_sound)


@blueprint.post("/themes/<theme_id>/draft")
def draft(theme_id: str) -> ResponseReturnValue:
    theme = _own_theme(theme_id)
    words = in_dictionary_process(draft_words, settings(), theme.name)
    audit("exported", N_("お題の名前（LLM へ）"))
    if not words:
        why = _("AI から下書きが届きませんでした。続くときは、管理者に伝えてください。")
        return _refused(theme_id, why)
    return _review(theme, [Row(word.written, word.reading) for word in words])


@blueprint.post("/themes/<theme_id>/readings")
def readings(theme_id: str) -> ResponseReturnValue:
    theme, chosen = _own_theme(theme_id), set(request.form.getlist("chosen"))
    words = [word for word in theme.words if word.reading in chosen]
    if not words:
        return _refused(theme_id, _("言葉を選んでから押してください。"))
    return _review(theme, [Row(w.written, w.reading, saved_as=w.reading) for w in words])


@blueprint.post("/themes/<theme_id>/remove")
def remove(theme_id: str) -> Response:
    theme, chosen = _own_theme(theme_id), request.form.getlist("chosen")
    if not chosen:
        return _refused(theme_id, _("言葉を選んでから押してください。"))
    records.remove_words(db(), theme.id, chosen)
    return _changed(theme_id, _("選んだ言葉を外しました。"))


@blueprint.post("/themes/<theme_id>/save")
def save(theme_id: str) -> ResponseReturnValue:
    theme, rows = _own_theme(theme_id), _posted_rows()
    if any(row.unreadable for row in rows):
        flash(_("読みは、かなで入力してください。"), "error")
        return _review(theme, rows)
    if (current := _as_now_saved(theme, rows)) != rows:
        flash(changed_meanwhile(), "error")
        return _review(theme, current) if current else _theme_page(theme)
    try:
        return _changed(theme_id, _save_rows(theme, [row for row in rows if row.kept]))
    except Refusal as refusal:
        flash(str(refusal), "error")
        return _review(theme, rows)


@blueprint.post("/sessions/<session_id>/home-words")
def teach(session_id: str) -> Response:
    """From a session's page, a word that the table didn't know."""
    written = "".join(unicodedata.normalize("NFKC", request.form["written"]).split())
    reading = _reading(request.form.get("reading", "")) or _reading(written)
    try:
        if not kana.is_reading(reading):
            flash(_("読みは、かなで入力してください。"), "error")
        elif records.add_home_word(db(), written, reading):
            audit("changed", N_("この施設の言葉"))
            flash(_("「%(word)s」を覚えました。次の言葉遊びから使えます。", word=written))
        else:
            flash(_("「%(word)s」と同じ読みの言葉は、もう覚えています。", word=written))
    except Refusal as refusal:
        flash(str(refusal), "error")
    return redirect(url_for("sessions.show", session_id=session_id))


def _own_theme(theme_id: str) -> Theme:
    return records.own_themes(db()).get(theme_id) or abort(404)


def _theme_page(theme: Theme, pasted: str = "") -> str:
    return render_template(
        "themes/show.html",
        theme=theme,
        own=theme.id not in builtin_themes(),
        is_todays=play_defaults(db()).todays_theme == theme.id,
        groups=_by_first_kana(theme),
        spoken=set(filter(_is_spoken, theme.words)),
        dry=dry_kana(theme.words),
        can_draft=settings().llm_url and settings().llm_model,
        pasted=pasted,
    )


def _changed(theme_id: str, message: str) -> Response:
    audit("changed", N_("お題"))
    flash(message)
    return redirect(url_for("themes.show", theme_id=theme_id))


def _refused(theme_id: str, why: Refusal | str) -> Response:
    flash(str(why), "error")
    return redirect(url_for("themes.show", theme_id=theme_id))


def _named(job: Callable[..., object], *theme_id: str) -> str:
    """The named theme's ID. Residents ask for it by a reading, which needs the dictionary."""
    name = request.form.get("name", "")
    if not name.strip():
        raise Refusal(_("お題の名前を入力してください。"))
    made = in_dictionary_process(with_records, settings(), job, *theme_id, name)
    return str(made or theme_id[0])


def _set_todays(theme_id: str | None) -> None:
    with writing(db()):
        set_play_defaults(db(), play_defaults(db()).model_copy(update={"todays_theme": theme_id}))


def _is_spoken(word: Word) -> bool:
    """By the table, in shiritori."""
    return word.playable and next_kana(word.reading) != "ん"


def _by_first_kana(theme: Theme) -> list[tuple[str, list[Word]]]:
    def first(word: Word) -> str:
        return kana.modern(word.reading[0])

    words = sorted(theme.words, key=lambda word: (first(word), not _is_spoken(word), word.reading))
    return [(letter, list(group)) for letter, group in groupby(words, first)]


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
        Row(written, _reading(reading), number in kept, saved_as=saved_as)
        for number, (written, reading, saved_as) in enumerate(columns)
    ]


def _review(theme: Theme, rows: list[Row], **left_out: object) -> str:
    return render_template("themes/review.html", theme=theme, rows=rows, **left_out)


def _reading(typed: str) -> str:
    return "".join(kana.to_hiragana(typed).replace("・", "").split())
