"""Backups: every night, on demand, and the copies that the device has kept."""

from datetime import UTC, datetime
from pathlib import Path

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, Length

from shiritori_core.health import check_backup, check_set_aside
from shiritori_core.records.copies import damaged_names, kept_copies
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.upkeep.backups import folders
from shiritori_dashboard.upkeep.backups.files import ADVISED_PASSPHRASE
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen, saving

blueprint = Blueprint("backups", __name__, url_prefix="/settings/backups")

MAX_PASSPHRASE = 200
MAX_PATH = 300
WHY_KEPT = {
    "damaged": N_("壊れていた記録"),
    "replaced": N_("復元する前の記録"),
    "upgrade": N_("更新する前の記録"),
}


class PassphraseForm(FlaskForm):  # type: ignore[misc]
    passphrase = PasswordField(
        lazy_gettext("合言葉"),
        [DataRequired(), Length(ADVISED_PASSPHRASE, MAX_PASSPHRASE)],
        description=lazy_gettext(
            "%(count)d文字以上。紙に書いて、本体とは別の場所に保管してください。"
            "なくすと、だれにも復元できません。",
            count=ADVISED_PASSPHRASE,
        ),
        render_kw={"autocomplete": "new-password"},
    )
    again = PasswordField(
        lazy_gettext("合言葉（もう一度）"),
        [EqualTo("passphrase", lazy_gettext("2つの合言葉が同じではありません。"))],
        render_kw={"autocomplete": "new-password"},
    )


class NightlyForm(PassphraseForm):
    folder = StringField(
        lazy_gettext("保存先のフォルダ"),
        [DataRequired(), Length(max=MAX_PATH)],
        filters=[lambda text: text and text.strip()],
        description=lazy_gettext("本体にUSBメモリを挿してからこのページを開くと、自動で入ります。"),
    )


@blueprint.get("")
@admin_required
def index() -> str:
    return _index()


@blueprint.post("/nightly")
@admin_required
def start_nightly() -> str | Response:
    form = NightlyForm(prefix="nightly")
    if not form.validate() or _plan_has_changed():
        return _index(nightly=form)
    try:
        folders.start_nightly(settings(), db(), Path(form.folder.data), form.passphrase.data)
    except folders.FolderInHome:
        form.folder.errors.append(
            _("ここは記録と同じ場所なので、一緒に失われてしまいます。USBメモリを選んでください。")
        )
        return _index(nightly=form)
    except folders.UnusableFolder:
        form.folder.errors.append(
            _("このフォルダには保存できません。USBメモリが挿さっていて空きがあるか、見てください。")
        )
        return _index(nightly=form)
    audit("changed", N_("毎晩のバックアップ"))
    flash(_("最初のバックアップを保存しました。これから毎晩、自動で保存します。"))
    return redirect(url_for(".index"))


@blueprint.post("/nightly/now")
@admin_required
def run_nightly() -> Response:
    try:
        if folders.back_up_by_plan(settings(), db(), datetime.now(UTC)):
            audit("exported", N_("バックアップ"))
            flash(_("バックアップを保存しました。"))
    except folders.UnusableFolder:
        flash(_("保存できませんでした。"), "error")
    return redirect(url_for(".index"))


@blueprint.post("/nightly/stop")
@admin_required
def stop_nightly() -> Response:
    with saving():
        if upkeep(db()).nightly and _plan_has_changed():
            return redirect(url_for(".index"))
        update_upkeep(db(), nightly=None, nightly_at=None, nightly_failed=False)
    audit("changed", N_("毎晩のバックアップ"))
    flash(_("毎晩のバックアップをやめました。保存済みのファイルは残っています。"))
    return redirect(url_for(".index"))


@blueprint.post("/download")
@admin_required
def download() -> str | Response:
    form = PassphraseForm(prefix="download")
    if not form.validate():
        return _index(download=form)
    backup = folders.back_up_for_download(settings(), db(), form.passphrase.data)
    audit("exported", N_("バックアップ"))
    name = f"shiritori-{today():%Y%m%d}.age"
    return send_file(backup, "application/octet-stream", True, name)


@blueprint.post("/copies/delete")
@admin_required
def delete_copy() -> Response:
    copies = {copy.path.name: copy for copy in kept_copies(settings().database)}
    (copies.get(request.form["name"]) or abort(404)).delete()
    audit("deleted", N_("本体に残る控え"))
    flash(_("控えを削除しました。"))
    return redirect(url_for(".index"))


@blueprint.post("/damage-noted")
@admin_required
def note_damage() -> Response:
    update_upkeep(db(), damage_noted=damaged_names(settings().database))
    return redirect(url_for(".index"))


def _plan_has_changed() -> bool:
    """Since the page was drawn, and then it says so. Every plan has its own public key."""
    plan = upkeep(db()).nightly
    if changed := changed_since_seen("plan", plan and plan.recipient):
        flash(changed_meanwhile(), "error")
    return changed


def _index(nightly: NightlyForm | None = None, download: PassphraseForm | None = None) -> str:
    plan = upkeep(db()).nightly
    folder = plan.folder if plan else next(iter(folders.usb_sticks()), "")
    return render_template(
        "backups/index.html",
        plan=plan,
        nights=folders.NIGHTS_KEPT,
        status=check_backup(settings(), db(), datetime.now(UTC)),
        damage=check_set_aside(settings(), db()),
        nightly=nightly or NightlyForm(None, prefix="nightly", folder=str(folder)),
        download=download or PassphraseForm(None, prefix="download"),
        copies=kept_copies(settings().database),
        why_kept=WHY_KEPT,
    )
