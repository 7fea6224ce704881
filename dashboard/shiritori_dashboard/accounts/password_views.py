"""Changing one's own password."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_dashboard.accounts.access import current_staff, sign_in
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.forms import PasswordForm
from shiritori_dashboard.accounts.passwords import hash_password, is_password
from shiritori_dashboard.accounts.staff import login_of, save_staff
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("password", __name__, url_prefix="/settings/password")


@blueprint.route("", methods=["GET", "POST"])
def change() -> ResponseReturnValue:
    form, staff = PasswordForm(), current_staff()
    if not form.validate_on_submit() or not form.proves(
        form.current,
        login_of(staff.name),
        lambda: is_password(form.current.data, staff.password_hash),
        _("いまのパスワードが合いません。"),
    ):
        return render_template("accounts/password.html", form=form)
    changed = {"password_hash": hash_password(form.password.data)}
    # The change ends every login of this account, so this browser gets a new one.
    sign_in(save_staff(db(), staff.model_copy(update=changed)))
    audit("changed", N_("自分のパスワード"))
    flash(_("パスワードを変えました。"))
    return redirect(url_for("settings.index"))
