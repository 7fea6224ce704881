"""Changing one's own password."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from wtforms import ValidationError
from wtforms.fields import PasswordField

from shiritori_dashboard.accounts import fields
from shiritori_dashboard.accounts.access import current_staff, guesses, sign_in
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.passwords import hash_password, is_password
from shiritori_dashboard.accounts.sign_in_views import wait_message
from shiritori_dashboard.accounts.staff import login_of, save_staff
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("password", __name__, url_prefix="/settings/password")


class PasswordForm(FlaskForm):  # type: ignore[misc]
    current = fields.password_field(lazy_gettext("いまのパスワード"))
    password = fields.new_password_field()
    again = fields.password_again_field()

    def validate_current(self, current: PasswordField) -> None:
        login = login_of(current_staff().name)
        if wait := guesses().seconds_to_wait(login):
            raise ValidationError(wait_message(wait))
        if not is_password(current.data, current_staff().password_hash):
            raise ValidationError(_("いまのパスワードが合いません。"))
        guesses().forget(login)


@blueprint.route("", methods=["GET", "POST"])
def change() -> ResponseReturnValue:
    form = PasswordForm()
    if not form.validate_on_submit():
        return render_template("accounts/password.html", form=form)
    changed = {"password_hash": hash_password(form.password.data)}
    # The change ends every login of this account, so this browser gets a new one.
    sign_in(save_staff(db(), current_staff().model_copy(update=changed)))
    audit("changed", N_("自分のパスワード"))
    flash(_("パスワードを変えました。"))
    return redirect(url_for("settings.index"))
