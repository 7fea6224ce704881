"""Browsing themes, and making, renaming and deleting the home's own."""

from collections.abc import Callable
from itertools import groupby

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
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.dictionary_process import Result, in_dictionary_process_with_records
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen
from shiritori_dashboard.web.theme_names import recorded_theme_name, theme_name

blueprint = Blueprint("themes", __name__, url_prefix="/themes")
blueprint.add_app_template_filter(theme_name)
blueprint.add_app_template_filter(recorded_theme_name)
blueprint.add_app_template_filter(kana.to_hiragana)


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method == "POST":
        try:
            return changed(_named(records.create_theme), _("お題を作りました。"))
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


@blueprint.get("/<theme_id>")
def show(theme_id: str) -> str:
    return theme_page(records.all_themes(db()).get(theme_id) or abort(404))


@blueprint.post("/<theme_id>/today")
def make_todays(theme_id: str) -> Response:
    if theme_id not in records.all_themes(db()):
        abort(404)
    if theme_id not in records.playable_themes(db()):
        return refused(theme_id, _("まだ言葉がありません。先に言葉を足してください。"))
    _set_todays(theme_id)
    return changed(theme_id, _("今日のお題にしました。"))


@blueprint.post("/<theme_id>/copy")
def copy(theme_id: str) -> Response:
    try:
        return changed(_named(records.copy_theme, theme_id), _("お題を作りました。"))
    except Refusal as refusal:
        return refused(theme_id, refusal)


@blueprint.post("/<theme_id>/rename")
def rename(theme_id: str) -> Response:
    if changed_since_seen("name", own_theme(theme_id).name):
        return refused(theme_id, changed_meanwhile())
    try:
        _named(records.rename_theme, own_theme(theme_id).id)
    except Refusal as refusal:
        return refused(theme_id, refusal)
    return changed(theme_id, _("保存しました。"))


@blueprint.post("/<theme_id>/delete")
def delete(theme_id: str) -> Response:
    with writing(db()):
        records.delete_theme(db(), own_theme(theme_id).id)
        if play_defaults(db()).todays_theme == theme_id:
            _set_todays(None)
    audit("deleted", N_("お題"))
    flash(_("お題を削除しました。"))
    return redirect(url_for(".index"))


def own_theme(theme_id: str) -> Theme:
    return records.own_themes(db()).get(theme_id) or abort(404)


def theme_page(theme: Theme, pasted: str = "") -> str:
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


def changed(theme_id: str, message: str) -> Response:
    audit("changed", N_("お題"))
    flash(message)
    return redirect(url_for("themes.show", theme_id=theme_id))


def refused(theme_id: str, why: Refusal | str) -> Response:
    flash(str(why), "error")
    return redirect(url_for("themes.show", theme_id=theme_id))


def _named(job: Callable[..., Result], *theme_id: str) -> Result:
    """A name needs the dictionary, for the reading by which residents ask for the theme."""
    name = request.form.get("name", "")
    if not name.strip():
        raise Refusal(_("お題の名前を入力してください。"))
    return in_dictionary_process_with_records(settings(), job, *theme_id, name)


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
