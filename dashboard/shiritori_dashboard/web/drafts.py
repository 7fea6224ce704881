"""Unsaved work, which waits in memory for whoever typed it. `drafts.js` sends and restores it.

Nothing is left in the browser, which the next person shares, and nothing reaches the disk.
"""

import secrets
import threading
import time
from typing import Generic, NamedTuple, TypeVar, cast

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    current_app,
    g,
    redirect,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from shiritori_dashboard.accounts.access import current_staff, signed_in

blueprint = Blueprint("drafts", __name__, url_prefix="/drafts")

KEPT_HOURS = 8
MOST_FORMS = 20
MOST_PAGES = 3
MOST_DRAFT_LETTERS = 200_000

Kept = TypeVar("Kept")


class Page(NamedTuple):
    """A page that a form led to, such as a list under review, and so has no address of its own."""

    posted_to: str
    html: bytes


class _Shelves(Generic[Kept]):
    """A shelf for each staff member, from which the oldest falls off."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._shelves: dict[str, dict[str, tuple[float, Kept]]] = {}
        self._guard = threading.Lock()

    def mine(self) -> dict[str, Kept]:
        with self._guard:
            return {key: kept for key, (_, kept) in self._shelf().items()}

    def put(self, key: str, kept: Kept | None) -> None:
        with self._guard:
            shelf = self._shelf()
            shelf.pop(key, None)
            if kept:
                shelf[key] = time.monotonic() + KEPT_HOURS * 3600, kept
            if len(shelf) > self._most:
                del shelf[next(iter(shelf))]

    def _shelf(self) -> dict[str, tuple[float, Kept]]:
        for shelf in self._shelves.values():
            for key in [key for key, (until, _) in shelf.items() if until < time.monotonic()]:
                del shelf[key]
        return self._shelves.setdefault(current_staff().id, {})


def _forms() -> _Shelves[str]:
    return cast(_Shelves[str], current_app.extensions["draft_forms"])


def _pages() -> _Shelves[Page]:
    return cast(_Shelves[Page], current_app.extensions["draft_pages"])


def forget_drafts(app: Flask) -> None:
    """Everyone's, since any of them may name a resident who has been deleted."""
    app.extensions.update(draft_forms=_Shelves(MOST_FORMS), draft_pages=_Shelves(MOST_PAGES))


def way_back() -> str:
    """The address that shows this page again, after a call, the lock or a login."""
    if request.method == "GET":
        return request.full_path.rstrip("?")
    if not signed_in() or g.get("failed"):
        return "/"
    return url_for("drafts.page", page_id=g.setdefault("page_id", secrets.token_hex(8)))


def install(app: Flask) -> None:
    forget_drafts(app)
    app.jinja_env.globals["way_back"] = way_back

    @app.after_request
    def keep_the_page_and_drop_the_draft(response: Response) -> Response:
        if request.method != "POST" or not signed_in() or g.get("failed"):
            return response
        if "page_id" in g:
            _pages().put(g.page_id, Page(request.full_path.rstrip("?"), response.get_data()))
        # A page shows what was typed. A redirect doesn't, so there the draft outlives a refusal.
        refused = any(kind != "message" for kind, _ in session.get("_flashes", ()))
        if "page_id" in g or (response.status_code == 302 and not refused):
            _forms().put(request.form.get("draft", ""), None)
        return response


@blueprint.get("")
def mine() -> dict[str, str]:
    return _forms().mine()


@blueprint.post("")
def keep() -> tuple[str, int]:
    key, typed = request.form["key"], request.form["typed"]
    if len(key) + len(typed) > MOST_DRAFT_LETTERS:
        abort(413)
    _forms().put(key, typed)
    return "", 204


@blueprint.route("/<page_id>", methods=["GET", "POST"])
def page(page_id: str) -> ResponseReturnValue:
    kept = _pages().mine().get(page_id)
    if kept is None:
        return redirect(url_for("today.show"), 303)
    # A form with no action is sent to the address of its page.
    return redirect(kept.posted_to, 307) if request.method == "POST" else kept.html
