"""Starting a session at a table, and steering the one that is on."""

from typing import Any

import pydantic
from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from werkzeug import Response
from wtforms import IntegerField, RadioField, SelectChoice, SelectMultipleField, StringField
from wtforms.validators import NumberRange, Optional, ValidationError

from shiritori_core.activities import OFFERS, THEMELESS
from shiritori_core.addresses import as_reached
from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import (
    MAX_GROUP,
    MAX_NAMED_PLAYERS,
    NO_THEME,
    Action,
    StartRequest,
)
from shiritori_core.records.preferences import PlayDefaults, play_defaults
from shiritori_core.records.residents import Resident, list_residents
from shiritori_core.records.themes import playable_themes
from shiritori_core.screen_address import screen_address
from shiritori_core.words.themes import seasonal_theme
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live.client import TableDown
from shiritori_dashboard.live.tables import OWN, LiveTables, client_of, live_tables, table_units
from shiritori_dashboard.tables.play_defaults_views import PlayForm, fields_of
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.security import LOOPBACK_NAMES, host_name
from shiritori_dashboard.web.theme_names import theme_name
from shiritori_dashboard.web.units import choose_unit
from shiritori_dashboard.web.wording import ACTIVITIES

blueprint = Blueprint("start", __name__)

ALOUD = "aloud"
ALWAYS_SUGGESTED = ("food", "animals", NO_THEME, ALOUD)
FOR_SMALL_THEMES = [id_ for id_, offer in OFFERS.items() if offer.themes in ("riddles", "any")]


class StartForm(PlayForm):
    table = StringField()
    residents = SelectMultipleField(default=list)
    guests = IntegerField(
        _l("ゲストの人数"),
        [Optional(), NumberRange(0, MAX_GROUP)],
        default=0,
        description=_l("名前は残りません。だれも選ばなければ、ゲストひとりで遊びます。"),
    )
    group = RadioField(
        _l("ふたり以上のとき"),
        choices=[SelectChoice("together", _l("みんなで")), SelectChoice("turns", _l("順番に"))],
        default="together",
        description=_l(
            "「みんなで」は、だれが答えてもかまいません。「順番に」は、ひとりずつお名前を呼びます。"
        ),
    )
    theme = RadioField()
    audio = RadioField(
        _l("マイクとスピーカー"),
        choices=[SelectChoice("auto", _l("自動")), SelectChoice("browser", _l("画面のもの"))],
        default="auto",
    )

    def players(self) -> list[str | None]:
        guests = [None] * min(self.guests.data or 0, MAX_GROUP)
        return [*dict.fromkeys(self.residents.data), *guests] or [None]

    def validate_group(self, group: RadioField) -> None:
        if (offer := OFFERS.get(self.activity.data)) and offer.is_solo and len(self.players()) > 1:
            raise ValidationError(_("「%(name)s」は、おひとりで行います。", name=_(offer.name)))
        limit = MAX_NAMED_PLAYERS if group.data == "turns" else MAX_GROUP
        if len(self.players()) > limit:
            raise ValidationError(
                _("この遊び方でいっしょに遊べるのは%(limit)d人までです。", limit=limit)
            )

    def start_request(self) -> StartRequest:
        left_open = self.theme.data == ALOUD or self.activity.data in THEMELESS
        return StartRequest(
            players=self.players(),
            kind=self.group.data if len(self.players()) > 1 else "solo",
            activity=self.activity.data,
            theme=None if left_open else self.theme.data,
            mode=self.mode.data,
            rules=self.house_rules(),
            minutes=self.minutes.data,
            audio=self.audio.data,
        )


