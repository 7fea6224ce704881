"""The administrator of a hub invites, names and removes its tables."""

import unicodedata
from datetime import UTC, datetime, timedelta
from typing import cast

from flask import Blueprint, abort, current_app, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import StringField
from wtforms.validators import DataRequired, Length, ValidationError

from shiritori_core.protocol.invitation import Invitation
from shiritori_core.records import tables
from shiritori_core.records.residents import MAX_NAME
from shiritori_core.records.tables import HomeTable
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.forms import single_spaced
from shiritori_dashboard.hub.invitations import invite
from shiritori_dashboard.live.tables import (
    home_tables,
    live_tables,
    name_of,
    table_or_404,
    table_units,
)
from shiritori_dashboard.live.watch import watch
from shiritori_dashboard.web.context import db, settings
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, saving

blueprint = Blueprint("tables", __name__, url_prefix="/settings/tables")


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _units() -> list[str]:
    lived_in = {unit for (unit,) in db().execute("select unit from residents where not archived")}
    return sorted((lived_in | table_units()) - {""})


def _as_on_the_roster(unit: str) -> str:
    """２階 is the roster's 2階, or the unit would be split in two."""
    units = [] if unit in _units() else _units()
    return next((each for each in units if _folded(each) == _folded(unit)), unit)


def _invitations() -> dict[str, str]:
    """By table, in memory alone."""
    return cast(dict[str, str], current_app.extensions.setdefault("invitations", {}))


def _invite(name: str, unit: str) -> str:
    """The table's ID. Asked again, it is the same, as its number may have been noted down."""
    for each in tables.list_tables(db()):
        if (each.state, each.name, each.unit) == (
            "invited",
            name,
            unit,
        ) and each.id in _invitations():
            return each.id
    number = invite(settings(), db(), name, unit, previewed=True)
    table_id = Invitation.read(number).table_id
    _invitations()[table_id] = number
    return table_id


class TableForm(FlaskForm):  # type: ignore[misc]
    name = StringField(
        lazy_gettext("テーブルの名前"),
        [DataRequired(), Length(max=tables.LONGEST_NAME)],
        filters=[single_spaced],
        description=lazy_gettext("呼び出しに出ます。「2階の食堂」のように、置く場所を書きます。"),
        render_kw={"autocomplete": "off"},
    )
    unit = StringField(
        lazy_gettext("ユニット"),
        [Length(max=MAX_NAME)],
        filters=[single_spaced],
        description=lazy_gettext("空けておくと、どのユニットの画面にも出ます。"),
        render_kw={"list": "units"},
    )
    editing: HomeTable | None = None

    def validate_name(self, name: StringField) -> None:
        if not name.data.isprintable():
            raise ValidationError(_("使えない文字が入っています。"))
        mine = _folded(name.data), _folded(self.unit.data)
        for other in home_tables():
            itself = self.editing and other.id == self.editing.id
            if not itself and (_folded(name_of(other)), _folded(other.unit)) == mine:
                raise ValidationError(_("同じ名前のテーブルがあります。"))


class RenameForm(EditForm, TableForm):
    pass


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def index() -> ResponseReturnValue:
    if not watch().is_hub:
        return render_template("tables/not_a_hub.html")
    form, listed = TableForm(), tables.list_tables(db())
    if form.validate_on_submit():
        if len(listed) >= tables.MOST_TABLES:
            flash(_("つなげるテーブルは%(count)d台までです。", count=tables.MOST_TABLES), "error")
        else:
            table_id = _invite(form.name.data, _as_on_the_roster(form.unit.data))
            audit("changed", N_("テーブルの追加"))
            return redirect(url_for(".invitation", key=table_id))
    return render_template(
        "tables/index.html",
        form=form,
        units=_units(),
        tables=live_tables(),
        name_of=name_of,
        invited=[each for each in listed if each.state == "invited"],
        unwiped=tables.unwiped_tables(db()),
        expired_before=datetime.now(UTC) - tables.INVITATION_LASTS,
    )


@blueprint.get("/<key>/invitation")
@admin_required
def invitation(key: str) -> ResponseReturnValue:
    found = tables.get_table(db(), key)
    if not watch().is_hub or found.state != "invited":
        return redirect(url_for(".index"))
    return render_template(
        "tables/invitation.html",
        name=found.name,
        invitation=_invitations().get(key),
        hours=tables.INVITATION_LASTS // timedelta(hours=1),
    )


@blueprint.route("/<key>", methods=["GET", "POST"])
@admin_required
def edit(key: str) -> ResponseReturnValue:
    with saving():
        found = table_or_404(key) if watch().is_hub else abort(404)
        form = RenameForm(obj=found)
        form.editing = found
        if form.validate_on_submit():
            tables.rename_table(db(), found.id, form.name.data, _as_on_the_roster(form.unit.data))
            audit("changed", N_("テーブルの名前"))
            flash(_("保存しました。"))
            return redirect(url_for(".index"))
    return render_template(
        "tables/edit.html", form=form, table=found, name=name_of(found), units=_units()
    )


@blueprint.post("/<key>/<any(remove, withdraw):deed>")
@admin_required
def remove(key: str, deed: str) -> Response:
    """An invitation that was used after the page was drawn is a table by now, and stays."""
    with saving():
        found = tables.get_table(db(), key)
        if found.id is None:
            abort(404)
        if deed == "withdraw" and found.state == "joined":
            flash(_("このテーブルは、もうつながっています。"), "warning")
            return redirect(url_for(".index"))
        if deed == "withdraw" and found.state == "removed":
            tables.cut_off(db(), key)
        tables.remove_table(db(), key)
    audit("deleted", N_("テーブルの取り外し"))
    flash(
        _("招待を取り消しました。") if found.state == "invited" else _("テーブルを取り外しました。")
    )
    return redirect(url_for(".index"))
