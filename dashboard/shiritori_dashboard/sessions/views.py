"""One session, turn by turn, and what staff add to it or put right."""

from itertools import groupby
from typing import cast
from unicodedata import normalize

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from shiritori_core.errors import Refusal
from shiritori_core.records.database import writing
from shiritori_core.records.residents import list_residents
from shiritori_core.records.sessions import correct_turn
from shiritori_core.records.themes import teach_theme
from shiritori_core.words.kana import is_reading, to_hiragana
from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.sessions import history
from shiritori_dashboard.sessions.care_note import care_note
from shiritori_dashboard.sessions.forms import GroupForm, NoteForm, group_form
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


def _reading(session_id: str) -> SessionReading:
    return read_session(db(), session_id) or abort(404)


def _session(session_id: str) -> history.Session:
    return _reading(session_id).session


@blueprint.get("/<session_id>")
def show(session_id: str, form: NoteForm | GroupForm | None = None) -> str:
    reading = _reading(session_id)
    session, visit = reading.session, next(iter(reading.visits.values()))
    for resident_id in {player.resident_id for player in reading.players.values()}:
        audit("viewed", N_("しりとりの記録"), resident_id)
    return render_template(
        "sessions/show.html",
        played=session,
        players=reading.players,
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
        form=form or _form(reading),
        paragraphs=[(each, _paragraph(reading, each)) for each in reading.written_of or [visit]],
    )


def _form(reading: SessionReading) -> NoteForm | GroupForm:
    session = reading.session
    return NoteForm(note=session.note) if session.kind == "solo" else group_form(reading)


def _paragraph(reading: SessionReading, visit: Visit) -> str:
    """A group's are much alike, so each says whose it is."""
    name = reading.session.kind != "solo" and reading.players[visit.position].name
    whose = f"{name}様{namesake_mark(visit.resident_id)}：" if name else ""
    return whose + care_note(db(), visit, settings().time_zone)


def _changed(session_id: str, subject: str, message: str) -> ResponseReturnValue:
    for resident_id in {player.resident_id for player in history.players(db(), session_id)}:
        audit("changed", subject, resident_id)
    # The page saves the mood in the background, so that an edited paragraph isn't lost.
    if request.accept_mimetypes.best == "application/json":
        return {"message": message}
    flash(message)
    return _back(session_id)


def _refused(session_id: str, message: str) -> ResponseReturnValue:
    flash(message, "error")
    return _back(session_id)


def _back(session_id: str) -> ResponseReturnValue:
    return redirect(url_for(".show", session_id=session_id))


@blueprint.post("/<session_id>/mood")
def mood(session_id: str) -> ResponseReturnValue:
    chosen = request.form.get("mood") or None
    if chosen and chosen not in wording.MOODS:
        abort(400)
    with writing(db()):
        session = _session(session_id)
        if chosen != session.mood and changed_since_seen("mood", session.mood):
            if request.accept_mimetypes.best == "application/json":
                return {"message": changed_meanwhile(), "mood": session.mood or ""}
            return _refused(session_id, changed_meanwhile())
        history.annotate_session(db(), session_id, cast(history.Mood | None, chosen))
    return _changed(session_id, N_("記録のご様子"), _("ご様子を保存しました。"))


@blueprint.post("/<session_id>/note")
def note(session_id: str) -> ResponseReturnValue:
    with saving():
        session = _session(session_id)
        if session.kind != "solo":
            abort(404)
        form = NoteForm(note=session.note)
        if saved := form.validate():
            history.annotate_session(db(), session_id, session.mood, form.note.data)
    if not saved:
        return show(session_id, form)
    return _changed(session_id, N_("記録のメモ"), _("メモを保存しました。"))


@blueprint.post("/<session_id>/group")
def group(session_id: str) -> ResponseReturnValue:
    with saving():
        form = _form(_reading(session_id))
        if not isinstance(form, GroupForm):
            abort(404)
        if saved := form.validate():
            form.save(db())
    if not saved:
        return show(session_id, form)
    return _changed(session_id, N_("記録のメモ"), _("保存しました。"))


