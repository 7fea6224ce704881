"""Who viewed, changed or exported what. It holds residents' IDs and never their names."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlite_utils import Database

from shiritori_core.records.database import timestamp, writing

Deed = Literal["viewed", "changed", "exported", "deleted", "signed_in", "refused"]


class Access(BaseModel, frozen=True):
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    staff: str  # their name; empty for a command run at the device
    action: Deed
    subject: str  # a fixed phrase, never anything that was typed
    resident_id: str | None = None
    seq: int | None = None  # given when it is written


def log_accesses(db: Database, accesses: Iterable[Access]) -> None:
    with writing(db):
        db.conn.executemany(
            "insert into access_log values (null, :at, :staff, :action, :subject, :resident_id)",
            (access.model_dump() | {"at": timestamp(access.at)} for access in accesses),
        )


def log_command(db: Database, action: Deed, subject: str, resident_id: str | None = None) -> None:
    log_accesses(db, [Access(staff="", action=action, subject=subject, resident_id=resident_id)])


def recent_accesses(
    db: Database,
    *,
    limit: int,
    before: int | None = None,
    action: str | None = None,
    resident_id: str | None = None,
) -> list[Access]:
    """Newest first. `before` is the `seq` at which the previous page ended."""
    filters = {"seq < ?": before, "action = ?": action, "resident_id = ?": resident_id}
    chosen = {condition: value for condition, value in filters.items() if value}
    rows = db.table("access_log").rows_where(
        " and ".join(chosen) or None, list(chosen.values()), order_by="seq desc", limit=limit
    )
    return [Access.model_validate(row) for row in rows]
