"""The page of a unit's month."""

from flask import Blueprint, render_template

from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.residents.unit_month.attendance import days_of, unit_months
from shiritori_dashboard.residents.views import units
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.months import asked_month, recent_months
from shiritori_dashboard.web.units import chosen_unit

blueprint = Blueprint("unit_month", __name__)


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
