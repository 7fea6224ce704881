"""What pages list: the ledger's alerts and the records', with the words that only a table holds."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time

from shiritori_core.records.alerts import AWAITS_REVIEW, Alert, alerts_where
from shiritori_core.records.database import timestamp
from shiritori_core.records.residents import refused_ids
from shiritori_dashboard.live.tables import LiveTables
from shiritori_dashboard.live.watch import UNREADABLE, watch
from shiritori_dashboard.web.context import db, settings, today

NOT_SAVING = {"disk_full", "database_locked", "records"}


def stored_alert(alert_id: str) -> Alert | None:
    with suppress(*UNREADABLE):
        return next(iter(alerts_where(db(), "id = ?", alert_id)), None)
    return None


def banner_alerts(tables: LiveTables) -> list[Alert]:
    """The open calls, and then what is shown without ringing."""
    waiting = [stored_alert(each.id) or each for each in watch().ledger.alerts() if each.is_waiting]
    waiting.sort(key=lambda alert: (alert.urgency != "call", alert.raised_at))
    return with_words(waiting, tables)


def todays_alerts(tables: LiveTables) -> list[Alert]:
    """Newest first, with all that awaits review. Of a refuser, calls and what a table holds."""
    midnight = timestamp(datetime.combine(today(), time(), settings().time_zone))
    found = heard = {alert.id: alert for alert in _heard(tables)}
    with suppress(*UNREADABLE):
        refusers = refused_ids(db())
        lately = f"""id in (select id from alerts where {AWAITS_REVIEW} union select id from alerts
            where raised_at >= date(?1, '-7 days') and coalesce(answered_at, raised_at) >= ?1)"""
        stored = {
            alert.id: alert
            for alert in alerts_where(db(), lately, midnight)
            if alert.resident_id not in refusers or alert.urgency == "call"
        }
        not_saving = {
            each.record.id
            for each in tables
            if each.status and NOT_SAVING.intersection(each.status.troubles)
        }
        # Otherwise what the records lack has been deleted from them.
        found = stored | {
            key: stored_alert(key) or alert
            for key, alert in heard.items()
            if alert.resident_id in refusers or alert.device_id in not_saving
        }
    return with_words(sorted(found.values(), key=lambda each: each.raised_at, reverse=True), tables)


def with_words(alerts: Iterable[Alert], tables: LiveTables) -> list[Alert]:
    """Adds the words that may not be stored, for as long as the table holds them."""
    words = {alert.id: alert.said for alert in _heard(tables)}
    return [
        alert.model_copy(update={"said": alert.said or words.get(alert.id, "")}) for alert in alerts
    ]


def _heard(tables: LiveTables) -> list[Alert]:
    return [alert for each in tables if each.status for alert in each.status.recent_alerts]
