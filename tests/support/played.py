"""Sessions as the table would have recorded them, written out turn by turn."""

from dataclasses import replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from shiritori_core.records.database import new_id, writing
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.records.sessions import Turn, add_turns, start_session, update_session
from shiritori_core.words.rules import DEFAULT_RULES
from shiritori_dashboard.sessions import turns as rows
from shiritori_dashboard.sessions.history import amend_session
from shiritori_dashboard.sessions.measures.periods import Period
from shiritori_dashboard.sessions.measures.visits import session_visits

JAPAN = ZoneInfo("Asia/Tokyo")
A_MORNING = datetime(2025, 5, 14, 10, 5, tzinfo=JAPAN)
MAY = Period(date(2025, 5, 1), date(2025, 5, 31))
IN_MAY = f"from={MAY.first}&to={MAY.last}"


def device(reading="りんご", **details):
    return Turn(
        0, 1, "device", "word", "", 0, 3, heard=reading, reading=reading, accepted=True, **details
    )


def said(reading="ごま", **details):
    """Unless told otherwise: spoken, sure, unaided, in 4 s, against the least helpful opponent."""
    usual = {
        "position": 0,
        "confidence": 0.95,
        "verdict": "ok",
        "answer_seconds": 4,
        "via": "voice",
    }
    return replace(device(reading), speaker="resident", **usual | details)


def unheard(**details):
    return replace(Turn(0, 1, "resident", "unheard", "", 0, 3, position=0, via="voice"), **details)


def covered(**details):
    return replace(device(position=0), kind="covered", **details)


def posed(activity, heard, reading):
    return Turn(0, 1, "device", "posed", "", 0, 3, heard=heard, reading=reading, activity=activity)


def wordless(kind, **details):
    """A search, a pass or a silence."""
    return replace(Turn(0, 1, "resident", kind, "", 0, 3, position=0), **details)


def minute(elapsed=65):
    return Turn(0, 1, "device", "minute", "", elapsed, 3, activity="gathering")


def reviewed(turns):
    return rows.reviewed((str(number), turn) for number, turn in enumerate(turns))


def get_session(db, session_id):
    return session_visits(db, session_id)[0].session


def annotate_session(db, session_id, mood, note=None):
    amend_session(db, session_id, mood=mood, **({} if note is None else {"note": note}))


def add_resident(db, name="髙橋 ハナ", **details):
    return save_resident(db, Resident(name=name, **details))


def add_session(
    db,
    residents,
    turns,
    started=A_MORNING,
    kind="solo",
    mode="gentle",
    activity="shiritori",
    **details,
):
    """`residents` holds None for a guest. `details` are those of `update_session`."""
    session_id = new_id()
    usual = {"theme_id": "food", "theme_name": "食べ物", "seconds": 600, "ending": "time"}
    with writing(db):
        start_session(
            db,
            session_id=session_id,
            resident_ids=[resident and resident.id for resident in residents],
            kind=kind,
            mode=mode,
            rules=DEFAULT_RULES,
            started=started,
            activity=activity,
        )
        add_turns(db, session_id, [replace(turn, seq=seq) for seq, turn in enumerate(turns, 1)])
        update_session(db, session_id, **usual | details)
    return session_id
