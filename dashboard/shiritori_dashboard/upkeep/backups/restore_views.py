"""Puts a backup in place of the records."""

from pathlib import Path

from flask import Blueprint, current_app, flash, redirect, render_template, url_for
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
from shiritori_dashboard.live.tables import live_tables
from shiritori_dashboard.upkeep.backups import folders, snapshots
from shiritori_dashboard.upkeep.backups.files import BadBackup
from shiritori_dashboard.upkeep.backups.passphrases import WrongPassphrase
from shiritori_dashboard.upkeep.backups.views import MAX_PASSPHRASE
from shiritori_dashboard.web.context import db, settings
from shiritori_dashboard.web.drafts import forget_drafts
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.security import LARGE_UPLOAD_BYTES, large_upload

blueprint = Blueprint("restore", __name__, url_prefix="/settings/backups/restore")

MOST_NAMES = 15  # The message travels in a cookie.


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
        lazy_gettext("記録がバックアップの時点に戻ることを確かめました"),
        [DataRequired()],
    )


@blueprint.route("", methods=["GET", "POST"])
@admin_required
@large_upload
def choose() -> str | Response:
    found = folders.backups_in([*folders.usb_sticks(), *upkeep(db()).folders])
    form = RestoreForm()
    # Nothing is chosen unasked, since a browser forgets an upload when the page comes back.
    form.found.choices = [
        SelectChoice("", _("選んでください")),
        *(SelectChoice(str(path), path.name) for path in found),
    ]
    if form.validate_on_submit() and (restored := _restore(form)):
        audit("changed", N_("バックアップからの復元"))
        forget_drafts(current_app)
        sign_out()
        _report(restored)
        following = url_for("restore_check.show") if restored.needs_check else None
        return redirect(url_for("sign_in.login", next=following))
    if form.upload.data:
        form.found.data = ""
        form.upload.errors = [_("ファイルを、もう一度選んでください。")]
    return render_template("backups/restore.html", form=form, any_found=bool(found))


def _restore(form: RestoreForm) -> snapshots.Restored | None:
    if not (form.upload.data or form.found.data):
        form.upload.errors.append(_("バックアップのファイルを選んでください。"))
        return None
    if any(each.status and not each.is_free for each in live_tables()):
        flash(_("言葉遊びの最中です。終わってから、もう一度お試しください。"), "warning")
        return None
    upload = form.upload.data
    try:
        with upload.stream if upload else folders.open_backup(Path(form.found.data)) as backup:
            return snapshots.restore(settings(), backup, form.passphrase.data, folders.usb_sticks())
    except WrongPassphrase:
        form.passphrase.errors.append(_("合言葉が違います。記録はそのままです。"))
    except BadBackup:
        flash(
            _("このファイルは壊れているか、バックアップではありません。記録はそのままです。"),
            "error",
        )
    except snapshots.NewerBackup:
        flash(_("新しい版で作ったバックアップです。先に本体を更新してください。"), "error")
    return None


def _report(restored: snapshots.Restored) -> None:
    made_at = restored.made_at and restored.made_at.astimezone(settings().time_zone)
    moment = f"{made_at:%Y/%m/%d %H:%M}" if made_at else "?"
    flash(_("%(moment)s のバックアップから復元しました。", moment=moment))
    if names := restored.admitted_staff:
        listed = "、".join(names[:MOST_NAMES]) + "…" * (len(names) > MOST_NAMES)
        flash(
            _(
                "次の職員が、バックアップの時点のパスワードでログインできます：%(names)s。"
                "退職した方は、設定の「職員」で停止してください。",
                names=listed,
            ),
            "warning",
        )
    if restored.left_residents or restored.left_sessions:
        flash(
            _(
                "バックアップにない利用者%(residents)d名と記録%(sessions)d回分は、"
                "本体の控えに残しました。つないだテーブルの記録は、自動で送り直されます。",
                residents=restored.left_residents,
                sessions=restored.left_sessions,
            ),
            "warning",
        )
