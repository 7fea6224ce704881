"""A stretch of days, and the one before it."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

A_DAY = timedelta(1)


class Period(NamedTuple):
    """Both days are included."""

    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last

    def before(self) -> "Period":
        """As many months, if this is a whole number of them, and otherwise as many days."""
        months = round(self.days / 30.44)
        if months and last_months(self.last, months) == self:
            return last_months(self.first - A_DAY, months)
        return Period(self.first - timedelta(self.days), self.first - A_DAY)


def months_before(day: date, months: int) -> date:
    """The same day of that month, or its last if it is shorter."""
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def last_months(last: date, months: int) -> Period:
    return Period(months_before(last + A_DAY, months), last)


def whole_month(first: date) -> Period:
    return Period(first, months_before(first, -1) - A_DAY)


def last_whole_quarter(today: date) -> Period:
    return last_months(date(today.year, today.month - (today.month - 1) % 3, 1) - A_DAY, 3)
