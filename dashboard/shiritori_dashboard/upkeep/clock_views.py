"""Sets the device's clock."""

from datetime import UTC, datetime

from flask import Blueprint, flash, redirect, render_template, url_for
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import DateTimeLocalField
from wtforms.validators import InputRequired

from shiritori_core.clock import ImplausibleTime, Overruled, confirm_clock, set_clock
from shiritori_core.errors import Refusal
from shiritori_core.health import check_clock
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import db, settings
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("clock", __name__, url_prefix="/settings/clock")


class ClockForm(FlaskForm):  # type: ignore[misc]
    moment = DateTimeLocalField(
        lazy_gettext("正しい日時"),
        [InputRequired()],
        format=["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"],
        description=lazy_gettext("いま見ている端末の時刻が入ります。違うときは直してください。"),
    )


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def index() -> str | Response:
    form = ClockForm()
    if form.validate_on_submit():
        try:
            set_clock(db(), form.moment.data.replace(tzinfo=settings().time_zone))
        except ImplausibleTime:
            form.moment.errors.append(_("年を確かめてください。"))
        except Overruled:
            flash(_("本体の自動時刻合わせが、時計を別の日時に直しました。"), "error")
        except Refusal as refusal:
            message = _("ここからは時計を変えられません。パソコン側の設定で合わせてください。")
            flash(f"{message} ({refusal})", "error")
        else:
            return _done(_("時計を合わせました。"))
    now = datetime.now(UTC)
    return render_template(
        "upkeep/clock.html",
        form=form,
        now=now,
        zone=settings().time_zone.key,
        check=check_clock(settings(), db(), now),
    )


@blueprint.post("/confirm")
@admin_required
def confirm() -> Response:
    try:
        confirm_clock(db(), datetime.now(UTC))
    except ImplausibleTime:
        flash(_("年を確かめてください。"), "error")
        return redirect(url_for(".index"))
    return _done(_("いまの時計を正しいものとして扱います。"))


def _done(message: str) -> Response:
    audit("changed", N_("時計"))
    flash(message)
    return redirect(url_for(".index"))