@blueprint.route("/start", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    residents, defaults = list_residents(db()), play_defaults(db())
    themes = playable_themes(db())
    names = {theme.id: theme_name(theme) for theme in themes.values()}
    too_small = {theme.id for theme in themes.values() if not theme.chains}
    names |= {NO_THEME: _("お題なし"), ALOUD: _("声で選ぶ")}
    asked = request.args.get("theme")
    first = (asked, defaults.todays_theme, seasonal_theme(today()), *ALWAYS_SUGGESTED)
    suggested = [theme_id for theme_id in dict.fromkeys(first) if theme_id in names]
    form = StartForm(
        data=fields_of(defaults) | {"activity": _first_activity(defaults, asked in too_small)},
        residents=request.args.getlist("resident"),
        theme=next((each for each in (asked, defaults.todays_theme) if each in names), ALOUD),
    )
    form.residents.choices = [resident.id for resident in residents]
    form.theme.choices = list(names)
    if form.validate_on_submit() and started(form.table.data, form.start_request()):
        return redirect(url_for("today.show"))
    tables, players = live_tables(), [one for one in residents if one.id in form.residents.data]
    units = sorted(({one.unit for one in residents} | table_units()) - {""})
    unit = "" if tables.is_lone else choose_unit(units)
    return render_template(
        "tables/start.html",
        form=form,
        units=units,
        unit=unit,
        residents=[one for one in residents if unit in ("", one.unit) or one in players],
        **table_choice(tables, players, unit),
        theme_names=names,
        suggested=suggested,
        too_small=too_small,
        themeless=THEMELESS,
        for_small_themes=FOR_SMALL_THEMES,
        theme_notes={seasonal_theme(today()): _("季節"), defaults.todays_theme: _("今日のお題")},
    )


def table_choice(tables: LiveTables, players: list[Resident], unit: str = "") -> dict[str, Any]:
    """For `_which_table.html`. The unit narrows the tables, but never drops the chosen one."""
    chosen = request.form.get("table") or request.args.get("table")
    offered = [each for each in tables if each.serves(unit) or each.key == chosen]
    their_units = {one.unit for one in players}
    likely = [each for each in offered if each.record.unit in their_units] or offered
    if not chosen and len(likely) == 1:  # In doubt, a voice could start up in the wrong room.
        chosen = likely[0].key
    return {"tables": tables, "offered": offered or tables, "chosen_table": chosen}


def _first_activity(defaults: PlayDefaults, for_a_small_theme: bool) -> str:
    if request.method == "POST":
        return "shiritori"  # if the request names none
    if request.args.get("activity") in ACTIVITIES:
        return request.args["activity"]
    if for_a_small_theme and defaults.activity not in FOR_SMALL_THEMES:
        return "gathering"
    return defaults.activity


@blueprint.post("/table/<any(pause, resume, stop, next, arrive, leave):kind>")
def steer(kind: str) -> Response:
    details = {name: request.args[name] for name in ("text", "position") if name in request.args}
    try:
        client_of(request.args.get("table")).act(Action.model_validate({"kind": kind, **details}))
    except (Refusal, pydantic.ValidationError):
        flash(_("テーブルの様子が変わったため、この操作はできませんでした。"), "warning")
    else:
        if kind == "stop":
            flash(_("終わりにしました。"))
    return redirect(url_for("today.show"))


@blueprint.get("/table/screen")
def screen() -> Response:
    """The key opens the screen only on the device itself. Any other browser has to be paired."""
    client_of(OWN)  # A hub may have no table of its own.
    if host_name() in LOOPBACK_NAMES:
        return redirect(screen_address(settings()))
    if address := as_reached(settings().table_url, host_name()):
        return redirect(address)
    flash(_("テーブルの画面は、本体のブラウザで開いてください。"), "warning")
    return redirect(url_for("today.show"))


def started(key: str | None, start: StartRequest) -> bool:
    tables = live_tables()
    where = tables.find(key) if key or tables.is_lone else None
    if where is None:
        flash(_("どのテーブルで遊ぶか、選んでください。"), "error")
        return False
    for other in tables:
        if other is not where and not other.is_free and other.players.intersection(start.players):
            flash(_("選んだ方は、いま %(place)s で遊んでいます。", place=other.place), "error")
            return False
    client = client_of(where.key)
    try:
        client.start(start)
    except (TableDown, Refusal) as error:
        status = client.status()
        if status and status.session:
            flash(_("いまの言葉遊びを終えてから、はじめてください。"), "error")
        elif not tables.is_lone and isinstance(error, TableDown):
            flash(_("%(place)s から応答がありません。", place=where.place), "error")
        elif status:  # The page itself says when a lone table is down.
            flash(_("はじめられませんでした。%(why)s", why=error), "error")
        return False
    audit("changed", N_("しりとりの開始"))
    activity = _(ACTIVITIES[start.activity])
    if tables.is_lone:
        flash(_("%(activity)sをはじめました。", activity=activity))
    else:
        flash(_("%(place)s で、%(activity)sをはじめました。", place=where.place, activity=activity))
    return True
