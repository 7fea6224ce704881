"""Finds the columns of 利用曜日, once the rest of the layout is settled, which they never sway."""

import re
from contextlib import suppress
from itertools import groupby, zip_longest
from unicodedata import normalize

from shiritori_core.records.residents import WEEK
from shiritori_dashboard.residents.roster.headings import Columns
from shiritori_dashboard.residents.roster.sheets import Row
from shiritori_dashboard.residents.roster.weekdays import is_not_weekly, parse_days, weekday_named

DAY_FIELDS = ("days", *WEEK)
FEWEST_MARKED = 3  # columns, since 月 and 日 alone are a date's

_COMING = (
    "(?:ご?(?:利用|通所|来[所苑園館]|通い|デイ|サービス|提供"
    "|契約|基本|予定|定期|固定|通常|登録)の?)"
)
_HEADING = re.compile(
    rf"(?:{_COMING}*曜日|{_COMING}+(?:日|予定)|(?:attendance|attending|service|usage|care|week)?days"
    r"|daysof(?:the)?(?:week|use|attendance)|weekday|schedule)\d?"
)
_SOMETHING_ELSE = re.compile("入浴|風呂|送迎|訪問|往診|受診|通院|透析|リハ|訓練|洗濯|休み|bath")


def with_weekdays_below(heading: Row, body: list[Row], columns: Columns) -> Row:
    """利用曜日 may stand over a row of 月, 火, 水, which is then part of the heading."""
    known = [found[0] for field, found in columns.items() if not field.startswith("born_")]
    if not body or not _runs(body[0].cells) or any(body[0].cell(each).strip() for each in known):
        return heading
    pairs = zip_longest(heading.cells, body[0].cells, fillvalue="")
    return Row(body[0].number, [low if weekday_named(low) else up or low for up, low in pairs])


def day_columns(heading: Row, rows: list[Row]) -> Columns:
    """`rows` are the whole sheet's."""
    above = next((row for row in reversed(rows) if row.number < heading.number), Row(0, []))
    body = [row for row in rows if row.number > heading.number]
    return _marked(heading, above) | _written(heading, body)


def _marked(heading: Row, above: Row) -> Columns:
    """Baths may have a week of their own, and a month's calendar is nobody's usual week."""

    def group(column: int) -> str:
        return next((text for text in above.cells[column::-1] if text.strip()), "")

    ours = [
        "" if weekday_named(text) and _SOMETHING_ELSE.search(group(column)) else text
        for column, text in enumerate(heading.cells)
    ]
    found = [column for run in _runs(ours) for column in run]
    columns: Columns = {weekday_named(ours[column]) or "": [column] for column in found}
    return columns if len(columns) == len(found) else {}


def _runs(cells: list[str]) -> list[list[int]]:
    # The 月 and 日 that follow 年 are a date's.
    dated = {
        column + step
        for column in range(len(cells))
        if [cell.strip()[-1:] for cell in cells[column : column + 3]] == ["年", "月", "日"]
        for step in (1, 2)
    }
    named = groupby(range(len(cells)), lambda i: i not in dated and bool(weekday_named(cells[i])))
    runs = [list(run) for is_weekday, run in named if is_weekday]
    return [run for run in runs if len(run) >= FEWEST_MARKED]


def _written(heading: Row, body: list[Row]) -> Columns:
    found: list[int] = []
    for column, text in enumerate(heading.cells):
        key = re.sub(r"[(\[【※].*|[\W_]", "", normalize("NFKC", text).lower(), flags=re.DOTALL)
        named = _HEADING.fullmatch(key) and not _SOMETHING_ELSE.search(text)
        # 利用日 may hold dates, and one heading may be merged over several cells of days.
        possible = named or (not key and column - 1 in found)
        if possible and ("曜日" in key or any(_has_days(row.cell(column)) for row in body)):
            found.append(column)
    return {"days": found} if found else {}


def _has_days(text: str) -> bool:
    with suppress(ValueError):
        return bool(parse_days(text))
    return is_not_weekly(text)
