"""How long records are kept, and handing over or deleting all that is held about one resident."""

import json
from datetime import UTC, datetime
from io import BytesIO

from flask import (
    Blueprint,
    current_app,
    flash,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from werkzeug import Response
from wtforms import BooleanField, SelectChoice, SelectField
from wtforms.validators import DataRequired

from shiritori_core.erasing import erasure
from shiritori_core.erasing.mentions import Mention, mentions_to_review
from shiritori_core.records.residents import list_residents
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.live.tables import live_tables
from shiritori_dashboard.residents.privacy.export import export_resident
from shiritori_dashboard.sessions.measures.periods import months_before
from shiritori_dashboard.upkeep.housekeeping import delete_expired
from shiritori_dashboard.upkeep.retention import count_expired
from shiritori_dashboard.web.context import db, resident_or_404, settings, today
from shiritori_dashboard.web.drafts import forget_drafts
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm, changed_since_seen

# Where a mention was found, by the table that holds it.
PLACES = {
    "sessions": N_("しりとりの記録"),
    "impressions": N_("しりとりの記録"),
    "alerts": N_("呼び出しとお話"),
    "turns": N_("記録の言葉"),
    "corrections": N_("記録の言葉"),
    "letters": N_("おたより"),
    "goals": N_("目標"),
    "groups": N_("グループの名前"),
    "flag_answers": N_("確認したこと"),
    "practice_words": N_("練習する言葉"),
    "residents": N_("避ける言葉"),
    "hub_tables": N_("テーブルの名前"),
    "tablets": N_("タブレット"),
}

blueprint = Blueprint("privacy", __name__, url_prefix="/settings/privacy")


@blueprint.app_template_filter("place_of")
def place_of(mention: Mention) -> str:
    return PLACES.get(mention.table, N_("お題"))


blueprint.add_app_template_global(
    lambda: erasure.recorded_before_refusing(db()), "recorded_before_refusing"
)

FOR_EVER = 0


class RetentionForm(EditForm):
    months = SelectField(
        lazy_gettext("記録を残す期間"),
        coerce=int,
        choices=[
            SelectChoice(FOR_EVER, lazy_gettext("ずっと残す")),
            SelectChoice(12, lazy_gettext("1年")),
            *(SelectChoice(12 * n, lazy_gettext("%(count)d年", count=n)) for n in (2, 3, 5, 10)),
        ],
        description=lazy_gettext(
            "保存が必要な年数は、施設の規程や自治体の定めを確かめてください。"
        ),
    )


class ErasureForm(FlaskForm):  # type: ignore[misc]
    understood = BooleanField(lazy_gettext("元に戻せないことを確かめました"), [DataRequired()])


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def index() -> str | Response:
    form = RetentionForm(months=upkeep(db()).retention_months or FOR_EVER)
    if form.validate_on_submit():
        months = form.months.data or None
        expired = count_expired(db(), today(), months) if months else 0
        if months and expired and "confirmed" not in request.form:
            cutoff = months_before(today(), months)
            return render_template(
                "privacy/retention.html", form=form, months=months, expired=expired, cutoff=cutoff
            )
        update_upkeep(db(), retention_months=months)
        delete_expired(settings(), db(), datetime.now(UTC))
        audit("changed", N_("記録を残す期間"))
        flash(_("記録を残す期間を保存しました。"))
        return redirect(url_for(".index"))
    return render_template(
        "privacy/index.html",
        form=form,
        residents=list_residents(db(), archived=True) + list_residents(db()),
        needs_scrub=upkeep(db()).needs_scrub,
    )


@blueprint.route("/<resident_id>", methods=["GET", "POST"], endpoint="resident")
@blueprint.route("/<resident_id>/play", methods=["GET", "POST"], endpoint="play")
@admin_required
def erase(resident_id: str) -> str | Response:
    """Everything or, as `play`, only what was recorded before a refusal."""
    person, keep_entry = resident_or_404(resident_id), request.endpoint == "privacy.play"
    if keep_entry and person.consent != "refused":
        flash(_("この方は「同意なし」ではないため、記録は削除していません。"), "warning")
        return redirect(url_for("residents.show", resident_id=person.id))
    form, mentions = ErasureForm(), mentions_to_review(db(), person)
    struck = set(request.form.getlist("strike"))
    decisions = {key: key in struck for key in request.form.getlist("shown")}
    if form.validate_on_submit():
        if person.id in live_tables().players:
            flash(_("言葉遊びの最中です。終わってから、もう一度お試しください。"), "warning")
        elif changed_since_seen("mentions", [mention.key for mention in mentions]):
            flash(_("お名前のある記録が変わりました。もう一度確かめてください。"), "warning")
        else:
            erasure.erase_resident(settings(), db(), person, decisions, keep_entry=keep_entry)
            forget_drafts(current_app)
            if keep_entry:
                audit("deleted", N_("しりとりの記録"), person.id)
            else:
                audit("deleted", N_("ひとり分の全データ"))
            flash(_("削除しました。"))
            return redirect(url_for(".index"))
    return render_template(
        "privacy/play.html" if keep_entry else "privacy/resident.html",
        mentions=mentions,
        decisions=decisions,
        form=form,
        resident=person,
        sessions=db().table("participants").count_where("resident_id = ?", [person.id]),
        damaged=erasure.damaged_copies_holding(settings(), db(), person),
    )


@blueprint.post("/<resident_id>/export")
@admin_required
def export(resident_id: str) -> Response:
    person = resident_or_404(resident_id)
    text = json.dumps(export_resident(db(), person), ensure_ascii=False, indent=1)
    audit("exported", N_("ひとり分の全データ"), person.id)
    name = f"resident-{today():%Y%m%d}.json"
    return send_file(BytesIO(text.encode()), "application/json", True, name)
