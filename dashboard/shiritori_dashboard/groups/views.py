"""Making a group, starting its lesson, and printing the day's plan."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_core.course.lessons import FRAME, MINUTES, lesson
from shiritori_core.protocol.live import StartRequest
from shiritori_core.records.groups import (
    FEWEST_MEMBERS,
    Group,
    delete_group,
    get_group,
    list_groups,
    save_group,
)
from shiritori_core.records.residents import Resident, list_residents
from shiritori_core.words.themes import builtin_themes
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.groups.forms import MembersForm, TodayForm
from shiritori_dashboard.live.tables import live_tables
from shiritori_dashboard.tables.start_views import started, table_choice
from shiritori_dashboard.web.context import db, resident_or_404, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("groups", __name__, url_prefix="/groups")
blueprint.add_app_template_global(lambda: list_groups(db()), "saved_groups")
blueprint.add_app_template_global(lesson, "course_lesson")


def _group(group_id: str) -> Group:
    return get_group(db(), group_id) or abort(404)


def _members(group: Group) -> list[Resident]:
    return [resident_or_404(member) for member in group.members]


@blueprint.route("/new", methods=["GET", "POST"])
@blueprint.route("/<group_id>/members", methods=["GET", "POST"])
def edit(group_id: str | None = None) -> ResponseReturnValue:
    with saving():
        group, residents = _group(group_id) if group_id else None, list_residents(db())
        taken = [each.name for each in list_groups(db()) if each.id != group_id]
        form = MembersForm(group, residents, taken)
        if not form.validate_on_submit():
            return render_template("groups/edit.html", form=form, group=group, residents=residents)
        group = group or Group(name=form.name.data)
        members = {member: group.members.get(member) for member in form.chosen}
        save_group(db(), group.model_copy(update={"name": form.name.data, "members": members}))
    audit("changed", N_("つどいのグループ"))
    flash(_("保存しました。"))
    return redirect(url_for(".show", group_id=group.id))


@blueprint.post("/<group_id>/delete")
def delete(group_id: str) -> ResponseReturnValue:
    delete_group(db(), group_id)
    audit("deleted", N_("つどいのグループ"))
    flash(_("グループを削除しました。"))
    return redirect(url_for("start.new"))


@blueprint.route("/<group_id>", methods=["GET", "POST"])
def show(group_id: str) -> ResponseReturnValue:
    """Both of its buttons keep the lesson and who is away, so the table offers the same."""
    with saving():
        group = _group(group_id)
        if len(group.members) < FEWEST_MEMBERS:
            flash(_("メンバーが足りません。選び直してください。"), "warning")
            return redirect(url_for(".edit", group_id=group.id))
        form = TodayForm(group)
        if saved := form.validate_on_submit():
            group = save_group(db(), form.changed_group())
    if saved and "plan" in request.form:
        return redirect(url_for(".plan", group_id=group.id))
    if saved and started(request.form.get("table"), _start_request(group)):
        return redirect(url_for("today.show"))
    members = _members(group)
    choice = table_choice(live_tables(), members)
    return render_template("groups/show.html", group=group, members=members, form=form, **choice)


def _start_request(group: Group) -> StartRequest:
    away = group.away(today())
    return StartRequest(
        activity="course",
        kind="turns",
        lesson=group.lesson,
        group=group.id,
        group_name=group.name,
        players=[*group.members],
        away=[seat for seat, member in enumerate(group.members) if member in away],
    )


@blueprint.get("/<group_id>/plan")
def plan(group_id: str) -> str:
    group = _group(group_id)
    planned = lesson(group.lesson)
    audit("viewed", N_("つどいの進行表"))
    return render_template(
        "groups/plan.html",
        group=group,
        members=_members(group),
        away=group.away(today()),
        lesson=planned,
        theme=builtin_themes()[planned.theme_id],
        frame=FRAME,
        minutes=MINUTES,
    )
