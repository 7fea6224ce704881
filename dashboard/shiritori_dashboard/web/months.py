"""For pages that show one month at a time. A month is its first day."""

import re
from datetime import date, timedelta

from flask import abort, request

from shiritori_dashboard.web.context import today

MONTHS_OFFERED = 24


def asked_month(otherwise: date) -> date:
    text = request.args.get("month")
    if not text:
        return otherwise.replace(day=1)
    if not re.fullmatch("[12][0-9]{3}-(0[1-9]|1[0-2])", text):
        abort(404)
    return date.fromisoformat(f"{text}-01")


def recent_months() -> list[date]:
    months = [today().replace(day=1)]
    while len(months) < MONTHS_OFFERED:
        months.append((months[-1] - timedelta(1)).replace(day=1))
    return months
