"""One session, turn by turn, and what staff add to it or put right."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NoReturn
from unicodedata import normalize

from flask import Blueprint, abort, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from shiritori_core.errors import Refusal
from shiritori_core.records.residents import list_residents
from shiritori_core.records.sessions import correct_turn
from shiritori_core.records.themes import teach_theme
from shiritori_core.words.kana import is_reading, to_hiragana
from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.accounts.access_log import Deed
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.sessions import history
from shiritori_dashboard.sessions.care_note import care_note
from shiritori_dashboard.sessions.forms import NoteForm, note_form
from shiritori_dashboard.sessions.measures.reading import SessionReading, read_session
from shiritori_dashboard.sessions.measures.visits import Visit
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.context import db, namesake_mark, resident_or_404, settings
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import changed_meanwhile, changed_since_seen, saving

blueprint = Blueprint("sessions", __name__, url_prefix="/sessions")

MOST_WORD_LETTERS = 40
MOST_GATHERED = 99
GUEST = "guest"


@blueprint.get("/<session_id>")
def show(session_id: str, form: NoteForm | None = None) -> str:
    reading = read_session(db(), session_id) or abort(404)
    visit = next(iter(reading.visits.values()))
    _audit("viewed", N_("しりとりの記録"), reading)
    return render_template(
        "sessions/show.html",
        played=reading.session,
        players=reading.visits,
        turns=reading.turns,
        by_activity=[
            (activity, list(turns))
            for activity, turns in groupby(reading.turns, lambda turn: turn.activity)
        ],
        minute=reading.counted_minute,
        most_gathered=MOST_GATHERED,
        withheld=reading.withheld,
        visit=visit,
        alerts=reading.alerts,
        residents=[one for one in list_residents(db()) if one.consent != "refused"],
        form=form or note_form(reading),
        paragraphs=[(each, _paragraph(each)) for each in reading.written_of or [visit]],
    )


def _paragraph(visit: Visit) -> str:
    """A group's are much alike, so each says whose it is."""
    is_named = visit.name and visit.session.kind != "solo"
    whose = f"{visit.name}様{namesake_mark(visit.resident_id)}：" if is_named else ""
    return whose + care_note(db(), visit, settings().time_zone)


def _audit(action: Deed, subject: str, reading: SessionReading) -> None:
    for resident_id in {visit.resident_id for visit in reading.visits.values()}:
        audit(action, subject, resident_id)


@contextmanager
def _changing(session_id: str, subject: str) -> Iterator[SessionReading]:
    """Holds the write lock from reading to saving, and logs the change unless it was refused."""
    with saving():
        yield (reading := read_session(db(), session_id) or abort(404))
    _audit("changed", subject, reading)


def _back(message: str, kind: str = "message") -> Response:
    flash(message, kind)
    return redirect(url_for(".show", session_id=(request.view_args or {})["session_id"]))


def _refuse(message: str) -> NoReturn:
    abort(_back(message, "error"))


@blueprint.post("/<session_id>/mood")
def mood(session_id: str) -> ResponseReturnValue:
    """The page saves it in the background, so that an edited paragraph isn't lost."""
    chosen = request.form.get("mood") or None
    in_background = request.accept_mimetypes.best == "application/json"
    if chosen and chosen not in wording.MOODS:
        abort(400)
    with _changing(session_id, N_("記録のご様子")) as reading:
        stored = reading.session.mood
        if chosen != stored and changed_since_seen("mood", stored):
            if in_background:
                abort(jsonify(message=changed_meanwhile(), mood=stored or ""))
            _refuse(changed_meanwhile())
        history.amend_session(db(), session_id, mood=chosen)
    message = _("ご様子を保存しました。")
    return {"message": message} if in_background else _back(message)


@blueprint.post("/<session_id>/note")
def note(session_id: str) -> Response:
    with _changing(session_id, N_("記録のメモ")) as reading:
        if not (form := note_form(reading)).validate():
            abort(Response(show(session_id, form), mimetype="text/html"))
        form.save(db())
    return _back(
        _("メモを保存しました。") if reading.session.kind == "solo" else _("保存しました。")
    )


