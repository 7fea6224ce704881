"""What staff were told of a session, and what they made of it."""

from collections.abc import Iterator
from datetime import date
from typing import Literal
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from shiritori_core.records.alerts import Alert, alerts_where
from shiritori_core.records.database import writing
from shiritori_dashboard.sessions.measures.visits import NOT_REFUSED, Selection

Review = Literal["confirmed", "mistaken"] | None


def stated(alert: Alert) -> str | None:
    """What a record may say of it, as a key of `wording.TOLD`. A guessed reason is left unsaid."""
    if alert.known_reason or alert.review == "mistaken" or alert.urgency != "call":
        return alert.known_reason
    return "button" if alert.source == "button" else "help"


def is_undecided(alert: Alert) -> bool:
    """Staff have yet to say what it was, so a record mustn't read as if there was nothing."""
    return alert.awaits_review or not (alert.review or stated(alert))


def session_alerts(db: Database, session_id: str) -> list[Alert]:
    return alerts_where(db, "session_id = ?", session_id)


def resident_alerts(db: Database, resident_id: str) -> list[Alert]:
    return alerts_where(db, "resident_id = ?", resident_id)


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


def review_alert(db: Database, alert_id: str, review: Review, reason: str | None = None) -> None:
    """Staff may confirm another reason than the table's, which comes back if they undo it."""
    query = """update alerts set review = ?1, first_reason = coalesce(first_reason, reason),
        reason = coalesce(iif(?1 is 'confirmed', ?2, null), first_reason, reason) where id = ?3"""
    with writing(db):
        db.execute(query, [review, reason, alert_id])
