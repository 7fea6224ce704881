"""Calls for staff. The table holds the open ones in memory too, so none waits for a disk."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlite_utils import Database

from shiritori_core.records.database import timestamp, writing

Reason = Literal["toilet", "pain", "unwell", "home", "help", "no_answer"]


class Alert(BaseModel, frozen=True):
    id: str
    reason: Reason
    raised_at: datetime
    session_id: str | None = None
    resident_id: str | None = None  # None for a guest or a group
    answered_at: datetime | None = None
    answered_by: str | None = None  # a staff member's name; None when answered at the table


def save_alert(db: Database, alert: Alert) -> None:
    """Safe to repeat: the first answer stands. Links to what was never kept are left empty."""
    answered_at = alert.answered_at and timestamp(alert.answered_at)
    with writing(db):
        db.execute(
            """insert into alerts values (
                :id, (select id from sessions where id = :session_id),
                (select id from residents where id = :resident_id),
                :reason, :raised_at, :answered_at, :answered_by)
            on conflict (id) do update
                set answered_at = :answered_at, answered_by = :answered_by
                where answered_at is null""",
            alert.model_dump()
            | {"raised_at": timestamp(alert.raised_at), "answered_at": answered_at},
        )


def open_alerts(db: Database) -> list[Alert]:
    rows = db.query("select * from alerts where answered_at is null order by raised_at")
    return [Alert.model_validate(row) for row in rows]
