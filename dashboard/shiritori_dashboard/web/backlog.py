"""Writes that no page should wait for or fail with are made after each request."""

from typing import cast

from flask import Flask, Response, current_app

from shiritori_core.records.backlog import Backlog, Write
from shiritori_dashboard.web.context import db

BUSY_MILLISECONDS = 200


def backlog() -> Backlog:
    return cast(Backlog, current_app.extensions["backlog"])


def flush() -> None:
    def briefly(write: Write) -> None:
        db().execute(f"pragma busy_timeout = {BUSY_MILLISECONDS}")
        write(db())

    backlog().flush(briefly, patience=BUSY_MILLISECONDS / 1000)


def install(app: Flask) -> None:
    app.extensions["backlog"] = Backlog()

    @app.after_request
    def flush_afterwards(response: Response) -> Response:
        flush()
        return response
