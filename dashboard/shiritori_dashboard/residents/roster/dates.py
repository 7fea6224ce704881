"""Dates of birth, as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal

Order = Literal["day_first", "month_first"]

# An era's letter, the year before its first, and its length. Care software numbers them from 1.
ERAS = {"明治": ("M", 1867, 45), "大正": ("T", 1911, 15), "昭和": ("S", 1925, 64)}
ERAS |= {"平成": ("H", 1988, 31), "令和": ("R", 2018, 99)}
EARLIEST_BIRTH = date(1900, 1, 1)
EXCEL_EPOCH = date(1899, 12, 30)

_MONTH_DAY = r"[-/.年 ]+(\d\d?)[-/.月 ]+(\d\d?)日?"
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
# Midnight, which spreadsheets add; a weekday in brackets; an age; and 生まれ.
_TRIMMINGS = re.compile(
    r"[ T](0?0:00(:00(\.0+)?)?|12:00(:00)? ?AM).*|\(.*?\)|[ /]*満?(?<!\d)\d+ ?[歳才]"
    r"|生(まれ)?(?![^ (])|^西暦"
)
_WITH_MONTH_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def _tidy(text: str) -> str:
    text = re.sub("[‐-―−ー]", "-", unicodedata.normalize("NFKC", text).upper())
    return _TRIMMINGS.sub("", text).replace("元年", "1年").strip(" .")


def joined_date(era: str, year: str, month: str, day: str) -> str:
    """One text for a date that takes several columns. A western year needs no era."""
    numbers = [_tidy(part).rstrip("年月日").replace("元", "1") for part in (year, month, day)]
    numbers = [f"{float(n):g}" if re.fullmatch(r"\d+\.\d+(E\+\d+)?", n) else n for n in numbers]
    return f"{'' if re.match('[0-9]{4}', numbers[0]) else era} {'/'.join(numbers)}".strip(" /")


def column_order(texts: Iterable[str]) -> Order | None:
    """How a column writes 03/04/1936, if one of its dates can be read only one way."""
    orders: set[Order] = set()
    for found in filter(None, (_YEAR_LAST.fullmatch(_tidy(text)) for text in texts)):
        if int(found[1]) > 12:
            orders.add("day_first")
        if int(found[2]) > 12:
            orders.add("month_first")
    return orders.pop() if len(orders) == 1 else None


def parse_date(text: str, order: Order | None = None) -> date:
    """Raises ValueError for what isn't a date, or could be two."""
    text = _tidy(text)
    # 19360304, in a cell that was formatted as a number.
    if re.fullmatch(r"\d\d([,.]\d{3}){2}|\d\.\d{7}E\+0?7", text):
        text = re.sub(r"E.*|\D", "", text)
    if found := re.fullmatch(rf"(\d{{4}}){_MONTH_DAY}", text) or re.fullmatch(
        r"(\d{4})(\d\d)(\d\d)(?:\.0+)?", text
    ):
        return date(*map(int, found.groups()))
    if found := re.fullmatch(rf"(\D+?|[1-5](?= ))[ .]?(\d\d?){_MONTH_DAY}", text) or re.fullmatch(
        r"([1-5A-Z])(\d\d)(\d\d)(\d\d)", text
    ):
        return date(_western_year(found[1], int(found[2])), int(found[3]), int(found[4]))
    if (found := _YEAR_LAST.fullmatch(text)) and (order or found[1] == found[2]):
        first, second, year = map(int, found.groups())
        return date(year, second, first) if order == "day_first" else date(year, first, second)
    # Excel's count of days. A smaller number could be a year.
    if (found := re.fullmatch(r"(\d{4,5})(\.0+)?", text)) and int(found[1]) > 2700:
        return EXCEL_EPOCH + timedelta(int(found[1]))
    for pattern in _WITH_MONTH_NAME:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"\W+", " ", text), pattern).date()  # noqa: DTZ007
    raise ValueError(text)


def any_date(text: str) -> date | None:
    """For when a day and a month exchanged would do no harm."""
    with suppress(ValueError):
        return parse_date(text, column_order([text]) or "month_first")
    return None


def _western_year(era: str, year: int) -> int:
    for number, (name, (letter, start, length)) in enumerate(ERAS.items(), 1):
        if era in (name, name[0], letter, str(number)) and 1 <= year <= length:
            return start + year
    raise ValueError(era)
