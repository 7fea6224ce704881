"""Today: what the table is doing, and whom to look in on."""

from flask import Blueprint, render_template

from shiritori_dashboard.context import table, today

blueprint = Blueprint("today", __name__)


@blueprint.get("/")
def show() -> str:
    return render_template("today.html", day=today(), status=table().status())
