"""The calls for staff that are still open, from the table or else from the records."""

import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from typing import cast

from flask import current_app

from shiritori_core.errors import Refusal
from shiritori_core.live import TableStatus
from shiritori_core.records.alerts import Alert, open_alerts, save_alert
from shiritori_dashboard.tables.client import TableDown
from shiritori_dashboard.web.backlog import backlog
from shiritori_dashboard.web.context import db, table


def open_calls(status: TableStatus | None) -> list[Alert]:
    """The table's word stands while it runs, because it knows what no disk has taken."""
    calls = status.alerts if status else []
    if status is None:
        with suppress(sqlite3.Error, Refusal):
            calls = open_alerts(db())
    return [alert for alert in calls if alert.id not in _answered_here()]


def answer_call(alert: Alert, status: TableStatus | None, staff_name: str) -> None:
    if status:
        with suppress(TableDown, Refusal):
            table().answer_alert(alert.id, staff_name)
    answered = alert.model_copy(
        update={"answered_at": datetime.now(UTC), "answered_by": staff_name}
    )
    _answered_here().add(alert.id)
    backlog().add(lambda records: save_alert(records, answered))


def _answered_here() -> set[str]:
    """The calls answered here, which fall silent even while the answer can't be written."""
    return cast(set[str], current_app.extensions.setdefault("answered_calls", set()))
