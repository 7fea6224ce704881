"""How a session is played: the fields shared by starting one and by the home's defaults."""

from dataclasses import asdict
from typing import Any

from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, RadioField, SelectChoice, SelectField
from wtforms.validators import InputRequired, NumberRange

from shiritori_core.records.preferences import PlayDefaults
from shiritori_core.words.rules import HouseRules
from shiritori_dashboard.web.wording import ACTIVITIES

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
        lazy_gettext("何をして遊ぶか"),
        choices=[
            SelectChoice(key, lazy_gettext(name))
            for key, name in ACTIVITIES.items()
            if key != "course"  # A saved group starts it.
        ],
        description=lazy_gettext(
            "「おまかせ」は、短い言葉遊びをひとつしてから、しりとりをします。"
        ),
    )
    minutes = IntegerField(lazy_gettext("1回の長さ（分）"), [InputRequired(), NumberRange(1, 60)])
    mode = RadioField(
        lazy_gettext("進め方"),
        choices=[
            SelectChoice("gentle", lazy_gettext("やさしい")),
            SelectChoice("classic", lazy_gettext("勝ち負けあり")),
        ],
        description=lazy_gettext(
            "「やさしい」に勝ち負けはありません。「勝ち負けあり」は、「ん」や同じ言葉で勝負がつきます。"
        ),
    )
    long_vowel = BooleanField(lazy_gettext("のばす音は母音で続ける（コーヒー → い）"))
    whole_mora = BooleanField(lazy_gettext("小さい字は前の字ごと続ける（電車 → しゃ）"))
    either_voicing = BooleanField(lazy_gettext("濁点はあってもなくてもよい（か ＝ が）"))
    skip_final_n = BooleanField(lazy_gettext("「ん」で終わったら前の字で続ける（みかん → か）"))
    length = SelectField(
        lazy_gettext("言葉の長さ"),
        coerce=int,
        choices=[
            SelectChoice(ANY_LENGTH, lazy_gettext("決めない")),
            *(
                SelectChoice(count, lazy_gettext("%(count)d音以上", count=count))
                for count in range(2, 7)
            ),
        ],
    )
    exact_length = BooleanField(lazy_gettext("ちょうどその長さの言葉だけにする"))

    def house_rules(self) -> HouseRules:
        return HouseRules(
            long_vowel=self.long_vowel.data,
            whole_mora=self.whole_mora.data,
            either_voicing=self.either_voicing.data,
            skip_final_n=self.skip_final_n.data,
            length=self.length.data or None,
            exact_length=bool(self.length.data and self.exact_length.data),
        )
