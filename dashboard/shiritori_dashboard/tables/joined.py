"""A table that has joined a hub keeps no roster of its own, so its dashboard points to the hub."""

from flask import Flask, render_template, request

from shiritori_core.protocol.membership import is_joined, membership
from shiritori_dashboard.accounts.access import sign_out
from shiritori_dashboard.web.context import settings

# A page that is left open still rings for this table.
STILL_SERVED = ("static", "live.live", "sign_in.lock", "sign_in.choose_language")


def install(app: Flask) -> None:
    app.jinja_env.globals["managed_elsewhere"] = lambda: is_joined(settings())

    @app.before_request
    def point_to_the_hub() -> str | None:
        if not is_joined(settings()):
            return None
        sign_out()
        if request.endpoint in STILL_SERVED:
            return None
        return render_template("tables/joined.html", member=membership(settings()))
