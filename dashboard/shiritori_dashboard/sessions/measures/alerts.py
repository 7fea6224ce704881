"""What staff were told of a session, and what they made of it."""

from typing import Literal

from sqlite_utils import Database

from shiritori_core.records.alerts import Alert, alerts_where
from shiritori_core.records.database import writing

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


def review_alert(db: Database, alert_id: str, review: Review, reason: str | None = None) -> None:
    """Staff may confirm another reason than the table's, which comes back if they undo it."""
    query = """update alerts set review = ?1, first_reason = coalesce(first_reason, reason),
        reason = coalesce(iif(?1 is 'confirmed', ?2, null), first_reason, reason) where id = ?3"""
    with writing(db):
        db.execute(query, [review, reason, alert_id])
