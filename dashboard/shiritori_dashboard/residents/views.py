"""The residents' list, each resident's page, and their details."""

from itertools import islice

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, all_residents, list_residents, save_resident
from shiritori_core.records.themes import playable_themes
from shiritori_core.words.kana import to_hiragana
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live.tables import live_tables
from shiritori_dashboard.residents.charts import period_charts
from shiritori_dashboard.residents.forms import VOICE_STEPS, AnswerForm, ResidentForm
from shiritori_dashboard.residents.merging import merge_residents, merged
from shiritori_dashboard.residents.period_choice import chosen_period
from shiritori_dashboard.residents.reports.goals import get_goal
from shiritori_dashboard.residents.reports.practice import practice_grid
from shiritori_dashboard.sessions.measures.answers import seen_mark
from shiritori_dashboard.sessions.measures.comparison import compare
from shiritori_dashboard.sessions.measures.overview import standing
from shiritori_dashboard.sessions.measures.reading import words_said
from shiritori_dashboard.sessions.measures.visits import Selection, visits
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.context import db, resident_or_404, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("residents", __name__, url_prefix="/residents")
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(wording=wording))

SESSIONS_LISTED = 5
FAVOURITES_FROM = 30  # sessions, since their turns have to be read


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


@blueprint.get("/<resident_id>")
def show(resident_id: str) -> str:
    return resident_page(resident_or_404(resident_id), AnswerForm())


def resident_page(resident: Resident, form: AnswerForm) -> str:
    audit("viewed", N_("利用者のページ"), resident.id)
    page = {
        "resident": resident,
        "fixture": resident.gathering_theme and playable_themes(db()).get(resident.gathering_theme),
        "voice_steps": VOICE_STEPS,
    }
    if resident.consent == "refused":
        return render_template("residents/show.html", **page)
    choice = chosen_period(usual_months=1)
    comparison = compare(db(), resident, choice.period, today())
    latest = comparison.now.played[::-1][:FAVOURITES_FROM]
    listed = comparison.now.visits[::-1] or visits(db(), Selection(resident.id))
    waiting = [] if resident.archived else standing(db(), resident).flags
    return render_template(
        "residents/show.html",
        **page,
        choice=choice,
        comparison=comparison,
        grid=practice_grid(db(), resident.id, comparison.now),
        charts=period_charts(comparison),
        goal=get_goal(db(), resident.id),
        waiting={seen_mark(flag): flag for flag in waiting},
        form=form,
        themes=comparison.now.themes.most_common(5),
        words=words_said(db(), latest).most_common(12),
        visits=list(islice(listed, SESSIONS_LISTED)),
    )


@blueprint.route("/new", methods=["GET", "POST"], endpoint="new")
@blueprint.route("/<resident_id>/edit", methods=["GET", "POST"])
def edit(resident_id: str | None = None) -> ResponseReturnValue:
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


@blueprint.route("/<resident_id>/merge", methods=["GET", "POST"])
def merge(resident_id: str) -> ResponseReturnValue:
    kept, duplicate_id = resident_or_404(resident_id), request.values.get("duplicate", "")
    result = None
    try:
        if request.method != "POST":
            result = merged(db(), kept.id, duplicate_id) if duplicate_id else None
        elif {kept.id, duplicate_id} & live_tables().players:
            flash(_("言葉遊びの最中です。終わってから、もう一度お試しください。"), "error")
        else:
            merge_residents(db(), kept.id, duplicate_id)
            audit("changed", N_("重複した登録の統合"), kept.id)
            flash(_("ひとりにまとめました。"))
            return redirect(url_for(".show", resident_id=kept.id))
    except Problem as problem:
        flash(problem.translated(), "error")
    audit("viewed", N_("利用者の一覧"))
    others = [each for each in all_residents(db()) if each.id != kept.id]
    seats = db().table("participants")
    return render_template(
        "residents/merge.html",
        kept=kept,
        duplicate=next((each for each in others if each.id == duplicate_id), None),
        result=result,
        others=others,
        sessions=[seats.count_where("resident_id = ?", [each]) for each in (kept.id, duplicate_id)],
    )