@blueprint.post("/<session_id>/exclude")
def exclude(session_id: str) -> Response:
    out = request.form.get("excluded") == "1"
    with _changing(session_id, N_("記録を傾向に含めるかどうか")):
        history.amend_session(db(), session_id, excluded=out)
    return _back(_("この回を傾向から外しました。") if out else _("この回を傾向に戻しました。"))


@blueprint.post("/<session_id>/gathered")
def gathered(session_id: str) -> Response:
    """An empty field goes back to the table's own count."""
    text = normalize("NFKC", request.form["count"]).strip()
    if text and text not in map(str, range(MOST_GATHERED + 1)):
        _refuse(_("0から%(most)dまでの数を入力してください。", most=MOST_GATHERED))
    with _changing(session_id, N_("言葉集めの数")) as reading:
        count, stored = int(text) if text else None, reading.session.gathered
        if not reading.counted_minute:
            abort(404)
        if count != stored and changed_since_seen("gathered", stored):
            _refuse(changed_meanwhile())
        history.amend_session(db(), session_id, gathered=count)
    return _back(_("数を直しました。"))


@blueprint.post("/<session_id>/unlisted")
def tick(session_id: str) -> Response:
    """Staff say that nouns which the theme lacked do belong to it."""
    keys = request.form.getlist("turn") or _refuse(_("数に入れる言葉を選んでください。"))
    try:
        with _changing(session_id, N_("言葉集めの数")) as reading:
            for turn in reading.turns:
                if turn.id in keys and turn.is_unlisted and turn.posed and turn.reading:
                    staff = current_staff().name
                    correct_turn(db(), turn.id, "reading", reading=turn.reading, staff=staff)
                    teach_theme(db(), turn.posed.reading or "", turn.written, turn.reading)
    except Refusal as refusal:
        _refuse(str(refusal))
    return _back(_("数を直しました。"))


@blueprint.post("/<session_id>/players/<int:position>")
def move(session_id: str, position: int) -> Response:
    who = request.form["resident"]
    with _changing(session_id, N_("記録の参加者")) as reading:
        seat = reading.visits.get(position) or abort(404)
        if changed_since_seen("resident", seat.resident_id):
            _refuse(changed_meanwhile())
        resident = None if who == GUEST else resident_or_404(who)
        if resident and resident.consent == "refused":
            _refuse(_("記録に同意されていない方には移せません。"))
        if any(each.resident_id == who for each in reading.visits.values() if each is not seat):
            _refuse(_("その方は、すでにこの回に参加しています。"))
        history.move_player(db(), session_id, position, resident.id if resident else None)
    if resident and resident.id != seat.resident_id:
        audit("changed", N_("記録の参加者"), resident.id)
    return _back(_("参加者を直しました。"))


@blueprint.post("/<session_id>/turns/<turn_id>")
def correct(session_id: str, turn_id: str) -> Response:
    staff = current_staff().name
    with _changing(session_id, N_("記録の言葉")) as played:
        answers = {turn.id: turn for turn in played.turns if turn.is_answer}
        turn = answers.get(turn_id) or abort(404)
        if turn.retracted or changed_since_seen("turn", turn.as_it_stands):
            _refuse(changed_meanwhile())
        if "retract" in request.form:
            correct_turn(db(), turn_id, "retracted", staff=staff)
        elif "position" in request.form:
            position = request.form.get("position", type=int)
            if played.session.kind != "turns" or position not in played.visits:
                abort(400)
            correct_turn(db(), turn_id, "speaker", position=position, staff=staff)
        else:
            reading = "".join(to_hiragana(request.form["reading"]).split())
            if not is_reading(reading) or len(reading) > MOST_WORD_LETTERS:
                _refuse(_("言葉は、ひらがなかカタカナで入力してください。"))
            correct_turn(db(), turn_id, "reading", reading=reading, staff=staff)
    return _back(_("直しました。ご本人の不利には数えません。"))