@blueprint.post("/<session_id>/exclude")
def exclude(session_id: str) -> ResponseReturnValue:
    excluded = request.form.get("excluded") == "1"
    history.exclude_session(db(), _session(session_id).id, excluded)
    message = _("この回を傾向から外しました。") if excluded else _("この回を傾向に戻しました。")
    return _changed(session_id, N_("記録を傾向に含めるかどうか"), message)


@blueprint.post("/<session_id>/gathered")
def gathered(session_id: str) -> ResponseReturnValue:
    text = normalize("NFKC", request.form["count"]).strip()
    if text and text not in map(str, range(MOST_GATHERED + 1)):
        return _refused(
            session_id, _("0から%(most)dまでの数を入力してください。", most=MOST_GATHERED)
        )
    count = int(text) if text else None
    with saving():
        reading = _reading(session_id)
        if not reading.counted_minute:
            abort(404)
        stored = reading.session.gathered
        if count != stored and changed_since_seen("gathered", stored):
            return _refused(session_id, changed_meanwhile())
        history.correct_gathered(db(), session_id, count)
    return _changed(session_id, N_("言葉集めの数"), _("数を直しました。"))


@blueprint.post("/<session_id>/unlisted")
def tick(session_id: str) -> ResponseReturnValue:
    """Staff say that nouns which the theme lacked do belong to it."""
    keys = request.form.getlist("turn")
    if not keys:
        return _refused(session_id, _("数に入れる言葉を選んでください。"))
    try:
        with saving():
            for turn in _reading(session_id).turns:
                if turn.id in keys and turn.is_unlisted and turn.posed and turn.reading:
                    staff = current_staff().name
                    correct_turn(db(), turn.id, "reading", reading=turn.reading, staff=staff)
                    teach_theme(db(), turn.posed.reading or "", turn.written, turn.reading)
    except Refusal as refusal:
        return _refused(session_id, str(refusal))
    return _changed(session_id, N_("言葉集めの数"), _("数を直しました。"))


@blueprint.post("/<session_id>/players/<int:position>")
def move(session_id: str, position: int) -> ResponseReturnValue:
    who = request.form["resident"]
    with writing(db()):
        seats = {each.position: each.resident_id for each in _reading(session_id).players.values()}
        if position not in seats:
            abort(404)
        before = seats.pop(position)
        if changed_since_seen("resident", before):
            return _refused(session_id, changed_meanwhile())
        resident = None if who == GUEST else resident_or_404(who)
        if resident and resident.consent == "refused":
            return _refused(session_id, _("記録に同意されていない方には移せません。"))
        if resident and resident.id in seats.values():
            return _refused(session_id, _("その方は、すでにこの回に参加しています。"))
        history.move_player(db(), session_id, position, resident.id if resident else None)
    if before and before != who:
        audit("changed", N_("記録の参加者"), before)
    return _changed(session_id, N_("記録の参加者"), _("参加者を直しました。"))


@blueprint.post("/<session_id>/turns/<turn_id>")
def correct(session_id: str, turn_id: str) -> ResponseReturnValue:
    with saving():
        return _correct(session_id, turn_id)


def _correct(session_id: str, turn_id: str) -> ResponseReturnValue:
    played = _reading(session_id)
    turn = next((turn for turn in played.turns if turn.id == turn_id), None)
    if turn is None or not turn.is_answer:
        abort(404)
    if turn.retracted or changed_since_seen("turn", turn.as_it_stands):
        return _refused(session_id, changed_meanwhile())
    staff = current_staff().name
    if "retract" in request.form:
        correct_turn(db(), turn_id, "retracted", staff=staff)
    elif "position" in request.form:
        position = request.form.get("position", type=int)
        if played.session.kind != "turns" or position not in played.players:
            abort(400)
        correct_turn(db(), turn_id, "speaker", position=position, staff=staff)
    else:
        reading = "".join(to_hiragana(request.form["reading"]).split())
        if not is_reading(reading) or len(reading) > MOST_WORD_LETTERS:
            return _refused(session_id, _("言葉は、ひらがなかカタカナで入力してください。"))
        correct_turn(db(), turn_id, "reading", reading=reading, staff=staff)
    return _changed(session_id, N_("記録の言葉"), _("直しました。ご本人の不利には数えません。"))
