"""Whose work the product holds."""

from flask import Blueprint, render_template

from shiritori_core.credits import load_credits

blueprint = Blueprint("credits", __name__, url_prefix="/settings/credits")


@blueprint.get("")
def index() -> str:
    return render_template("upkeep/credits.html", **load_credits())
