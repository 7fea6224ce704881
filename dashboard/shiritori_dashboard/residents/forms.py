"""The forms for a resident's details and settings, and for what staff checked about a flag."""

import re
from typing import Any

from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_wtf import FlaskForm
from wtforms import (
    Field,
    IntegerField,
    SelectChoice,
    SelectField,
    SelectMultipleField,
    StringField,
    TextAreaField,
)
from wtforms.validators import DataRequired, InputRequired, Length, NumberRange, ValidationError

from shiritori_core.records.residents import MAX_AVOIDED, MAX_NAME, WEEK, Resident
from shiritori_core.records.themes import playable_themes
from shiritori_dashboard.residents.roster.cells import is_kana, tidy, tidy_id, tidy_kana
from shiritori_dashboard.residents.roster.consent_form import ConsentForm
from shiritori_dashboard.residents.roster.dates import EARLIEST_BIRTH, parse_date
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.choices import choices
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.language import N_, weekdays
from shiritori_dashboard.web.stale import EditForm
from shiritori_dashboard.web.theme_names import theme_name

VOICE_STEPS: dict[str, dict[float, str]] = {
    "speed": {0.7: N_("とてもゆっくり"), 0.8: N_("ゆっくり"), 0.9: N_("標準"), 1.05: N_("速め")},
    "pitch": {-4: N_("低め"), -2: N_("標準"), 0: N_("高め")},
    "volume": {0.5: N_("小さめ"), 0.7: N_("標準"), 0.85: N_("大きめ"), 1: N_("最大")},
}
MOST_NOTE_LETTERS = 200
_SHORT = Length(max=MAX_NAME)


def _switch(label: str) -> SelectField:
    offered = choices({"on": N_("する"), "off": N_("しない")})
    return SelectField(label, choices=offered, coerce=lambda value: value in (True, "on"))


class ResidentForm(EditForm, ConsentForm):
    name = StringField(
        _l("氏名"),
        [DataRequired(), _SHORT],
        filters=[tidy],
        description=_l("姓と名の間に空白を入れてください。"),
    )
    kana = StringField(
        _l("ふりがな"),
        [_SHORT],
        filters=[tidy_kana],
        description=_l("テーブルがお名前を正しく読むために使います。"),
    )
    roster_id = StringField(_l("利用者ID"), [_SHORT], filters=[tidy_id])
    unit = StringField(_l("ユニット"), [_SHORT], filters=[tidy], render_kw={"list": "units"})
    born = StringField(_l("生年月日"), description=_l("例：昭和11年3月4日、1936/3/4"))
    days = SelectMultipleField(
        _l("利用曜日"),
        description=_l(
            "決まった曜日に来られる方だけ選びます。「今日」は、その曜日にだけお誘いします。"
        ),
    )
    other_days = StringField(
        _l("毎週ではない利用日"),
        [_SHORT],
        filters=[tidy],
        description=_l("例：隔週月曜、第2土曜。この日は、参加の少なさの判断に使いません。"),
    )
    call_name = StringField(
        _l("テーブルからの呼び方"),
        [_SHORT],
        filters=[tidy],
        description=_l("空欄なら「姓＋さん」です。かなで書くと確実です。例：はなさん"),
    )
    wait_seconds = IntegerField(_l("答えを待つ時間（秒）"), [InputRequired(), NumberRange(5, 120)])
    fixed_level = SelectField(
        _l("言葉選びの手助け"),
        choices=choices({0: N_("ご本人に合わせる")} | wording.LEVELS),
        coerce=int,
    )
    speed = SelectField(_l("話す速さ"), coerce=float)
    pitch = SelectField(_l("声の高さ"), coerce=float)
    volume = SelectField(_l("声の大きさ"), coerce=float)
    hears_remarks = _switch(_l("言葉にひとこと添える"))
    asked_about_past = _switch(_l("昔のことをたずねる"))
    told_date = _switch(_l("今日の日付を伝える"))
    gathering_theme = SelectField(
        _l("毎週の言葉集め"),
        description=_l(
            "「おまかせ」で週に1回、同じお題の言葉集めをします。"
            "「野菜」は長谷川式（HDS-R）の設問と同じで、練習すると検査の結果が変わるため、避けてください。"
        ),
    )
    avoid = TextAreaField(
        _l("避ける言葉"),
        description=_l(
            "テーブルはこれらの言葉を言わず、おたよりにも載せません。「、」で区切ります。"
        ),
    )

    def __init__(self, resident: Resident | None) -> None:
        self.resident = resident
        shown = (resident or Resident.model_construct(name="")).model_dump()
        shown["born"] = shown["born"] and f"{shown['born']:%Y/%m/%d}"
        shown["avoid"] = "、".join(shown["avoid"])
        shown["fixed_level"] = shown["fixed_level"] or 0
        shown["consent_by"] = shown["consent_by"] or ""
        themes = playable_themes(db())
        if shown["gathering_theme"] not in themes:
            shown["gathering_theme"] = ""
        super().__init__(data=shown)
        self.days.choices = [SelectChoice(day, weekdays([day])) for day in WEEK]
        self.gathering_theme.choices = [
            SelectChoice("", _("しない")),
            *(SelectChoice(theme.id, theme_name(theme)) for theme in themes.values()),
        ]
        for name, steps in VOICE_STEPS.items():
            offered = {shown[name]: N_("いまの設定")} | steps
            self[name].choices = choices(dict(sorted(offered.items())))

    def validate_kana(self, field: Field) -> None:
        if not is_kana(field.data):
            raise ValidationError(_("ひらがなかカタカナで入力してください。"))

    def validate_roster_id(self, field: Field) -> None:
        query = "select name from residents where roster_id = ? and id is not ?"
        own_id = self.resident.id if self.resident else None
        if holder := db().execute(query, [field.data, own_id]).fetchone():
            raise ValidationError(_("この ID は %(name)s さんが使っています。", name=holder[0]))

    def validate_born(self, field: Field) -> None:
        try:
            self.birthday = parse_date(text) if (text := tidy(field.data)[:MAX_NAME]) else None
        except ValueError:
            raise ValidationError(_("日付として読めません。")) from None
        if self.birthday and not EARLIEST_BIRTH <= self.birthday <= today():
            raise ValidationError(_("今日までの日付にしてください。"))

    def validate_avoid(self, field: Field) -> None:
        words = filter(None, re.split(r"[\s、,，;；/／。「」]+", tidy(field.data)))
        self.avoided = tuple(dict.fromkeys(words))
        if len(self.avoided) > MAX_AVOIDED or any(len(word) > MAX_NAME for word in self.avoided):
            raise ValidationError(
                _("%(words)d語まで、1語は%(most)d文字までです。", words=MAX_AVOIDED, most=MAX_NAME)
            )

    def values(self) -> dict[str, Any]:
        return {
            **self.data,
            **super().values(),
            "roster_id": self.roster_id.data or None,
            "born": self.birthday,
            "days": tuple(day for day in WEEK if day in (self.days.data or ())),
            "fixed_level": self.fixed_level.data or None,
            "gathering_theme": self.gathering_theme.data or None,
            "avoid": self.avoided,
        }


class AnswerForm(FlaskForm):  # type: ignore[misc]
    checked = SelectMultipleField(choices=list(wording.CHECKS))
    note = StringField(_l("ひとこと（任意）"), [Length(max=MOST_NOTE_LETTERS)], filters=[tidy])

    def validate_note(self, note: Field) -> None:
        if not (note.data or self.checked.data):
            raise ValidationError(_("確認したことを選ぶか、ひとこと書いてください。"))
