"""Reads a table's live status."""

from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import ValidationError

from shiritori_core.protocol.live import TableStatus
from shiritori_core.protocol.messages import CLOCK_TOLERANCE, Report
from shiritori_core.records.alerts import Alert
from shiritori_dashboard.hub.rows import Call

MOST_CALLS = 100
CALLS = ("alerts", "recent_alerts")


def status_in(report: Report, table_id: str, clock_error: timedelta) -> tuple[TableStatus, bool]:
    """And whether all of it could be read. A part that can't be never costs a call."""
    faults = []

    def mended(moment: datetime) -> datetime:
        is_past = moment + clock_error <= datetime.now(UTC) + CLOCK_TOLERANCE
        return moment + clock_error if is_past else moment

    def calls(listed: Any) -> list[Alert]:
        found = []
        for each in listed[-MOST_CALLS:] if isinstance(listed, list) else ():
            try:
                call = Call.model_validate(each)
            except ValidationError:
                faults.append("call")
                continue
            times = {
                "raised_at": mended(call.raised_at),
                "answered_at": call.answered_at and mended(call.answered_at),
            }
            found.append(Alert.model_validate(call.model_dump() | times | {"device_id": table_id}))
        return found

    parts: dict[str, Any] = report.status | {key: calls(report.status.get(key)) for key in CALLS}
    try:
        return TableStatus.model_validate(parts), not faults
    except ValidationError as error:
        unreadable = {problem["loc"][0] for problem in error.errors()}
        rest = {key: value for key, value in parts.items() if key not in unreadable}
        return TableStatus.model_validate(rest), False
