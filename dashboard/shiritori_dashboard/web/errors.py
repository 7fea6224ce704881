"""Says in plain words why a page can't be shown."""

import sqlite3

from flask import Flask, g, render_template, request
from flask_babel import gettext as _
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from shiritori_core.errors import Refusal
from shiritori_core.records.database import Unavailable


class TableDown(Exception):
    """The table isn't running, or didn't answer in time."""


def install(app: Flask) -> None:
    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> tuple[str, int]:
        megabytes = (request.max_content_length or 0) // 2**20
        messages = {
            403: _("この操作ができるのは管理者だけです。"),
            404: _("このページは見つかりません。削除されたか、アドレスが違うようです。"),
            413: _("大きすぎて受け取れません。%(size)s MB までです。", size=megabytes),
            500: _("思わぬ問題が起きました。もう一度お試しください。"),
        }
        code = error.code or 500
        return _page(messages.get(code, _("この操作は受け付けられませんでした。")), code)

    @app.errorhandler(CSRFError)
    def stale_form(_error: CSRFError) -> tuple[str, int]:
        return _page(_("ページが古くなっています。開き直して、もう一度お試しください。"), 400)

    @app.errorhandler(Refusal)
    def refused(refusal: Refusal) -> tuple[str, int]:
        return _page(_("この操作は受け付けられませんでした。"), 400, detail=str(refusal))

    @app.errorhandler(TableDown)
    def table_down(_error: TableDown) -> tuple[str, int]:
        return _page(_("テーブルが動いていません。本体の電源を確かめてください。"), 503)

    @app.errorhandler(Unavailable)
    @app.errorhandler(sqlite3.OperationalError)
    def records_trouble(error: sqlite3.OperationalError) -> tuple[str, int]:
        app.logger.error("The records can't be used: %s", error.sqlite_errorname, exc_info=error)
        if error.sqlite_errorname == "SQLITE_FULL":
            return _page(_("保存する場所がいっぱいで、保存できませんでした。"), 503)
        return _page(_("いま記録を読み書きできません。少し待って、もう一度お試しください。"), 503)


def _page(message: str, code: int, detail: str = "") -> tuple[str, int]:
    g.failed = True
    return render_template("error.html", message=message, detail=detail), code
