"""The list of every session, guests' too, and its export."""

from datetime import date
from tempfile import TemporaryFile

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from shiritori_core.records.residents import all_residents
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.sessions.exports import Format, write_export
from shiritori_dashboard.sessions.measures.visits import (
    Selection,
    Visit,
    session_ids,
    session_visits,
)
from shiritori_dashboard.sessions.views import GUEST
from shiritori_dashboard.web.context import db, resident_or_404, settings, today
from shiritori_dashboard.web.language import N_

blueprint = Blueprint("session_list", __name__, url_prefix="/sessions")

PAGE_SIZE = 30
LAST_PAGE = 100_000


def _day(name: str) -> date | None:
    try:
        return date.fromisoformat(text) if (text := request.args.get(name)) else None
    except ValueError:
        abort(400)


def _selection() -> Selection:
    who = request.args.get("resident")
    resident_id = resident_or_404(who).id if who and who != GUEST else None
    first, last = _day("from"), _day("to")
    if first and last and first > last:
        first, last = last, first
    return Selection(resident_id, who == GUEST, first, last)


@blueprint.get("")
def index() -> str:
    selection = _selection()
    page = min(max(request.args.get("page", 1, type=int), 1), LAST_PAGE)
    found = session_ids(db(), selection, (page - 1) * PAGE_SIZE, PAGE_SIZE + 1)
    residents = all_residents(db())
    audit("viewed", N_("記録の一覧"), selection.resident_id)
    return render_template(
        "sessions/index.html",
        sessions=list(filter(None, (_listed(each, selection) for each in found[:PAGE_SIZE]))),
        residents=residents,
        names={resident.id: resident.name for resident in residents},
        chosen={name: request.args.get(name) or None for name in ("resident", "from", "to")},
        page=page,
        more=len(found) > PAGE_SIZE,
    )


def _listed(session_id: str, selection: Selection) -> list[Visit]:
    """A row names the first: whoever was asked for, or else a resident before a guest."""

    def rank(visit: Visit) -> tuple[bool, bool]:
        is_guest = visit.resident_id is None
        return is_guest != selection.guests, visit.resident_id != selection.resident_id

    return sorted(session_visits(db(), session_id), key=rank)


@blueprint.get("/export.<any(csv, xlsx):file_format>")
def export(file_format: Format) -> ResponseReturnValue:
    selection = _selection()
    # On the records' own disk, because /tmp may be memory. Sending it closes it.
    file = TemporaryFile(dir=settings().home)  # noqa: SIM115
    write_export(db(), selection, settings().time_zone, file, file_format)
    file.seek(0)
    audit("exported", N_("しりとりの記録"), selection.resident_id)
    return send_file(file, as_attachment=True, download_name=f"shiritori-{today()}.{file_format}")
