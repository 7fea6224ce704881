"""Who viewed, changed or exported what."""

from flask import Blueprint, abort, render_template, request

from shiritori_core.records.residents import all_residents
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.access_log import recent_accesses
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import db, namesake_mark
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("access_log", __name__, url_prefix="/settings/log")

PAGE = 100
ACTIONS = {
    "viewed": N_("閲覧"),
    "changed": N_("変更"),
    "exported": N_("書き出し"),
    "deleted": N_("完全に削除"),
    "signed_in": N_("ログイン"),
    "refused": N_("失敗"),
}


@blueprint.get("")
@admin_required
def index() -> str:
    action, resident = request.args.get("action"), request.args.get("resident")
    before = request.args.get("before", 0, type=int)
    if before.bit_length() >= 64:
        abort(404)
    found = recent_accesses(
        db(), limit=PAGE + 1, before=before, action=action, resident_id=resident
    )
    audit("viewed", N_("操作の履歴"))
    return render_template(
        "accounts/access_log.html",
        accesses=found[:PAGE],
        more=len(found) > PAGE,
        actions=ACTIONS,
        names={each.id: each.name + namesake_mark(each.id) for each in all_residents(db())},
        chosen={"action": action, "resident": resident},
    )
