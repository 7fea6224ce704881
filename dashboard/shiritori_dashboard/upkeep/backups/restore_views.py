"""Puts a backup in place of the records."""

from pathlib import Path

from flask import Blueprint, flash, redirect, render_template, url_for
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from werkzeug import Response
from wtforms import BooleanField, PasswordField, SelectChoice, SelectField
from wtforms.validators import DataRequired, Length, Optional

from shiritori_core.records.upkeep import upkeep
from shiritori_dashboard.accounts.access import admin_required, sign_out
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.upkeep.backups import folders, snapshots
from shiritori_dashboard.upkeep.backups.files import BadBackup, WrongPassphrase
from shiritori_dashboard.upkeep.backups.views import MAX_PASSPHRASE
from shiritori_dashboard.web.context import db, settings, table
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.security import LARGE_UPLOAD_BYTES, large_upload

blueprint = Blueprint("restore", __name__, url_prefix="/settings/backups/restore")


class RestoreForm(FlaskForm):  # type: ignore[misc]
    found = SelectField(lazy_gettext("USBメモリなどにあるバックアップ（新しい順）"), [Optional()])
    upload = FileField(
        lazy_gettext("この端末にあるバックアップのファイル"),
        render_kw={"data-max-mb": LARGE_UPLOAD_BYTES >> 20},
    )
    passphrase = PasswordField(
        lazy_gettext("合言葉"),
        [DataRequired(), Length(max=MAX_PASSPHRASE)],
        render_kw={"autocomplete": "off"},
    )
    understood = BooleanField(
        lazy_gettext("記録も職員のアカウントも、バックアップの時点に戻ることを確かめました"),
        [DataRequired()],
    )


@blueprint.route("", methods=["GET", "POST"])
@admin_required
@large_upload
def choose() -> str | Response:
    plan = upkeep(db()).nightly
    found = folders.backups_in([*folders.usb_sticks(), *([plan.folder] if plan else [])])
    form = RestoreForm()
    form.found.choices = [SelectChoice(str(path), path.name) for path in found]
    if form.validate_on_submit() and _restored(form):
        audit("changed", N_("バックアップからの復元"))
        sign_out()
        flash(_("復元しました。バックアップの時点のパスワードで、ログインしてください。"))
        return redirect(url_for("sign_in.login"))
    return render_template("backups/restore.html", form=form)


def _restored(form: RestoreForm) -> bool:
    if not (form.upload.data or form.found.data):
        form.upload.errors.append(_("バックアップのファイルを選んでください。"))
        return False
    if (status := table().status()) and status.session:
        flash(_("しりとりの最中です。終わってから、もう一度お試しください。"), "warning")
        return False
    upload = form.upload.data
    backup = upload.read() if upload else folders.read_backup(Path(form.found.data))
    try:
        snapshots.restore(settings(), backup, form.passphrase.data)
    except WrongPassphrase:
        form.passphrase.errors.append(_("合言葉が違います。記録はそのままです。"))
    except BadBackup:
        flash(
            _("このファイルは壊れているか、バックアップではありません。記録はそのままです。"),
            "error",
        )
    except snapshots.NewerBackup:
        flash(_("新しい版で作ったバックアップです。先に本体を更新してください。"), "error")
    else:
        return True
    return False
