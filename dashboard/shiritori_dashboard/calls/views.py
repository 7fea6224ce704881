"""Setting up the notices and the contact. No page shows a secret that has been saved."""

import hmac
import json

from flask import Blueprint, abort, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from pydantic import ValidationError
from werkzeug import Response

from shiritori_core.calls.channels.notice import Result
from shiritori_core.calls.channels.notifier import DELIVERED, send_test
from shiritori_core.calls.outcomes import Destination, destination, note_outcome, save_destination
from shiritori_core.errors import Refusal
from shiritori_core.health import Check, check_ways
from shiritori_core.protocol.live import ContactRequest
from shiritori_core.settings import CONTACT_PINS
from shiritori_core.settings_file import is_fixed
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.calls.forms import SERVICES
from shiritori_dashboard.live.client import TableClient, TableDown
from shiritori_dashboard.live.tables import client_of, live_tables
from shiritori_dashboard.web.context import settings
from shiritori_dashboard.web.language import N_, language
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen

blueprint = Blueprint("call_ways", __name__, url_prefix="/settings/calls")

FAULTS = {
    "failed": N_("接点を動かせません。設置した担当者に連絡してください。"),
    "fixed": N_("環境変数で設定されているため、ここでは変えられません。"),
    "unsaved": N_("設定を保存できませんでした。本体の空きを確かめてください。"),
}


@blueprint.get("")
@admin_required
def index() -> str:
    return render_template(
        "calls/index.html",
        services=SERVICES,
        in_use=destination(settings()).get("service"),
        version=_version(),
        checks=check_ways(settings(), "notifier"),
        fixed=is_fixed("notify_url"),
        tables=live_tables(),
        pins=CONTACT_PINS,
    )


@blueprint.post("")
@blueprint.route("/<service>", methods=["GET", "POST"])
@admin_required
def set_up(service: str = "apprise") -> ResponseReturnValue:
    """Only what has passed its test is saved, so a slip never stops notices that work."""
    # The topic that is suggested outlasts a reload, as a phone may have subscribed to it by then.
    form = (SERVICES.get(service) or abort(404))(topic=f"yobidashi-{_version()[:12]}")
    if form.validate_on_submit():
        chosen = form.destination() | {"service": service}
        if not _may_change(chosen):
            return _back()
        if (result := _tested(chosen)).finding in DELIVERED and _saved(chosen):
            note_outcome(settings(), "notifier", result.noted)
            return _back()
        flash(_("保存していません。入力を確かめて、もう一度お試しください。"), "error")
    page = {"service": service, "version": _version(), "in_use": bool(destination(settings()))}
    return render_template("calls/service.html", form=form, **page)


@blueprint.post("/notifier/off")
@admin_required
def stop_notifier() -> Response:
    if _may_change({}) and _saved({}):
        flash(_("通知をやめて、設定を消しました。"))
    return _back()


@blueprint.post("/notifier/test")
@admin_required
def test_notifier() -> Response:
    if to := destination(settings()):
        note_outcome(settings(), "notifier", _tested(to).noted)
    return _back()


@blueprint.post("/contact")
@blueprint.post("/contact/test", endpoint="test_contact")
@admin_required
def contact() -> Response:
    kind = "test" if request.endpoint == "call_ways.test_contact" else "set"
    try:
        asked = ContactRequest(kind=kind, pin=request.form.get("pin") or None)
        _ask(client_of(request.args.get("table")), asked)
    except ValidationError:
        flash(_("一覧にある端子を選んでください。"), "error")
    except (TableDown, Refusal):
        flash(_("テーブルが動いていません。本体の電源を確かめてください。"), "error")
    return _back()


def _ask(table: TableClient, asked: ContactRequest) -> None:
    status = table.status() if asked.kind == "set" else None
    if status and status.contact_pin != asked.pin and changed_since_seen("pin", status.contact_pin):
        flash(changed_meanwhile(), "error")
        return
    reply = table.request("POST", "/api/contact", asked.model_dump(mode="json"))
    if asked.kind == "set" and reply in ("done", "failed"):
        audit("changed", N_("呼び出しの接点"))
    if reply != "done":
        flash(_(FAULTS.get(reply, FAULTS["failed"])), "error")
    elif asked.kind == "set":
        flash(_("保存しました。"))
    else:
        flash(_("接点を1秒間閉じました。設備の側で鳴ったかを確かめてください。"))


def _tested(to: Destination) -> Result:
    result = send_test(to)
    if result.finding in DELIVERED:
        flash(_("テストの通知を送りました。届いたかを確かめてください。"))
    else:
        flash(Check.found("notifier", result.finding).message(language()), "error")
    return result


def _may_change(chosen: Destination) -> bool:
    if is_fixed("notify_url"):
        flash(_(FAULTS["fixed"]), "error")
    elif changed_since_seen("address", _version()) and chosen != destination(settings()):
        flash(changed_meanwhile(), "error")
    else:
        return True
    return False


def _saved(chosen: Destination) -> bool:
    try:
        save_destination(settings(), chosen)
    except OSError:
        flash(_(FAULTS["unsaved"]), "error")
        return False
    audit("changed", N_("呼び出しの通知"))
    return True


def _version() -> str:
    """Tells one destination from another, and nothing of either."""
    saved = json.dumps(destination(settings())).encode()
    return hmac.new(str(current_app.secret_key).encode(), saved, "sha256").hexdigest()


def _back() -> Response:
    return redirect(url_for(".index"))
