"""What every request and response goes through: the host check, size limits and headers."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface

from shiritori_core.addresses import is_network_number
from shiritori_core.kept_secret import kept_secret
from shiritori_core.settings import Settings

MAX_UPLOAD_MB = 5
MAX_UPLOAD_BYTES = MAX_UPLOAD_MB * 2**20
LARGE_UPLOAD_BYTES = 256 * 2**20
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
WRONG_HOST = (
    "このアドレスでは開けません。\n"
    "The dashboard isn't served under this name. Set SHIRITORI_DASHBOARD_URL to its address.\n"
)

View = TypeVar("View", bound=Callable[..., Any])


def large_upload(view: View) -> View:
    """Raises the upload limit for one view, such as the one that takes a backup."""
    vars(view)["large_upload"] = True
    return view


def host_name() -> str | None:
    """The name by which the browser reached us, without its port."""
    try:
        return urlsplit(f"//{request.host}").hostname
    except ValueError:
        return None


def install(app: Flask, settings: Settings) -> None:
    public = urlsplit(settings.dashboard_url or "")
    names = {*LOOPBACK_NAMES, public.hostname} - {None}

    def through_proxy() -> bool:
        # The proxy speaks plain HTTP to us, so only the name says that the browser has HTTPS.
        host = host_name() or ""
        return public.scheme == "https" and (host == public.hostname or is_network_number(host))

    class Cookies(SecureCookieSessionInterface):
        def get_cookie_secure(self, app: Flask) -> bool:
            return through_proxy()

    app.session_interface = Cookies()
    app.config.update(
        SECRET_KEY=kept_secret(settings.home / "dashboard.key", secrets.token_urlsafe(32)),
        SESSION_COOKIE_NAME="shiritori_dashboard",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_UPLOAD_BYTES,
        # A page at the nurses' station stays open for days.
        WTF_CSRF_TIME_LIMIT=None,
    )

    @app.before_request
    def check_host() -> Response | None:
        ours = host_name() in names or through_proxy()
        return None if ours else Response(WRONG_HOST, 400, mimetype="text/plain")

    @app.before_request
    def allow_large_upload() -> None:
        if hasattr(app.view_functions.get(request.endpoint or ""), "large_upload"):
            request.max_content_length = LARGE_UPLOAD_BYTES

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        if request.endpoint != "static":
            # Otherwise the back button shows a resident's page after the lock.
            response.headers["Cache-Control"] = "no-store"
        return response
