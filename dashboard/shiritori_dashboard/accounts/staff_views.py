"""Staff accounts, which the administrator keeps."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_dashboard.accounts import staff as accounts
from shiritori_dashboard.accounts.access import admin_required, current_staff, guesses
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.forms import NewStaffForm, StaffForm
from shiritori_dashboard.accounts.passwords import hash_password
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import saving

blueprint = Blueprint("staff", __name__, url_prefix="/settings/staff")


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def index() -> ResponseReturnValue:
    form = NewStaffForm()
    if form.validate_on_submit() and _saved(form, None):
        return redirect(url_for(".index"))
    return render_template("accounts/staff.html", form=form, accounts=accounts.list_staff(db()))


@blueprint.route("/<staff_id>", methods=["GET", "POST"])
@admin_required
def edit(staff_id: str) -> ResponseReturnValue:
    with saving():
        staff = accounts.get_staff(db(), staff_id) or abort(404)
        form = StaffForm(obj=staff)
        if form.validate_on_submit() and _saved(form, staff):
            stepped_down = staff.id == current_staff().id and not form.admin.data
            return redirect(url_for("today.show" if stepped_down else ".index"))
    return render_template("accounts/staff_edit.html", form=form, account=staff)


def _saved(form: NewStaffForm, stored: accounts.Staff | None) -> bool:
    values = (stored.model_dump() if stored else {}) | form.data
    if form.password.data.strip():
        values["password_hash"] = hash_password(form.password.data)
    try:
        staff = accounts.save_staff(db(), accounts.Staff.model_validate(values))
    except accounts.NameTaken:
        form.name.errors.append(_("同じ名前の職員がいます。"))
        return False
    except accounts.LastAdministrator:
        form.admin.errors.append(_("ログインできる管理者が、ひとりは必要です。"))
        return False
    guesses().forget(accounts.login_of(staff.name))
    audit("changed", N_("職員のアカウント"))
    flash(_("保存しました。"))
    return True
