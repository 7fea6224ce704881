"""Joining a hub hands it every record, so on a table in use that is for its administrator."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from wtforms import StringField
from wtforms.validators import DataRequired, Length

from shiritori_core.protocol.live import JOIN_SECONDS, LONGEST_INVITATION
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live.watch import watch
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("joining", __name__, url_prefix="/settings/join")

CAUSES = {
    "mistyped": N_("番号が合いません。1けたずつ確かめてください。"),
    "unreachable": N_(
        "親機が見つかりません。親機の電源と、同じネットワークにつながっているかを確かめてください。"
    ),
    "used": N_("この番号は、使用済みか期限切れです。親機で、新しい招待番号を発行してください。"),
    "already_joined": N_("このテーブルは、もうつながっています。"),
    "is_hub": N_("この本体は親機なので、ほかの親機にはつなげません。"),
}


class JoinForm(FlaskForm):  # type: ignore[misc]
    invitation = StringField(
        lazy_gettext("招待番号"),
        [DataRequired(), Length(max=LONGEST_INVITATION)],
        description=lazy_gettext("親機のダッシュボードの「設定」→「テーブル一覧」で発行します。"),
        render_kw={"inputmode": "numeric", "autocomplete": "off"},
    )


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def join() -> ResponseReturnValue:
    if watch().is_hub:
        return redirect(url_for("tables.index"))
    form = JoinForm()
    if form.validate_on_submit():
        asked = {"invitation": form.invitation.data}
        own_table = watch().client(None)
        cause = own_table.request("POST", "/api/join", asked, seconds=JOIN_SECONDS)["refused"]
        if cause is None:
            audit("changed", N_("親機への接続"))
            return redirect(url_for("today.show"))
        form.invitation.errors.append(_(CAUSES[cause]))
    return render_template("tables/join.html", form=form)
