"""What staff were told of a session, and what they made of it."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from shiritori_core.records.alerts import Alert
from shiritori_core.records.database import timestamp, writing
from shiritori_dashboard.sessions.measures.visits import NOT_REFUSED, Selection

Review = Literal["confirmed", "mistaken"] | None
# Too grave to write of a person on a machine's hearing alone.
FEELINGS = ("despair", "sadness")


def stated(alert: Alert) -> str | None:
    """What a record may say of it, as a key of `wording.TOLD`. A guessed reason is left unsaid."""
    if alert.known_reason or alert.review == "mistaken" or alert.urgency != "call":
        return alert.known_reason
    return "button" if alert.source == "button" else "help"


def is_undecided(alert: Alert) -> bool:
    """Staff have yet to say what it was, so a record mustn't read as if there was nothing."""
    return alert.awaits_review or not (alert.review or stated(alert))


def to_confirm(alert: Alert) -> bool:
    return alert.reason in FEELINGS and alert.review is None


def is_waiting(alert: Alert) -> bool:
    """For somebody to say that they will go. A quiet note asks nobody to."""
    return alert.urgency != "note" and alert.answered_at is None and alert.review != "mistaken"


def _alerts(db: Database, condition: str, *parameters: str) -> list[Alert]:
    rows = db.query(f"select * from alerts where {condition} order by raised_at, rowid", parameters)
    return [Alert.model_validate(row) for row in rows]


def get_alert(db: Database, alert_id: str) -> Alert | None:
    return next(iter(_alerts(db, "id = ?", alert_id)), None)


def session_alerts(db: Database, session_id: str) -> list[Alert]:
    return _alerts(db, "session_id = ?", session_id)


def resident_alerts(db: Database, resident_id: str) -> list[Alert]:
    return _alerts(db, "resident_id = ?", resident_id)


def alerts_since(db: Database, moment: datetime) -> list[Alert]:
    return _alerts(db, "raised_at >= ?", timestamp(moment))


def standing_alerts(
    db: Database, selection: Selection, zone: ZoneInfo
) -> Iterator[tuple[Alert, bool]]:
    """Oldest first, with whether each was in a group. None is misheard, or a refuser's."""
    conditions = [NOT_REFUSED]
    if selection.resident_id:
        conditions.append("resident_id = :resident")
    if selection.guests:
        conditions.append(
            """resident_id is null and exists (select 1 from participants seat
                where seat.session_id = alerts.session_id and seat.resident_id is null)"""
        )
    rows = db.query(
        f"""select *, (select kind != 'solo' from sessions where id = session_id) as in_group
        from alerts where {" and ".join(conditions)} order by raised_at, rowid""",
        {"resident": selection.resident_id},
    )
    first, last = selection.first_day or date.min, selection.last_day or date.max
    for row in rows:
        alert = Alert.model_validate(row)
        if alert.review != "mistaken" and first <= alert.raised_at.astimezone(zone).date() <= last:
            yield alert, bool(row["in_group"])


def unanswered_banners(db: Database) -> list[Alert]:
    return _alerts(db, "answered_at is null and urgency = 'banner'")


def review_alert(db: Database, alert_id: str, review: Review) -> None:
    with writing(db):
        db.execute("update alerts set review = ? where id = ?", [review, alert_id])


def assign_alert(db: Database, alert: Alert, resident_id: str | None) -> None:
    """Says who spoke, in a group. The words are stored only if that resident has consented."""
    with writing(db):
        db.execute(
            """update alerts set resident_id = :resident, said = iif(
                (select consent from residents where id = :resident) = 'given', :said, '')
            where id = :id""",
            {"id": alert.id, "resident": resident_id, "said": alert.said},
        )
