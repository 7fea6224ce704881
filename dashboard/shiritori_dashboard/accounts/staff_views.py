"""Staff accounts, which the administrator keeps."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from wtforms import BooleanField

from shiritori_dashboard.accounts import fields
from shiritori_dashboard.accounts import staff as accounts
from shiritori_dashboard.accounts.access import admin_required, current_staff, guesses
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.passwords import hash_password
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, saving

blueprint = Blueprint("staff", __name__, url_prefix="/settings/staff")


class NewStaffForm(FlaskForm):  # type: ignore[misc]
    name = fields.staff_name_field()
    password = fields.new_password_field()
    again = fields.password_again_field()
    admin = BooleanField(
        lazy_gettext("管理者にする"),
        description=lazy_gettext("管理者は、職員の追加やデータの削除もできます。"),
    )


class StaffForm(EditForm, NewStaffForm):
    password = fields.new_password_field(optional=True)
    active = BooleanField(
        lazy_gettext("ログインできる"),
        description=lazy_gettext("退職した職員は、チェックを外します。履歴は残ります。"),
    )


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def index() -> ResponseReturnValue:
    form = NewStaffForm()
    if form.validate_on_submit():
        password_hash = hash_password(form.password.data)
        staff = accounts.Staff(
            name=form.name.data, password_hash=password_hash, admin=form.admin.data
        )
        if _saved(staff, form):
            return redirect(url_for(".index"))
    return render_template("accounts/staff.html", form=form, accounts=accounts.list_staff(db()))


@blueprint.route("/<staff_id>", methods=["GET", "POST"])
@admin_required
def edit(staff_id: str) -> ResponseReturnValue:
    with saving():
        staff = accounts.get_staff(db(), staff_id) or abort(404)
        form = StaffForm(obj=staff)
        if form.validate_on_submit():
            changes = {name: form[name].data for name in ("name", "admin", "active")}
            if form.password.data.strip():
                changes["password_hash"] = hash_password(form.password.data)
            if _saved(staff.model_copy(update=changes), form):
                stepped_down = staff.id == current_staff().id and not form.admin.data
                return redirect(url_for("today.show" if stepped_down else ".index"))
    return render_template("accounts/staff_edit.html", form=form, account=staff)


def _saved(staff: accounts.Staff, form: NewStaffForm) -> bool:
    try:
        accounts.save_staff(db(), staff)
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
