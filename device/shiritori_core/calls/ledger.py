"""Every rule of a call. It does no I/O and reads no clock: `now` is in monotonic seconds.

Each table keeps a ledger, and so does the dashboard. They tell each other what they know, in any
order and any number of times, and come to agree because a call only moves forwards: its first
answer stands, and the counts of its notices and closings only rise.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from shiritori_core.protocol.live import TableStatus
from shiritori_core.records.alerts import Alert

# All in seconds.
CHIME_EVERY = 60.0
REPEAT_AFTER = 120.0  # and from then on other tables chime too
FIRST_RETRY = 2.0  # doubled at each failure, up to REPEAT_AFTER
OFFLINE_AFTER = 8.0
SILENT_AFTER = 30.0  # long enough for Wi-Fi to come back, or a table to restart
REMEMBERED_FOR = 8 * 3600.0  # Words that may not be stored stay for about a shift.
MOST_REPEATS = 15  # By then somebody forgot to mark it, and it mustn't ring all night.
MOST_A_MINUTE = 5  # from one table. More would get the sender blocked, so they wait and share one.

Way = Literal["notices", "closings"]
WAYS: tuple[Way, ...] = ("notices", "closings")


class Round(NamedTuple):
    """One notice or closing, for the calls of one table."""

    way: Way
    table_id: str | None
    is_repeat: bool
    counts: dict[str, int]  # of each call, once this has gone out


class Heard(NamedTuple):
    at: float
    playing: bool
    status: TableStatus | None = None  # None until the table has reported to this process
    waiting: int = 0  # records in its outbox


@dataclass
class _Entry:
    alert: Alert
    since: float
    unsaved: Alert | None = None
    stored: bool = False
    deleted: bool = False
    due_at: dict[str, float] = field(default_factory=dict)  # for each way, and the chime
    failures: int = 0

    def change(self, **changes: Any) -> None:
        """Only the first write carries the words, so that none brings erased ones back."""
        self.alert = self.alert.model_copy(update=changes)
        self.unsaved = (self.unsaved or self.alert.wordless).model_copy(update=changes)


class Ledger:
    """Safe to share between threads. It remembers `most` alerts, besides the open calls."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._lock = threading.RLock()
        self._entries: dict[str, _Entry] = {}
        self._tables: dict[str | None, Heard] = {}
        self._lately: list[tuple[float, Way, str | None]] = []

    # What has happened.

    def raised(self, alert: Alert, now: float) -> None:
        with self._lock:
            self._entries[alert.id] = _Entry(alert, now, unsaved=alert)

    def answered(self, alert_id: str, staff: str | None, moment: datetime) -> bool:
        """False if somebody already has."""
        with self._lock:
            entry = self._entries.get(alert_id)
            if entry is None or entry.alert.answered_at:
                return False
            entry.change(answered_at=moment, answered_by=staff)
            return True

    def reported(self, table_id: str | None, status: TableStatus, waiting: int, now: float) -> None:
        """A table's words and sessions come with its records, once it has obeyed every erasure."""
        with self._lock:
            self._tables[table_id] = Heard(now, status.is_in_play, status, waiting)
            for alert in (*status.alerts, *status.recent_alerts):
                self._learn(alert.wordless.model_copy(update={"session_id": None}), now)

    def listed(self, playing: dict[str | None, bool], now: float) -> None:
        """The home has these tables. A new one gets its time to report, from now."""
        with self._lock:
            self._tables = {
                key: self._tables.get(key) or Heard(now, was) for key, was in playing.items()
            }

    def read(self, rows: Iterable[Alert], asked: Collection[str], now: float) -> None:
        """The records have these, and none else of `asked`. After a restore they may be behind."""
        with self._lock:
            missing = self._entries.keys() & asked
            for row in rows:
                missing.discard(row.id)
                if (known := self._entries.get(row.id)) and known.alert.device_id != row.device_id:
                    del self._entries[row.id]  # Another table had claimed it.
                entry = self._learn(row.wordless, now)
                entry.stored = True
                if ahead := _progress(entry.alert, beyond=row):
                    entry.change(**ahead)
            for entry in map(self._entries.__getitem__, missing):
                if entry.alert.is_open_call:
                    entry.change()
                else:
                    entry.deleted = entry.stored

    def saved(self, alert: Alert) -> None:
        with self._lock:
            if (entry := self._entries.get(alert.id)) and entry.unsaved is alert:
                entry.unsaved = None

    def went_out(self, way: Way, counts: dict[str, int], now: float) -> None:
        """From here, or from another program."""
        with self._lock:
            for key in counts.keys() & self._entries.keys():
                entry, news = self._entries[key], {str(way): counts[key]}
                if entry.alert.is_open_call and counts[key] > getattr(entry.alert, way):
                    self._learn(entry.alert.model_copy(update=news), now).change(**news)

    def failed(self, failed: Round, now: float, *, at_least: float = 0) -> None:
        with self._lock:
            for key in failed.counts.keys() & self._entries.keys():
                entry = self._entries[key]
                pause = min(FIRST_RETRY * 2 ** min(entry.failures, 10), REPEAT_AFTER)
                entry.due_at[failed.way] = now + max(pause, at_least)
                entry.failures += 1

    def mended(self) -> None:
        """The notices have a new destination, so those that failed need wait no longer."""
        with self._lock:
            for entry in self._entries.values():
                if entry.failures:
                    entry.failures, entry.due_at["notices"] = 0, 0

    def time_passed(self, now: float, moment: datetime) -> None:
        """A table that falls silent in mid-session is a call, as it can hear nobody."""
        with self._lock:
            for key, heard in self._tables.items():
                if heard.playing and now - heard.at > SILENT_AFTER:
                    self._tables[key] = heard._replace(playing=False)
                    call = Alert(
                        id=uuid4().hex,
                        reason="table_silent",
                        raised_at=moment,
                        device_id=key,
                        source="table",
                    )
                    self.raised(call, now)
            for place, (key, entry) in enumerate(reversed(list(self._entries.items()))):
                is_old = place >= self._most or now - entry.since > REMEMBERED_FOR
                if is_old and not entry.alert.is_open_call and not entry.unsaved:
                    del self._entries[key]

    def forget_words(self) -> None:
        with self._lock:
            for entry in self._entries.values():
                entry.alert = entry.alert.wordless
                entry.unsaved = entry.unsaved and entry.unsaved.wordless

    # What there is to show, and to do.

    def alerts(self) -> list[Alert]:
        with self._lock:
            return [entry.alert for entry in self._entries.values() if not entry.deleted]

    def open_calls(self) -> list[Alert]:
        calls = (alert for alert in self.alerts() if alert.is_open_call)
        return sorted(calls, key=lambda call: call.raised_at)

    def unsaved(self) -> list[Alert]:
        with self._lock:
            return [entry.unsaved for entry in self._entries.values() if entry.unsaved]

    def playing(self) -> dict[str | None, bool]:
        with self._lock:
            return {key: heard.playing for key, heard in self._tables.items()}

    def heard(self, table_id: str | None, now: float) -> Heard | None:
        """None once the table has been silent for a while."""
        heard = self._tables.get(table_id)
        return heard if heard and now - heard.at < OFFLINE_AFTER else None

    def notifies_by_itself(self, table_id: str | None, now: float) -> bool:
        heard = self.heard(table_id, now)
        return heard is not None and (heard.status is None or heard.status.sends_notices)

    def overdue_at(self, now: float, moment: datetime) -> set[str | None]:
        """By a call's own time, or by how long it has been known here, as a clock may be wrong."""
        with self._lock:
            return {
                call.device_id
                for call in self.open_calls()
                if now - self._entries[call.id].since >= REPEAT_AFTER
                or moment - call.raised_at >= timedelta(seconds=REPEAT_AFTER)
            }

    def take_chime(self, now: float) -> bool:
        """True for a new call, and then once a minute while any is open."""
        with self._lock:
            ringing = [self._entries[call.id].due_at for call in self.open_calls()]
            if is_due := any(now >= due_at.get("chime", 0) for due_at in ringing):
                for due_at in ringing:
                    due_at["chime"] = now + CHIME_EVERY
            return is_due

    def take_due(
        self, way: Way, among: Collection[str], now: float, most_repeats: int = MOST_REPEATS
    ) -> list[Round]:
        """For each table, one round for its new calls and one repeat for all the others."""
        with self._lock:
            groups: dict[tuple[str | None, bool], dict[str, int]] = defaultdict(dict)
            for call in self.open_calls():
                if call.id in among and (count := getattr(call, way)) <= most_repeats:
                    groups[call.device_id, count > 0][call.id] = count + 1
            self._lately = [each for each in self._lately if now - each[0] < 60]
            due = []
            for (table_id, is_repeat), counts in groups.items():
                is_time = any(now >= self._entries[key].due_at.get(way, 0) for key in counts)
                lately = sum(each[1:] == (way, table_id) for each in self._lately)
                if is_time and lately < MOST_A_MINUTE:
                    self._lately.append((now, way, table_id))
                    due.append(Round(way, table_id, is_repeat, counts))
            return due

    def _learn(self, told: Alert, now: float) -> _Entry:
        new = _Entry(told.model_copy(update=dict.fromkeys(WAYS, 0)), now)
        entry = self._entries.setdefault(told.id, new)
        if told.device_id == entry.alert.device_id and (news := _progress(told, entry.alert)):
            entry.alert = entry.alert.model_copy(update=news)
            entry.due_at |= {way: now + REPEAT_AFTER for way in WAYS if way in news}
            entry.failures = 0 if "notices" in news else entry.failures
        return entry


def _progress(alert: Alert, beyond: Alert) -> dict[str, Any]:
    """How much further one account of a call has come than another."""
    news: dict[str, Any] = {
        way: getattr(alert, way) for way in WAYS if getattr(alert, way) > getattr(beyond, way)
    }
    if alert.answered_at and not beyond.answered_at:
        news |= {"answered_at": alert.answered_at, "answered_by": alert.answered_by}
    return news
