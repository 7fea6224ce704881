"""How the home plays, unless staff choose otherwise for one session."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, RadioField, SelectChoice, SelectField, StringField
from wtforms.validators import InputRequired, Length, NumberRange

from shiritori_core.activities import OFFERS
from shiritori_core.records.preferences import PlayDefaults, play_defaults, set_play_defaults
from shiritori_core.records.themes import playable_themes
from shiritori_core.words.rules import HouseRules
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, saving
from shiritori_dashboard.web.theme_names import theme_name

blueprint = Blueprint("play_defaults", __name__, url_prefix="/settings/play")


ANY_LENGTH = 0


def fields_of(defaults: PlayDefaults) -> dict[str, Any]:
    return asdict(defaults.rules) | {
        "length": defaults.rules.length or ANY_LENGTH,
        "activity": defaults.activity,
        "mode": defaults.mode,
        "minutes": defaults.minutes,
    }


class PlayForm(FlaskForm):  # type: ignore[misc]
    activity = RadioField(
        _l("何をして遊ぶか"),
        choices=[SelectChoice(key, _l(offer.name)) for key, offer in OFFERS.items()],
        description=_l("「おまかせ」は、短い言葉遊びをひとつしてから、しりとりをします。"),
    )
    minutes = IntegerField(_l("1回の長さ（分）"), [InputRequired(), NumberRange(1, 60)])
    mode = RadioField(
        _l("進め方"),
        choices=[
            SelectChoice("gentle", _l("やさしい")),
            SelectChoice("classic", _l("勝ち負けあり")),
        ],
        description=_l(
            "「やさしい」に勝ち負けはありません。「勝ち負けあり」は、「ん」や同じ言葉で勝負がつきます。"
        ),
    )
    long_vowel = BooleanField(_l("のばす音は母音で続ける（コーヒー → い）"))
    whole_mora = BooleanField(_l("小さい字は前の字ごと続ける（電車 → しゃ）"))
    either_voicing = BooleanField(_l("濁点はあってもなくてもよい（か ＝ が）"))
    skip_final_n = BooleanField(_l("「ん」で終わったら前の字で続ける（みかん → か）"))
    length = SelectField(
        _l("言葉の長さ"),
        coerce=int,
        choices=[
            SelectChoice(ANY_LENGTH, _l("決めない")),
            *(SelectChoice(n, _l("%(count)d音以上", count=n)) for n in range(2, 7)),
        ],
    )
    exact_length = BooleanField(_l("ちょうどその長さの言葉だけにする"))

    def house_rules(self) -> HouseRules:
        return HouseRules(
            long_vowel=self.long_vowel.data,
            whole_mora=self.whole_mora.data,
            either_voicing=self.either_voicing.data,
            skip_final_n=self.skip_final_n.data,
            length=self.length.data or None,
            exact_length=bool(self.length.data and self.exact_length.data),
        )


class DefaultsForm(EditForm, PlayForm):
    todays_theme = SelectField(
        _l("今日のお題"),
        description=_l("はじめる画面で、いちばん先に出ます。変えるまでそのままです。"),
    )
    place = StringField(
        _l("「ここはどこ」と聞かれたときの、施設の名前"),
        [Length(max=40)],
        description=_l(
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
