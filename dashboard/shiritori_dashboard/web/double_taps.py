"""A form that arrives twice is acted on once, and both get the same answer."""

import hashlib
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from flask import Flask, Response, g, request, session
from flask_login import current_user

# A redirect means that the work is done, so even a late repeat mustn't do it again. A page may
# say "try again", so only a double tap gets its copy.
REDIRECT_SECONDS = 3600
PAGE_SECONDS = 3


@dataclass
class _Sending:
    turn: threading.Lock = field(default_factory=threading.Lock)
    until: float = float("inf")
    answer: tuple[bytes, int, list[tuple[str, str]]] | None = None
    flashes: list[Any] = field(default_factory=list)


def install(app: Flask) -> None:
    sendings: dict[str, _Sending] = {}
    guard = threading.Lock()

    @app.before_request
    def answer_a_repeat() -> Response | None:
        if request.method != "POST" or current_user.is_anonymous or "form_id" not in request.form:
            return None
        with guard:
            for over in [key for key, each in sendings.items() if each.until < time.monotonic()]:
                del sendings[over]
            sending = sendings.setdefault(_fingerprint(), _Sending())
        sending.turn.acquire()
        g.sending = sending
        if sending.answer is None:
            return None
        # The browser dropped the first answer, and with it the cookie that held its message.
        session["_flashes"] = list(sending.flashes)
        return Response(*sending.answer)

    @app.after_request
    def remember_the_answer(response: Response) -> Response:
        sending: _Sending | None = g.get("sending")
        done = response.mimetype == "text/html" and response.status_code < 400
        if sending and sending.answer is None and done:
            sending.answer = response.get_data(), response.status_code, list(response.headers)
            sending.flashes = list(session.get("_flashes", ()))
            seconds = REDIRECT_SECONDS if response.location else PAGE_SECONDS
            sending.until = time.monotonic() + seconds
        return response

    @app.teardown_request
    def let_the_repeat_in(_error: BaseException | None) -> None:
        if sending := g.pop("sending", None):
            if sending.answer is None:
                sending.until = time.monotonic() + PAGE_SECONDS
            sending.turn.release()


def _fingerprint() -> str:
    """`form_id` is new each time that a form is drawn, so the same entry made afresh counts."""
    files = [file.filename for file in request.files.values()]
    sent = current_user.staff.id, request.full_path, list(request.form.lists()), files
    return hashlib.sha256(ascii(sent).encode()).hexdigest()
