"""The unit that a browser looks after. Pages that cover the whole home narrow to it."""

from collections.abc import Collection
from datetime import timedelta
from typing import cast

from flask import Response, after_this_request, g, request

COOKIE = "shiritori_unit"


def chosen_unit() -> str:
    """Empty for the whole home. It reads no records, so a page may ask each second."""
    return cast(str, g.get("unit", request.args.get("unit", request.cookies.get(COOKIE, ""))))


def choose_unit(offered: Collection[str]) -> str:
    """Remembers the choice for this browser, and forgets a unit that is no more."""
    unit = g.unit = chosen_unit() if chosen_unit() in offered else ""

    @after_this_request
    def remember(response: Response) -> Response:
        if unit != request.cookies.get(COOKIE, ""):
            response.set_cookie(COOKIE, unit, timedelta(days=400), httponly=True, samesite="Lax")
        return response

    return unit
