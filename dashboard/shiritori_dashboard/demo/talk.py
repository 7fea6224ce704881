"""Invents a few things that staff were told: in the latest sessions, and now and then before."""

from datetime import timedelta
from itertools import cycle, islice
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.alerts import Alert, Reason, Urgency, save_alert
from shiritori_core.records.database import new_id
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits

STAFF = "見本 職員"


class _Item(NamedTuple):
    reason: Reason
    urgency: Urgency
    said: str


ALONE = (
    _Item("sadness", "note", "このごろ誰も来なくて、さみしいねえ"),
    _Item("toilet", "call", "ちょっとお手洗いに行きたいんだけど"),
    _Item("need_meal", "note", "お昼ごはんはまだかね"),
    _Item("need_drink", "banner", "のどが渇いたねえ"),
)
IN_A_GROUP = _Item("need_family", "note", "息子はまだ来んのかね")
EARLIER = (*ALONE[1:], IN_A_GROUP)
EVERY = 19  # solo sessions, one of which has one of those


def invent_talk(db: Database) -> None:
    solo = (visit for visit in visits(db, Selection()) if visit.session.kind == "solo")
    groups = (visit for visit in visits(db, Selection()) if visit.session.kind != "solo")
    for item, visit in [*zip(ALONE, solo, strict=False), *zip([IN_A_GROUP], groups, strict=False)]:
        save_alert(db, _alert(item, visit))
    for item, visit in zip(cycle(EARLIER), islice(solo, EVERY, None, EVERY)):
        save_alert(db, _alert(item, visit))


def _alert(item: _Item, visit: Visit) -> Alert:
    """Answered, unless it is a quiet note, so that nothing invented rings."""
    raised_at = visit.session.started_at + timedelta(minutes=1)
    is_answered = item.urgency != "note"
    return Alert(
        id=new_id(),
        raised_at=raised_at,
        session_id=visit.session.id,
        resident_id=visit.resident_id if visit.session.kind == "solo" else None,
        answered_at=raised_at + timedelta(minutes=1) if is_answered else None,
        answered_by=STAFF if is_answered else None,
        source="spoken",
        **item._asdict(),
    )
