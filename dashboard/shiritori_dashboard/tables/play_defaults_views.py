"""How the home plays, unless staff choose otherwise for one session."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import SelectChoice, SelectField, StringField
from wtforms.validators import Length

from shiritori_core.records.preferences import PlayDefaults, play_defaults, set_play_defaults
from shiritori_core.records.themes import playable_themes
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.tables.play_form import PlayForm, fields_of
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, saving
from shiritori_dashboard.web.theme_names import theme_name

blueprint = Blueprint("play_defaults", __name__, url_prefix="/settings/play")


class DefaultsForm(EditForm, PlayForm):
    todays_theme = SelectField(
        lazy_gettext("今日のお題"),
        description=lazy_gettext("はじめる画面で、いちばん先に出ます。変えるまでそのままです。"),
    )
    place = StringField(
        lazy_gettext("「ここはどこ」と聞かれたときの、施設の名前"),
        [Length(max=40)],
        description=lazy_gettext(
            "ユニットの名前を添えて答えます。空のときと、日付を伝えない方には、答えません。"
        ),
    )


@blueprint.route("", methods=["GET", "POST"])
def edit() -> ResponseReturnValue:
    with saving():
        defaults = play_defaults(db())
        themes = playable_themes(db())
        todays = defaults.todays_theme if defaults.todays_theme in themes else None
        form = DefaultsForm(data=fields_of(defaults), todays_theme=todays, place=defaults.place)
        form.todays_theme.choices = [
            SelectChoice("", _("決めない")),
            *(SelectChoice(theme.id, theme_name(theme)) for theme in themes.values()),
        ]
        if not form.validate_on_submit():
            return render_template("tables/play_defaults.html", form=form)
        chosen = PlayDefaults(
            activity=form.activity.data,
            todays_theme=form.todays_theme.data or None,
            mode=form.mode.data,
            rules=form.house_rules(),
            minutes=form.minutes.data,
            place=(form.place.data or "").strip(),
        )
        set_play_defaults(db(), chosen)
    audit("changed", N_("遊び方"))
    flash(_("保存しました。次の言葉遊びから使われます。"))
    return redirect(url_for(".edit"))
