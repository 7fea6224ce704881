"""The server's part in unsaved work, which `drafts.js` keeps encrypted in its own tab.

A page carries its reader's key only while they are signed in, so a shared phone gives nothing away.
"""

import hmac
import secrets
from pathlib import Path

from flask import Flask, Response, current_app, g, render_template, request, session
from flask_login import current_user

from shiritori_core.kept_secret import kept_secret


def install(app: Flask) -> None:
    _load_secret(app)
    app.jinja_env.globals.update(way_back=way_back, draft_key=_draft_key)
    app.after_request(_note_what_was_saved)
    # Stands in for a page that a form led to, such as a list under review, which the tab kept.
    app.add_url_rule("/drafts/<page_id>", "draft", lambda **_: render_template("kept_page.html"))


def forget_drafts(app: Flask) -> None:
    """Makes everyone's unreadable, since any of them may name a resident who has been deleted."""
    _secret_file(app).unlink(missing_ok=True)
    _load_secret(app)


def way_back() -> str:
    """The address that shows this page again, after a call, the lock or a login."""
    if request.method == "GET":
        return request.full_path.rstrip("?")
    if not current_user.is_authenticated or g.get("failed"):
        return "/"
    return f"/drafts/{g.setdefault('page_id', secrets.token_hex(8))}"


def _secret_file(app: Flask) -> Path:
    return Path(app.config["SETTINGS"].home, "drafts.key")


def _load_secret(app: Flask) -> None:
    app.config["DRAFTS_SECRET"] = kept_secret(_secret_file(app), secrets.token_urlsafe(32))


def _draft_key() -> str:
    """Hex digits: 64 of an AES key, and then the name under which the tab keeps the drafts."""
    secret = current_app.config["DRAFTS_SECRET"].encode()
    return hmac.new(secret, current_user.staff.id.encode(), "sha384").hexdigest()


def _note_what_was_saved(response: Response) -> Response:
    """For the next page, which drops that form's draft. A draft outlives a refusal."""
    if response.status_code == 302 and current_user.is_authenticated and "form_id" in request.form:
        refused = any(kind != "message" for kind, _ in session.get("_flashes", ()))
        session["saved_form"] = "" if refused else request.form["form_id"][:64]
    return response
