"""Each resident's month, measured against the days on which they were there to be asked."""

from calendar import monthrange
from collections import defaultdict
from datetime import date
from itertools import groupby
from statistics import median
from typing import NamedTuple

from flask import Blueprint, render_template
from sqlite_utils import Database

from shiritori_core.records.residents import Resident, all_residents
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.period_choice import asked_month, recent_months
from shiritori_dashboard.residents.views import units
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.units import chosen_unit

blueprint = Blueprint("unit_month", __name__)

LEFT_OUT_BELOW = 0.5  # of the unit's usual share of days


class Attendance(NamedTuple):
    resident: Resident
    played: set[date]
    in_groups: set[date]
    declined: set[date]  # and didn't play later that day
    there: set[date]  # so far: their 利用曜日, and any other day on which they came to the table

    @property
    def share(self) -> float:
        return len(self.played) / len(self.there)

    @property
    def could_be_asked(self) -> bool:
        """As far as the records can tell."""
        one = self.resident
        days_known = one.days or not one.other_days
        return bool(self.there and days_known) and not one.archived and one.consent != "refused"


class UnitMonth(NamedTuple):
    """In the roster's order, because residents are never ranked."""

    unit: str
    members: list[Attendance]

    @property
    def left_out(self) -> list[Attendance]:
        present = [one for one in self.members if one.could_be_asked]
        usual = median([one.share for one in present if one.played] or [0])
        return [one for one in present if not one.played or one.share < LEFT_OUT_BELOW * usual]


def days_of(month: date) -> list[date]:
    return [month.replace(day=day + 1) for day in range(monthrange(month.year, month.month)[1])]


def unit_months(db: Database, month: date, today: date, unit: str = "") -> list[UnitMonth]:
    """Of every unit, unless one is named. Those who have left are listed if they took part."""
    days = days_of(month)
    theirs = defaultdict(list)
    for visit in visits(db, Selection(first_day=days[0], last_day=days[-1])):
        theirs[visit.resident_id].append(visit)
    listed = [one for one in all_residents(db) if theirs[one.id] or not one.archived]
    so_far = [day for day in days if day <= today]
    return [
        UnitMonth(name, [_attendance(one, theirs[one.id], so_far) for one in members])
        for name, members in groupby(sorted(listed, key=lambda r: r.unit), lambda r: r.unit)
        if unit in ("", name)
    ]


def _attendance(resident: Resident, theirs: list[Visit], so_far: list[date]) -> Attendance:
    sessions = [visit.session for visit in theirs if visit.tally.played]
    played = {session.day for session in sessions}
    declined = {visit.session.day for visit in theirs if visit.session.ending == "declined"}
    return Attendance(
        resident,
        played,
        in_groups={session.day for session in sessions if session.kind != "solo"},
        declined=declined - played,
        there={*filter(resident.comes_on, so_far), *played, *declined},
    )


@blueprint.get("/month")
def show() -> str:
    """It opens at Today's unit, but a look at another doesn't change Today."""
    month, offered = asked_month(today()), units()
    unit = chosen_unit() if chosen_unit() in offered else ""
    audit("viewed", N_("月ごとの参加"))
    return render_template(
        "unit_month/show.html",
        month=month,
        months=recent_months(),
        days=days_of(month),
        units=offered,
        unit=unit,
        unit_months=unit_months(db(), month, today(), unit),
    )
