"""The residents' list, each resident's page, and their details."""

from itertools import chain, islice
from statistics import median
from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, get_resident, list_residents, save_resident
from shiritori_core.records.themes import playable_themes
from shiritori_core.words.kana import to_hiragana
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.charts import Chart, chart
from shiritori_dashboard.residents.forms import VOICE_STEPS, ResidentForm
from shiritori_dashboard.sessions.measures import habits, trends
from shiritori_dashboard.sessions.measures.overview import standing
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("residents", __name__, url_prefix="/residents")
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(wording=wording))

SESSIONS_LISTED = 5
LATELY = 5  # sessions


class Trend(NamedTuple):
    chart: Chart
    usual: float | None  # None until there is a baseline
    lately: float | None


def resident_or_404(resident_id: str) -> Resident:
    return get_resident(db(), resident_id) or abort(404)


def units() -> list[str]:
    return list(dict.fromkeys(resident.unit for resident in list_residents(db()) if resident.unit))


def _searchable(text: str) -> str:
    return "".join(to_hiragana(text).lower().split())


@blueprint.get("")
def index() -> str:
    archived, search = "archived" in request.args, request.args.get("search", "")
    standings = [
        standing(db(), resident)
        for resident in list_residents(db(), archived=archived)
        if _searchable(search)
        in _searchable(
            f"{resident.name}|{resident.kana}|{resident.roster_id or ''}|{resident.unit}"
        )
    ]
    audit("viewed", N_("利用者の一覧"))
    return render_template(
        "residents/index.html",
        standings=standings,
        archived=archived,
        search=search,
        year=today().year,
        any_archived=db().table("residents").count_where("archived"),
    )


def _trend(window: list[Visit], measure: trends.Measure, least_top: int) -> Trend:
    points = [(visit.session.day, value) for visit, value in trends.series(window, measure)]
    values = [value for _day, value in points]
    usual = trends.usual(values) if len(values) > trends.BASELINE else None
    marked = trends.worse_run(values) if measure in trends.WATCHED else []
    drawn = chart(points, least_top=least_top, usual=usual, marked=marked)
    return Trend(drawn, usual, median(values[-LATELY:]) if values else None)


@blueprint.get("/<resident_id>")
def show(resident_id: str) -> str:
    resident = resident_or_404(resident_id)
    everything = Selection(resident.id)
    windows = trends.trend_windows(visits(db(), everything))
    asked_for = (each for mode, each in windows.items() if mode == request.args.get("mode"))
    window = next(chain(asked_for, windows.values()), [])
    recent = list(islice(habits.played(db(), everything), trends.WINDOW))
    weeks = habits.days_by_week(db(), resident.id, today())
    minutes = habits.counted_minutes(db(), resident.id)
    preferred = (request.args.get("gathering"), resident.gathering_theme, *minutes)
    gathered = next((minutes[theme_id] for theme_id in preferred if theme_id in minutes), [])
    audit("viewed", N_("利用者のページ"), resident.id)
    return render_template(
        "residents/show.html",
        resident=resident,
        window=window,
        modes=list(windows),
        flags=trends.all_flags(windows),
        participation=chart(list(weeks.items()), least_top=4),
        unaided=_trend(window, "unaided_percent", 100),
        support=_trend(window, "support", 50),
        answer_time=_trend(window, "answer_seconds", 10),
        gathering_themes={theme_id: each[-1][1].theme_name for theme_id, each in minutes.items()},
        gathering=gathered[-1][1] if gathered else None,
        gathered=chart([(day, each.first_minute) for day, each in gathered], least_top=10),
        fixture=resident.gathering_theme and playable_themes(db()).get(resident.gathering_theme),
        baseline=trends.BASELINE,
        lately=LATELY,
        recent=recent,
        themes=habits.themes_played(recent).most_common(5),
        words=habits.words_said(db(), recent).most_common(12),
        visits=list(islice(visits(db(), everything), SESSIONS_LISTED)),
        voice_steps=VOICE_STEPS,
    )


@blueprint.route("/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    return _details(None)


@blueprint.route("/<resident_id>/edit", methods=["GET", "POST"])
def edit(resident_id: str) -> ResponseReturnValue:
    return _details(resident_id)


def _details(resident_id: str | None) -> ResponseReturnValue:
    with saving():
        resident = resident_or_404(resident_id) if resident_id else None
        form = ResidentForm(resident)
        if form.validate_on_submit():
            kept = resident.model_dump() if resident else {}
            saved = save_resident(db(), Resident.model_validate(kept | form.values()))
            audit("changed", N_("利用者の情報と設定"), saved.id)
            flash(_("保存しました。"))
            return redirect(url_for(".show", resident_id=saved.id))
    if resident:
        audit("viewed", N_("利用者の情報と設定"), resident.id)
    return render_template("residents/edit.html", form=form, resident=resident, units=units())


@blueprint.post("/<resident_id>/archive")
def archive(resident_id: str) -> ResponseReturnValue:
    archived = request.form.get("archived") == "1"
    with writing(db()):
        save_resident(db(), resident_or_404(resident_id).model_copy(update={"archived": archived}))
    audit("changed", N_("退所・在籍の別"), resident_id)
    flash(_("退所された方に移しました。記録は残ります。") if archived else _("一覧に戻しました。"))
    return redirect(url_for(".show", resident_id=resident_id))
