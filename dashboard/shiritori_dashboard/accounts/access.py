"""Who is signed in. Every route needs a login unless it is marked `public`."""

import secrets
import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from flask import Flask, abort, current_app, redirect, request, session, url_for
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_dashboard.accounts.passwords import Guesses
from shiritori_dashboard.accounts.staff import Staff, get_staff
from shiritori_dashboard.web.context import db
from shiritori_dashboard.web.security import View

IDLE_MINUTES = 10


@dataclass(eq=False)
class SignIn(UserMixin):  # type: ignore[misc]
    """One browser's login. It lives in memory, so a copied cookie dies with the lock."""

    staff: Staff
    id: str = field(default_factory=secrets.token_urlsafe)
    last_active: float = field(default_factory=time.monotonic)

    @property
    def idle(self) -> bool:
        return time.monotonic() - self.last_active > IDLE_MINUTES * 60


def public(view: View) -> View:
    """Open to anyone. Asking for it is no sign that staff are at the screen."""
    vars(view)["public"] = True
    return view


def admin_required(view: View) -> View:
    vars(view)["admin_required"] = True
    return view


def current_staff() -> Staff:
    return cast(Staff, current_user.staff)


def signed_in() -> bool:
    return bool(current_user.is_authenticated)


def sign_in(staff: Staff) -> None:
    sign_out()
    for stale in [each for each in list(_sign_ins().values()) if each.idle]:
        _sign_ins().pop(stale.id, None)
    fresh = SignIn(staff)
    _sign_ins()[fresh.id] = fresh
    login_user(fresh)


def sign_out() -> None:
    _sign_ins().pop(session.get("_user_id", ""), None)
    session.pop("_flashes", None)
    logout_user()


def put_off_lock() -> None:
    if signed_in():
        current_user.last_active = time.monotonic()


def guesses() -> Guesses:
    return cast(Guesses, current_app.extensions["guesses"])


def install(app: Flask) -> None:
    app.extensions.update(sign_ins={}, guesses=Guesses())
    app.jinja_env.globals["idle_minutes"] = IDLE_MINUTES
    app.config["SESSION_PROTECTION"] = None
    LoginManager(app).user_loader(_load_sign_in)
    app.before_request(_require_login)


def _sign_ins() -> dict[str, SignIn]:
    return cast(dict[str, SignIn], current_app.extensions["sign_ins"])


def _load_sign_in(sign_in_id: str) -> SignIn | None:
    found = _sign_ins().get(sign_in_id)
    if found is None or found.idle:
        return None
    # While the records can't be read, those who are signed in must still get their alerts.
    with suppress(sqlite3.Error, Refusal):
        staff = get_staff(db(), found.staff.id)
        if not staff or not staff.active or staff.password_hash != found.staff.password_hash:
            _sign_ins().pop(sign_in_id, None)
            return None
        found.staff = staff
    return found


def _require_login() -> Response | None:
    view = current_app.view_functions.get(request.endpoint or "")
    if view is None or request.endpoint == "static" or getattr(view, "public", False):
        return None
    if not signed_in():
        wanted = request.full_path.rstrip("?") if request.method == "GET" else "/"
        return redirect(url_for("sign_in.login", next=None if wanted == "/" else wanted))
    if getattr(view, "admin_required", False) and not current_staff().admin:
        abort(403)
    put_off_lock()
    return None
