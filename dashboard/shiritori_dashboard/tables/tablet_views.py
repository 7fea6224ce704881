"""Pairing tablets with the table, and the way back to the table's screen."""

from urllib.parse import quote

import segno
from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from pydantic import BaseModel
from werkzeug import Response
from wtforms import StringField
from wtforms.validators import DataRequired, Length

from shiritori_core.addresses import as_reached
from shiritori_core.records import tablets
from shiritori_core.screen_address import LOOPBACK
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.accounts.forms import single_spaced
from shiritori_dashboard.live.tables import OWN, client_of, live_tables
from shiritori_dashboard.web.context import db, settings
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.security import LOOPBACK_NAMES, host_name

blueprint = Blueprint("tablets", __name__, url_prefix="/settings/tablets")


class TabletForm(FlaskForm):  # type: ignore[misc]
    name = StringField(
        lazy_gettext("タブレットの名前"),
        [DataRequired(), Length(max=tablets.MAX_NAME)],
        filters=[single_spaced],
        description=lazy_gettext("「2階の食堂」のように、置く場所を書くと見分けやすくなります。"),
    )


class Pairing(BaseModel, frozen=True):
    address: str | None
    tablets: list[tablets.Tablet]


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def index() -> str:
    """The own table's tablets are in these records. A joined table is asked for its own."""
    form, tables = TabletForm(), live_tables()
    key = request.args.get("table") or (OWN if tables.find(OWN) else None)
    pairing = None
    if key == OWN:
        own = as_reached(settings().table_url, host_name())
        pairing = Pairing(address=own, tablets=tablets.list_tablets(db()))
    elif key:
        pairing = Pairing.model_validate(client_of(key).request("GET", "/api/tablets"))
    address = ((pairing and pairing.address) or "").rstrip("/")
    if address and form.validate_on_submit():
        if key == OWN:
            code = tablets.offer_code(db(), form.name.data)
        else:
            code = client_of(key).request("POST", "/api/tablets", {"name": form.name.data})
        audit("changed", N_("タブレット"))
        qr = segno.make_qr(f"{address}/?code={code}").svg_data_uri(light="#fff")
        return render_template(
            "tables/tablet_code.html",
            address=address,
            code=code,
            qr=qr,
            minutes=tablets.CODE_MINUTES,
        )
    return render_template(
        "tables/tablets.html", form=form, address=address, pairing=pairing, tables=tables, key=key
    )


@blueprint.post("/<tablet_id>/unpair")
@admin_required
def unpair(tablet_id: str) -> Response:
    key = request.args.get("table")
    if key in (None, OWN):
        tablets.unpair(db(), tablet_id)
    else:
        client_of(key).request("POST", f"/api/tablets/{quote(tablet_id, safe='')}/unpair")
    audit("deleted", N_("タブレット"))
    flash(_("タブレットの登録を解除しました。"))
    return redirect(url_for(".index", table=key))


@blueprint.app_template_global()
def table_screen() -> str | None:
    """The table's screen, as this browser reaches it."""
    if host_name() in LOOPBACK_NAMES:
        # The screen's cookie belongs to the name under which it was opened.
        name = "localhost" if host_name() == "localhost" else LOOPBACK
        return f"http://{name}:{settings().table_port}/"
    return as_reached(settings().table_url, host_name())
