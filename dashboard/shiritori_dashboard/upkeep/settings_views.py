"""The list of settings pages."""

from flask import Blueprint, current_app, render_template

from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.live.watch import watch
from shiritori_dashboard.web.navigation import SETTINGS_PAGES

blueprint = Blueprint("settings", __name__, url_prefix="/settings")


@blueprint.get("")
def index() -> str:
    pages = [
        page
        for page in SETTINGS_PAGES
        if page.on_a_hub in (None, watch().is_hub)
        if current_staff().admin
        or not getattr(current_app.view_functions[page.endpoint], "admin_required", False)
    ]
    return render_template("settings.html", pages=pages)
