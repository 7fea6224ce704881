"""Writes the access log, without ever making a page wait for the disk or fail with it."""

import sqlite3
import threading
from collections import deque
from datetime import UTC, datetime

from flask import Flask, Response, current_app, g

from shiritori_core.errors import Refusal
from shiritori_core.records.access_log import Access, Deed, log_accesses
from shiritori_dashboard.access import current_staff
from shiritori_dashboard.context import db

MAX_WAITING = 10_000
BUSY_MILLISECONDS = 200

_flushing = threading.Lock()


def audit(
    action: Deed, subject: str, resident_id: str | None = None, *, staff: str | None = None
) -> None:
    """`subject` is a fixed Japanese phrase, marked with `N_`: never a name or anything typed."""
    access = Access(
        at=datetime.now(UTC),
        staff=staff or current_staff().name,
        action=action,
        subject=subject,
        resident_id=resident_id,
    )
    g.setdefault("accesses", []).append(access)


def log_is_behind() -> bool:
    """Whether the last attempt to write failed, as on a full disk or a locked database."""
    with _flushing:
        return bool(current_app.extensions["unlogged"])


def install(app: Flask) -> None:
    waiting: deque[Access] = deque(maxlen=MAX_WAITING)
    app.extensions["unlogged"] = waiting

    @app.after_request
    def flush(response: Response) -> Response:
        if "accesses" not in g and not waiting:
            return response
        with _flushing:
            waiting.extend(g.pop("accesses", []))
            try:
                db().execute(f"pragma busy_timeout = {BUSY_MILLISECONDS}")
                log_accesses(db(), waiting)
            except (sqlite3.Error, Refusal):
                return response  # The entries wait for a later request.
            waiting.clear()
        return response
