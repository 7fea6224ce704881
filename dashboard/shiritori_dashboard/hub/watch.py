"""What each table is doing and who is calling. It is all in memory, so no call waits for a disk."""

import threading
import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.protocol.live import TableStatus
from shiritori_core.records.alerts import Alert, open_alerts, save_alert
from shiritori_core.records.database import new_id, writing

OFFLINE_AFTER = 8.0  # seconds
# Long enough for Wi-Fi to come back, or a table to restart.
SILENT_AFTER = 30.0
OVERDUE_AFTER = timedelta(minutes=2)
ANSWERS_REMEMBERED = 2000


class Heard(NamedTuple):
    at: float
    status: TableStatus | None  # None until the table has reported to this process
    waiting: int
    playing: bool


def is_in_play(status: TableStatus) -> bool:
    """One that waits for staff has nobody left talking to it."""
    session = status.session
    return bool(session and not session.is_over and session.wants != "staff")


class Watch:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._heard: dict[str, Heard] = {}
        self._stored: list[Alert] = []  # the open calls, those of the hub's own table too
        self._unsaved: dict[str, Alert] = {}
        self._answered: dict[str, None] = {}
        self._first_seen: dict[str, float] = {}
        self._loaded = False

    def hear(self, table_id: str, status: TableStatus, waiting: int) -> None:
        with self._lock:
            self._heard[table_id] = Heard(time.monotonic(), status, waiting, is_in_play(status))
            stored = {each.id for each in self._stored}
            for alert in (*status.alerts, *status.recent_alerts):
                is_open = alert.id in stored or alert.id in self._unsaved
                is_news = is_open if alert.answered_at else not is_open and alert in status.alerts
                if is_news and alert.id not in self._answered and self._is_its_own(alert):
                    self._note(alert)

    def answer(self, alert: Alert) -> None:
        with self._lock:
            self._note(alert)

    def heard(self, table_id: str) -> Heard | None:
        """None while the table is silent."""
        heard = self._heard.get(table_id)
        is_fresh = heard and heard.status and time.monotonic() - heard.at < OFFLINE_AFTER
        return heard if is_fresh else None

    def open_calls(self) -> list[Alert]:
        """Of every table, oldest first."""
        with self._lock:
            calls = self._unsaved | {each.id: each for each in self._stored}
            unanswered = [each for key, each in calls.items() if key not in self._answered]
        return sorted(unanswered, key=lambda alert: alert.raised_at)

    def overdue_at(self) -> list[str]:
        """By its own time, or by how long it has been seen here, since a clock may be wrong."""
        calls, now = self.open_calls(), time.monotonic()
        self._first_seen = {each.id: self._first_seen.get(each.id, now) for each in calls}

        def age(call: Alert) -> timedelta:
            seen_for = timedelta(seconds=now - self._first_seen[call.id])
            return max(datetime.now(UTC) - call.raised_at, seen_for)

        return sorted({each.device_id or "" for each in calls if age(each) > OVERDUE_AFTER})

    def notice_silences(self) -> None:
        with self._lock:
            for table_id, heard in self._heard.items():
                if heard.playing and time.monotonic() - heard.at > SILENT_AFTER:
                    self._heard[table_id] = heard._replace(playing=False)
                    now = datetime.now(UTC)
                    self._note(
                        Alert(id=new_id(), reason="table_silent", raised_at=now, device_id=table_id)
                    )

    def read(self, db: Database) -> None:
        """Takes in what came as a record or was answered there, and forgets removed tables."""
        playing = dict(db.execute("select id, playing from hub_tables where state = 'joined'"))
        stored = open_alerts(db)
        answered = self._answered_before(db) if not self._loaded else []
        with self._lock:
            self._remember_answered(answered)
            self._stored, self._loaded = stored, True
            self._heard = {
                key: self._heard.get(key) or Heard(time.monotonic(), None, 0, bool(was_playing))
                for key, was_playing in playing.items()
            }

    def save(self, db: Database) -> None:
        """Who is playing is kept too, since a table may fall silent while the hub restarts."""
        with self._lock:
            unsaved = list(self._unsaved.values())
            playing = {key: heard.playing for key, heard in self._heard.items()}
        noted = dict(db.execute("select id, playing from hub_tables"))
        changed = [(now, key) for key, now in playing.items() if noted.get(key, now) != now]
        if not unsaved and not changed:
            return
        with writing(db):
            db.conn.executemany("update hub_tables set playing = ? where id = ?", changed)
            for alert in unsaved:
                others = "id = ? and device_id is not ?"
                if not db.table("alerts").count_where(others, [alert.id, alert.device_id]):
                    # The words follow as a record, once the table has obeyed every erasure.
                    save_alert(db, alert.model_copy(update={"said": "", "session_id": None}))
            stored = open_alerts(db)
        with self._lock:
            self._stored, still_open = stored, {each.id for each in stored}
            self._remember_answered(each.id for each in unsaved if each.id not in still_open)
            for alert in unsaved:
                if self._unsaved.get(alert.id) is alert:
                    del self._unsaved[alert.id]

    def _is_its_own(self, alert: Alert) -> bool:
        known = (*self._stored, *self._unsaved.values())
        return all(each.device_id == alert.device_id for each in known if each.id == alert.id)

    def _note(self, alert: Alert) -> None:
        self._unsaved[alert.id] = alert
        if alert.answered_at:
            self._remember_answered([alert.id])

    def _remember_answered(self, ids: Iterable[str]) -> None:
        self._answered.update(dict.fromkeys(ids))
        while len(self._answered) > ANSWERS_REMEMBERED:
            del self._answered[next(iter(self._answered))]

    def _answered_before(self, db: Database) -> list[str]:
        """A table that has been away since may still hold them open."""
        query = """select id from alerts where answered_at is not null and device_id is not null
            order by raised_at desc limit ?"""
        return [key for (key,) in db.execute(query, [ANSWERS_REMEMBERED])][::-1]
