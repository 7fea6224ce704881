"""Merging two entries for the same resident."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_core.records.residents import Resident, all_residents, get_resident
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live.tables import live_tables
from shiritori_dashboard.residents.merging import merge_residents, merged
from shiritori_dashboard.web.context import db, resident_or_404
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

blueprint = Blueprint("merge", __name__, url_prefix="/residents/<resident_id>/merge")


@blueprint.route("", methods=["GET", "POST"])
def compare(resident_id: str) -> ResponseReturnValue:
    kept, duplicate_id = resident_or_404(resident_id), request.values.get("duplicate", "")
    result = None
    try:
        if request.method == "POST":
            return _merge(kept, duplicate_id)
        if duplicate_id:
            result = merged(db(), kept.id, duplicate_id)
    except Problem as problem:
        flash(problem.translated(), "error")
    audit("viewed", N_("利用者の一覧"))
    return render_template(
        "residents/merge.html",
        kept=kept,
        duplicate=get_resident(db(), duplicate_id),
        result=result,
        others=[each for each in all_residents(db()) if each.id != kept.id],
        sessions=[
            db().table("participants").count_where("resident_id = ?", [each])
            for each in (kept.id, duplicate_id)
        ],
    )


def _merge(kept: Resident, duplicate_id: str) -> ResponseReturnValue:
    if {kept.id, duplicate_id} & live_tables().players:
        raise Problem(N_("言葉遊びの最中です。終わってから、もう一度お試しください。"))
    merge_residents(db(), kept.id, duplicate_id)
    audit("changed", N_("重複した登録の統合"), kept.id)
    flash(_("ひとりにまとめました。"))
    return redirect(url_for("residents.show", resident_id=kept.id))
