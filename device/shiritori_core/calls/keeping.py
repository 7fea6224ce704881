"""Keeps a ledger and the records in step. The ledger rings while they are locked or full."""

import json
import time

from sqlite_utils import Database

from shiritori_core.calls.ledger import Ledger
from shiritori_core.records.alerts import Alert, alerts_where, save_alert

OWN_CALLS = "urgency = 'call' and device_id is null"
EVERY_BANNER = "urgency != 'note' and review is not 'mistaken'"


def read_records(ledger: Ledger, db: Database, kept: str) -> None:
    """Takes in what others raised or answered. `kept` says which alerts this program keeps."""
    asked = [alert.id for alert in ledger.alerts() if alert.is_waiting]
    rows = alerts_where(
        db,
        f"""id in (select value from json_each(?)
            union select id from alerts where answered_at is null and {kept})""",
        json.dumps(asked),
    )
    ledger.read(rows, asked, time.monotonic())


def write_records(ledger: Ledger, alerts: list[Alert], db: Database) -> None:
    for alert in alerts:
        save_alert(db, alert)
        ledger.saved(alert)
