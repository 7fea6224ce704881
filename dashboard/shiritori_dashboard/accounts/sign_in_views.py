"""The first run, signing in, locking, and the choice of language."""

import re
import secrets
import unicodedata
from datetime import timedelta

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.first_run import has_administrator, setup_code
from shiritori_core.records.database import writing
from shiritori_core.screen_address import DEVICE_COOKIE, has_screen, screen_key
from shiritori_dashboard.accounts import passwords
from shiritori_dashboard.accounts import staff as accounts
from shiritori_dashboard.accounts.access import public, sign_in, sign_out, signed_in
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.forms import FirstRunForm, LoginForm
from shiritori_dashboard.web import language
from shiritori_dashboard.web.context import db, settings
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("sign_in", __name__)

# No login has a space in it, so this can't be an account's count of guesses.
SETUP_CODE = "setup code"


@blueprint.route("/first-run", methods=["GET", "POST"])
@public
def first_run() -> ResponseReturnValue:
    code = setup_code(settings())
    if code is None:
        return redirect(url_for(".login"))
    form = FirstRunForm()
    if form.validate_on_submit() and form.proves(
        form.code,
        SETUP_CODE,
        lambda: secrets.compare_digest(_digits(form.code.data), _digits(code)),
        _("確認コードが合いません。"),
    ):
        return _create_administrator(form.name.data, form.password.data)
    return render_template("accounts/first_run.html", form=form), form.status


@blueprint.route("/login", methods=["GET", "POST"])
@public
def login() -> ResponseReturnValue:
    if not has_administrator(db()):
        return redirect(url_for(".first_run"))
    if signed_in() and request.method == "GET":
        return go_back(request.args.get("next"))
    form = LoginForm()
    if form.validate_on_submit() and form.proves(
        form.password,
        accounts.login_of(form.name.data),
        lambda: _admit(form.name.data, form.password.data),
        _("名前かパスワードが合いません。"),
    ):
        return go_back(request.args.get("next"))
    # A name in kanji can't be typed on a touch screen. Nobody else learns who has an account.
    listed = accounts.list_staff(db()) if at_the_device() else []
    names = sorted(staff.name for staff in listed if staff.active)
    return render_template("accounts/login.html", form=form, names=names), form.status


@blueprint.post("/lock")
@public
def lock() -> Response:
    sign_out()
    return redirect(url_for(".login", next=request.form.get("next")))


@blueprint.get("/language/<any(ja, en):code>")
@public
def choose_language(code: str) -> Response:
    response = go_back(request.args.get("next"))
    response.set_cookie(language.COOKIE, code, timedelta(days=400), httponly=True, samesite="Lax")
    return response


@blueprint.app_template_global()
def at_the_device() -> bool:
    """Whether this is the browser that shows the table's screen, which may have no keyboard."""
    key = request.cookies.get(DEVICE_COOKIE, "").encode()
    if not key or not has_screen(settings()):
        return False
    return secrets.compare_digest(key, screen_key(settings()).encode())


def go_back(path: str | None) -> Response:
    """To a page of our own, and never to another site."""
    ours = path and re.fullmatch(r"/(?!/)[^\\\x00-\x20\x7f]*", path)
    return redirect(ours[0] if ours else url_for("today.show"))


def _digits(code: str) -> str:
    return re.sub("[^0-9]", "", unicodedata.normalize("NFKC", code))


def _admit(name: str, password: str) -> bool:
    staff = accounts.staff_by_name(db(), name)
    right = passwords.is_password(password, staff.password_hash if staff else None)
    if staff is None:
        return False  # Not logged: what was typed may be a password, or a resident's name.
    if not (right and staff.active):
        audit("refused", N_("ログイン"), staff=staff.name)
        return False
    sign_in(staff)
    audit("signed_in", N_("ログイン"))
    return True


def _create_administrator(name: str, password: str) -> Response:
    staff = accounts.Staff(name=name, password_hash=passwords.hash_password(password), admin=True)
    with writing(db()):
        if has_administrator(db()):
            return redirect(url_for(".login"))
        accounts.save_staff(db(), staff)
    setup_code(settings())  # This removes the spent code.
    sign_in(staff)
    audit("changed", N_("職員のアカウント"))
    flash(_("管理者を登録しました。"))
    return redirect(url_for("today.show"))
