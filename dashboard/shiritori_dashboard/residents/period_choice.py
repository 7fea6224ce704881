"""The period that an address asks for: `months` up to today, `from` and `to`, or one `month`."""

import re
from datetime import date
from typing import Any, NamedTuple

from flask import abort, request
from flask_babel import gettext as _

from shiritori_dashboard.sessions.measures.periods import (
    Period,
    last_months,
    last_whole_quarter,
    months_before,
)
from shiritori_dashboard.web.context import today

MONTHS = (1, 3, 6)
YEARS = range(2000, 2100)
MOST_YEARS = 10
MONTHS_OFFERED = 24


class Choice(NamedTuple):
    period: Period
    months: int | None  # None where dates were given
    arguments: dict[str, Any]  # that ask another page for the same, and none if nothing was asked
    problem: str = ""  # with what was asked, in place of which the usual period is shown
    offered: tuple[int, ...] = MONTHS

    @property
    def quarter(self) -> Period:
        return last_whole_quarter(today())


def chosen_period(usual_months: int) -> Choice:
    usual = Choice(last_months(today(), usual_months), usual_months, {})
    typed = {name: request.args.get(name, "") for name in ("from", "to")}
    if not any(typed.values()):
        months = request.args.get("months", type=int)
        if months not in MONTHS:
            return usual
        return Choice(last_months(today(), months), months, {"months": str(months)})
    try:
        period = Period(*map(date.fromisoformat, typed.values()))
    except ValueError:
        return usual._replace(problem=_("はじめの日と終わりの日を、両方選んでください。"))
    problems = {
        _("年は、西暦4けたで入力してください。"): any(day.year not in YEARS for day in period),
        _("はじめの日が、終わりの日よりあとになっています。"): period.first > period.last,
        _("この期間は、まだ始まっていません。"): period.first > today(),
        _("期間は%(most)d年までです。", most=MOST_YEARS): period.days > MOST_YEARS * 366,
    }
    problem = next(filter(problems.get, problems), None)
    return usual._replace(problem=problem) if problem else Choice(period, None, typed)


def asked_month(otherwise: date) -> date:
    """A month is its first day."""
    text = request.args.get("month") or f"{otherwise:%Y-%m}"
    is_month = re.fullmatch("[12][0-9]{3}-(0[1-9]|1[0-2])", text)
    return date.fromisoformat(f"{text}-01") if is_month else abort(404)


def recent_months() -> list[date]:
    return [months_before(today().replace(day=1), ago) for ago in range(MONTHS_OFFERED)]
