"""What a restore couldn't know, for the administrator to say."""

import sqlite3
from contextlib import suppress

from flask import Blueprint, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import BooleanField
from wtforms.validators import DataRequired

from shiritori_core.erasing.ledger_files import keep_ledger_files
from shiritori_core.errors import Refusal
from shiritori_core.records import tables
from shiritori_core.records.resident_checks import close_check, open_checks
from shiritori_core.records.residents import all_residents, save_resident
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_dashboard.accounts.access import admin_required, signed_in
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import db, settings, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen, saving

blueprint = Blueprint("restore_check", __name__, url_prefix="/settings/backups/check")


class CheckForm(FlaskForm):  # type: ignore[misc]
    understood = BooleanField(
        lazy_gettext("削除した方と、記録を断られた方を確かめました"), [DataRequired()]
    )


@blueprint.app_template_global()
def left_to_check() -> str | None:
    """The most pressing part of the page."""
    with suppress(sqlite3.Error, Refusal):
        if upkeep(db()).unchecked_since:
            return "residents"
        if _unapproved():
            return "tables"
        if open_checks(db()):
            return "entries"
    return None


@blueprint.after_app_request
def pass_withdrawals_on(response: Response) -> Response:
    """At once, and not with the next backup, since that is the gap which the ledger covers."""
    if request.method == "POST":
        with suppress(sqlite3.Error, Refusal):
            count = db().table("withdrawals").count if signed_in() else 0
            if count and count != current_app.extensions.get("withdrawals"):
                keep_ledger_files(settings(), db())
                current_app.extensions["withdrawals"] = count
    return response


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def show() -> ResponseReturnValue:
    form, since = CheckForm(), upkeep(db()).unchecked_since
    if since and changed_since_seen("since", since):  # It listed the residents of another restore.
        flash(changed_meanwhile(), "error")
        form.understood.data = False
    elif request.method == "POST" and (form.validate() or not since):
        if decided := _save():
            message = _(
                "%(names)s は、ほかの画面で先に決められたため、変えていません。"
                "設定の「テーブル一覧」で確かめてください。",
                names="、".join(decided),
            )
            flash(message, "error")
        else:
            flash(_("保存しました。"))
        return redirect(url_for(".show"))
    audit("viewed", N_("利用者の一覧"))
    return render_template(
        "backups/check.html",
        form=form,
        since=since,
        residents=all_residents(db()),
        tables=_unapproved(),
        checks=open_checks(db()),
    )


@blueprint.post("/<resident_id>")
@admin_required
def close(resident_id: str) -> Response:
    close_check(db(), resident_id, request.form["why"])
    return redirect(url_for(".show"))


def _unapproved() -> list[tables.HomeTable]:
    listed = tables.list_tables(db())
    return [each for each in listed if each.state == "joined" and not each.approved]


def _save() -> list[str]:
    """In one transaction, so that no table is sent a resident ahead of their refusal.

    Returns the names of the tables that somebody else has meanwhile decided the other way.
    """
    ticked = request.form.getlist("refused")
    refusal = {"consent": "refused", "consent_date": today(), "consent_by": None}
    with saving():
        refusers = [
            save_resident(db(), each.model_copy(update=refusal))
            for each in all_residents(db())
            if each.id in ticked and each.consent != "refused"
        ]
        decided = []
        for row in list(db().table("hub_tables").rows):
            answer = request.form.get(f"table-{row['id']}")
            standing = "removed" if row["state"] == "removed" else row["approved"] and "in_use"
            if answer and standing and answer != standing:
                decided.append(row["name"])
            elif answer == "in_use":
                tables.approve_table(db(), row["id"])
            elif answer == "removed":
                tables.remove_table(db(), row["id"])
        update_upkeep(db(), unchecked_since=None)
    keep_ledger_files(settings(), db())
    for each in refusers:
        audit("changed", N_("記録への同意"), each.id)
    audit("changed", N_("復元後の確認"))
    return decided
