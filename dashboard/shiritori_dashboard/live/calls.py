"""What staff are told, from the records and from the tables, which know what no disk has taken."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from typing import cast

from flask import current_app
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.alerts import Alert, open_alerts, own_open_alerts, save_alert
from shiritori_core.records.residents import refused_ids
from shiritori_dashboard.live.client import TableDown
from shiritori_dashboard.live.floor import Floor
from shiritori_dashboard.sessions.alerts import (
    alerts_since,
    is_waiting,
    to_confirm,
    unanswered_banners,
)
from shiritori_dashboard.web.backlog import backlog
from shiritori_dashboard.web.context import db, hub, settings, table, today

# What is still to be confirmed stays on Today, so that a later shift reads it too.
UNCONFIRMED_FOR = timedelta(days=7)
NOT_SAVING = {"disk_full", "database_locked", "records"}


def open_calls(floor: Floor) -> list[Alert]:
    """The own table's word stands while it runs, and the hub's for the others."""
    status, link = floor.own_status, hub()
    unsaved, calls = _unsaved().copy(), status.alerts if status else []
    if status is None:
        with suppress(sqlite3.Error, Refusal):
            calls = own_open_alerts(db()) if link else open_alerts(db())
    calls = list(({alert.id: alert for alert in calls} | unsaved).values())
    if link:
        calls = sorted([*calls, *link.open_calls()], key=lambda alert: alert.raised_at)
    return [alert for alert in calls if alert.id not in _answered_here()]


def banner_alerts(floor: Floor) -> list[Alert]:
    """The open calls, and then what is shown without ringing."""
    quiet = {alert.id: alert for alert in _heard(floor) if alert.urgency == "banner"}
    done = {alert.id for alert in quiet.values() if alert.answered_at} | _answered_here()
    with suppress(sqlite3.Error, Refusal):
        quiet |= {alert.id: alert for alert in unanswered_banners(db())}
    waiting = [alert for alert in quiet.values() if is_waiting(alert) and alert.id not in done]
    return with_words([*open_calls(floor), *waiting], floor)


def todays_alerts(floor: Floor) -> list[Alert]:
    """Newest first. Of someone who refused, only calls and what the table still holds."""
    midnight = datetime.combine(today(), time(), settings().time_zone)
    heard = {alert.id: alert for alert in _heard(floor)}
    found = heard
    with suppress(sqlite3.Error, Refusal):
        refusers = refused_ids(db())
        stored = {
            alert.id: alert
            for alert in alerts_since(db(), midnight - UNCONFIRMED_FOR)
            if alert.resident_id not in refusers or alert.urgency == "call" or alert.id in heard
        }
        # Otherwise what the records lack has been deleted from them.
        not_saving = {
            each.record.id
            for each in floor.tables
            if each.status and NOT_SAVING.intersection(each.status.troubles)
        }
        found = {
            key: alert
            for key, alert in heard.items()
            if alert.resident_id in refusers or alert.device_id in not_saving
        }
        found = found | stored
    shown = [
        alert
        for alert in found.values()
        if (alert.answered_at or alert.raised_at) >= midnight
        or alert.id in heard
        or to_confirm(alert)
    ]
    return with_words(sorted(shown, key=lambda alert: alert.raised_at, reverse=True), floor)


def with_words(alerts: Iterable[Alert], floor: Floor) -> list[Alert]:
    """Adds the words that may not be stored, for as long as the table holds them."""
    words = {alert.id: alert.said for alert in _heard(floor)}
    return [
        alert.model_copy(update={"said": alert.said or words.get(alert.id, "")}) for alert in alerts
    ]


def answer_call(alert: Alert, floor: Floor, staff_name: str) -> None:
    if alert.device_id and (link := hub()):
        link.answer(alert, staff_name)
    elif floor.own_status:
        with suppress(TableDown, Refusal):
            table().answer_alert(alert.id, staff_name)
    # Without the words, which may be those of someone who hasn't consented.
    answered = alert.model_copy(
        update={"answered_at": datetime.now(UTC), "answered_by": staff_name, "said": ""}
    )
    _answered_here().add(alert.id)
    backlog().add(lambda records: save_alert(records, answered))


def raise_here(alert: Alert) -> None:
    """For a table that can't. It rings from memory until the records take it."""

    def save(records: Database) -> None:
        save_alert(records, alert)
        _unsaved().pop(alert.id, None)

    _unsaved()[alert.id] = alert
    backlog().add(save)


def _unsaved() -> dict[str, Alert]:
    return cast(dict[str, Alert], current_app.extensions.setdefault("unsaved_calls", {}))


def _heard(floor: Floor) -> list[Alert]:
    return [alert for each in floor.tables if each.status for alert in each.status.recent_alerts]


def _answered_here() -> set[str]:
    """The calls answered here, which fall silent even while the answer can't be written."""
    return cast(set[str], current_app.extensions.setdefault("answered_calls", set()))
