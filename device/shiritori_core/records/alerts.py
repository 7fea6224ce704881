"""What staff are told: calls, and what is only shown. `calls/ledger.py` has their rules."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlite_utils import Database

from shiritori_core.records.database import timestamp, writing

Reason = Literal[
    "toilet", "pain", "unwell", "home", "help", "no_answer", "despair", "sadness",
    "need_meal", "need_drink", "need_medicine", "need_family", "need_other",
    "table_silent",  # raised by the hub, when a table stops reporting in mid-session
]  # fmt: skip
# A call stops play and rings. The others only show: on every page's banner, or as a quiet note.
Urgency = Literal["call", "banner", "note"]
Source = Literal[
    "spoken",  # in so many words, as 「トイレに行きたい」
    "inferred",  # the reason is the table's guess at what was meant
    "button",  # pressed by nobody known, even when one resident plays alone
    "table",  # its own doing: nobody answered it, or it failed
    "unknown",  # stored by a release that didn't note this
]
# Too grave to write of a person on a machine's hearing alone.
FEELINGS = ("despair", "sadness")
LONGEST_SAID = 300  # characters
AWAITS_REVIEW = "review is null and (source = 'inferred' or reason in ('despair', 'sadness'))"
OPEN_CALL = "(urgency = 'call' and answered_at is null)"  # which no deletion of play may silence


class Alert(BaseModel, frozen=True):
    id: str
    reason: Reason
    raised_at: datetime
    session_id: str | None = None
    resident_id: str | None = None  # None for a guest or a group
    answered_at: datetime | None = None
    answered_by: str | None = None  # a staff member's name; None when answered at the table
    urgency: Urgency = "call"
    said: str = ""  # as the table heard it; stored only with the resident's consent
    review: Literal["confirmed", "mistaken"] | None = None
    device_id: str | None = None  # the joined table that raised it; None for this home's own
    source: Source = "unknown"
    notices: int = 0  # that a service has taken
    closings: int = 0  # of the contact

    @property
    def is_open_call(self) -> bool:
        return self.urgency == "call" and self.answered_at is None

    @property
    def is_waiting(self) -> bool:
        """For somebody to say that they will go. A quiet note asks nobody to."""
        return self.urgency != "note" and self.answered_at is None

    @property
    def wordless(self) -> "Alert":
        return self.model_copy(update={"said": ""})

    @property
    def known_reason(self) -> Reason | None:
        """What a record may state as a fact. `reason` itself may be a guess."""
        if self.review == "mistaken" or self.reason == "help":
            return None
        is_plain = self.source == "spoken" and self.reason not in FEELINGS
        is_the_tables = self.reason in ("no_answer", "table_silent")
        return self.reason if is_plain or is_the_tables or self.review == "confirmed" else None

    @property
    def awaits_review(self) -> bool:
        return self.review is None and (self.source == "inferred" or self.reason in FEELINGS)


def save_alert(db: Database, alert: Alert) -> None:
    """Safe to repeat: the first answer stands. Links to what was never kept are left empty.

    Of a resident who refused consent, only that they called is kept.
    """
    answered_at = alert.answered_at and timestamp(alert.answered_at)
    with writing(db):
        db.execute(
            """with speaker as (select id, consent from residents where id = :resident_id)
            insert into alerts (id, session_id, resident_id, reason, raised_at, answered_at,
                answered_by, urgency, said, device_id, source, notices, closings)
            select :id, (select id from sessions where id = :session_id), (select id from speaker),
                :reason, :raised_at, :answered_at, :answered_by, :urgency,
                iif((select consent from speaker) = 'given', :said, ''), :device_id, :source,
                :notices, :closings
            where :urgency = 'call' or (select consent from speaker) is not 'refused'
            on conflict (id) do update set
                answered_by = iif(answered_at is null, :answered_by, answered_by),
                answered_at = coalesce(answered_at, :answered_at),
                notices = max(notices, :notices), closings = max(closings, :closings),
                session_id = coalesce(session_id, excluded.session_id),
                said = iif(said = '', excluded.said, said)""",
            alert.model_dump()
            | {"raised_at": timestamp(alert.raised_at), "answered_at": answered_at},
        )


def alerts_where(db: Database, condition: str, *parameters: str) -> list[Alert]:
    rows = db.query(f"select * from alerts where {condition} order by raised_at, rowid", parameters)
    return [Alert.model_validate(row) for row in rows]


def open_calls(db: Database) -> list[Alert]:
    return alerts_where(db, OPEN_CALL)


def own_open_calls(db: Database) -> list[Alert]:
    """Without those of other tables, which a hub's own table finds in the same file."""
    return alerts_where(db, f"{OPEN_CALL} and device_id is null")
