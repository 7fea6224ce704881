"""The notifier and the contact. The address may hold a password, so no page ever shows it."""

import hmac
import unicodedata
from string import punctuation
from typing import cast
from urllib.parse import quote

from flask import Blueprint, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from pydantic import ValidationError as InvalidRequest
from werkzeug import Response
from wtforms import PasswordField, ValidationError
from wtforms.validators import DataRequired, Length

from shiritori_core.calls import notifier
from shiritori_core.calls.outcomes import note_outcome, notify_address, outcome
from shiritori_core.errors import Refusal
from shiritori_core.health import check_ways
from shiritori_core.protocol.live import ContactReply, ContactRequest
from shiritori_core.settings import CONTACT_PINS
from shiritori_core.settings_file import is_fixed, save_settings
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live import floor
from shiritori_dashboard.live.client import TableClient, TableDown
from shiritori_dashboard.web.context import settings
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen

blueprint = Blueprint("call_ways", __name__, url_prefix="/settings/calls")

# The settings file would read the others as something else. Apprise decodes them again.
KEPT_AS_TYPED = "".join(set(punctuation) - set("\\'{"))
OBJECTIONS = {
    "unsupported": N_("この種類の送り先は使えません。下の例にある形で入力してください。"),
    "malformed": N_("アドレスを読み取れません。下の例にある形で入力してください。"),
    "no_topic": N_("サーバー名のあとに、「/」とトピック名も入力してください。"),
}
FAULTS = {
    "failed": N_("接点を動かせません。設置した担当者に連絡してください。"),
    "fixed": N_("環境変数で設定されているため、ここでは変えられません。"),
    "unsaved": N_("設定を保存できませんでした。本体の空きを確かめてください。"),
}


def _as_stored(typed: str | None) -> str:
    return quote(unicodedata.normalize("NFKC", typed or "").strip(), KEPT_AS_TYPED)


class AddressForm(FlaskForm):  # type: ignore[misc]
    address = PasswordField(
        lazy_gettext("送り先のアドレス"),
        [DataRequired(), Length(max=2000)],
        filters=[_as_stored],
        description=lazy_gettext("パスワードを含むことがあるため、保存したあとも表示しません。"),
        render_kw={"autocomplete": "new-password"},
    )

    def validate_address(self, address: PasswordField) -> None:
        if address.errors:
            return
        if objection := notifier.objection(address.data):
            raise ValidationError(_(OBJECTIONS[objection]))


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def index() -> ResponseReturnValue:
    form = AddressForm()
    if form.validate_on_submit():
        return test_notifier() if _save_address(form.address.data) else _back()
    return render_template(
        "calls/index.html",
        form=form,
        scheme=_address().partition("://")[0] if "://" in _address() else "",
        version=_version(),
        checks=check_ways(settings(), "notifier"),
        fixed=is_fixed("notify_url"),
        floor=floor.look(),
        pins=CONTACT_PINS,
    )


@blueprint.post("/notifier/off")
@admin_required
def stop_notifier() -> Response:
    if _save_address(None):
        flash(_("通知をやめて、アドレスを消しました。"))
    return _back()


@blueprint.post("/notifier/test")
@admin_required
def test_notifier() -> Response:
    notifier.send_test(settings())
    if outcome(settings(), "notifier") == "sent":
        flash(_("テストの通知を送りました。届いたかを確かめてください。"))
    else:
        flash(_("テストの通知を送れませんでした。"), "error")
    return _back()


@blueprint.post("/contact")
@admin_required
def set_contact() -> Response:
    try:
        asked = ContactRequest(kind="set", pin=request.form.get("pin") or None)
    except InvalidRequest:
        flash(_("一覧にある端子を選んでください。"), "error")
        return _back()
    status = _table().status()
    if status and status.contact_pin != asked.pin and changed_since_seen("pin", status.contact_pin):
        flash(changed_meanwhile(), "error")
    elif _ask_contact(asked, _("保存しました。")) in ("done", "failed"):
        audit("changed", N_("呼び出しの接点"))
    return _back()


@blueprint.post("/contact/test")
@admin_required
def test_contact() -> Response:
    done = _("接点を1秒間閉じました。設備の側で鳴ったかを確かめてください。")
    _ask_contact(ContactRequest(kind="test"), done)
    return _back()


def _table() -> TableClient:
    return floor.client_of(request.args.get("table"))


def _ask_contact(asked: ContactRequest, done: str) -> ContactReply | None:
    try:
        reply = _table().request("POST", "/api/contact", asked.model_dump(mode="json"))
    except (TableDown, Refusal):
        flash(_("テーブルが動いていません。本体の電源を確かめてください。"), "error")
        return None
    if reply == "done":
        flash(done)
    else:
        flash(_(FAULTS.get(reply, FAULTS["failed"])), "error")
    return cast(ContactReply, reply)


def _save_address(address: str | None) -> bool:
    if is_fixed("notify_url"):
        flash(_(FAULTS["fixed"]), "error")
        return False
    if changed_since_seen("address", _version()) and (address or "") != _address():
        flash(changed_meanwhile(), "error")
        return False
    try:
        save_settings(settings(), ("notify_url", address))
    except OSError as error:
        flash(_("設定ファイルに書き込めませんでした。%(why)s", why=error.strerror), "error")
        return False
    note_outcome(settings(), "notifier", None)
    audit("changed", N_("呼び出しの通知"))
    return True


def _address() -> str:
    return notify_address(settings()) or ""


def _version() -> str:
    """Tells one address from another, and nothing of either."""
    return hmac.new(str(current_app.secret_key).encode(), _address().encode(), "sha256").hexdigest()


def _back() -> Response:
    return redirect(url_for(".index"))
