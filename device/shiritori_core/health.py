"""The result of a check, and the checks that are cheap enough to run for every page."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from pydantic import BaseModel
from sqlite_utils import Database

from shiritori_core.calls.outcomes import Way, outcome
from shiritori_core.errors import Refusal
from shiritori_core.findings import FINDINGS, TITLES, Status
from shiritori_core.protocol.membership import is_joined
from shiritori_core.records.copies import kept_copies
from shiritori_core.records.database import is_intact, open_database
from shiritori_core.records.sessions import LINKED
from shiritori_core.records.upkeep import upkeep
from shiritori_core.settings import Settings
from shiritori_core.translation import english_in

RELEASE_YEAR_BEGAN = datetime(2026, 1, 1, tzinfo=UTC)
CLOCK_SLACK = timedelta(minutes=5)  # a time server's corrections are smaller
CLOCK_JUMP = timedelta(days=60)  # longer than a device is likely to stay in a cupboard
RECENT_SESSIONS = 1000
LOW_DISK_MB = 500
FULL_DISK_MB = 5
NIGHTLY_GRACE = timedelta(days=3)  # a weekend switched off
MANUAL_GRACE = timedelta(days=31)
FIRST_BACKUP_GRACE = timedelta(days=7)
CHECKS_SECONDS = 60  # how long a slow table may take over all its checks

Figure = int | float | str


class Check(BaseModel, frozen=True):
    id: str
    status: Status
    finding: str
    figures: dict[str, Figure] = {}

    @classmethod
    def found(cls, check_id: str, finding: str, **figures: Figure) -> Self:
        status = FINDINGS[f"{check_id}.{finding}"].status
        return cls(id=check_id, status=status, finding=finding, figures=figures)

    def title(self, language: str = "ja") -> str:
        return self._say(TITLES[self.id], language)

    def message(self, language: str = "ja") -> str:
        return self._say(FINDINGS[f"{self.id}.{self.finding}"].message, language)

    def fix(self, language: str = "ja") -> str:
        """Empty when there is nothing to do."""
        return self._say(FINDINGS[f"{self.id}.{self.finding}"].fix, language)

    def _say(self, phrase: str, language: str) -> str:
        if phrase and language == "en":
            phrase = english_in(Path(__file__).parent).gettext(phrase)
        return phrase.format_map(self.figures)


def standing_warnings(
    settings: Settings, db: Database | None, now: datetime | None = None
) -> list[Check]:
    """What staff should see without asking. Records that can't be read just now are skipped."""
    now = now or datetime.now(UTC)
    # A broken contact is among the table's own troubles.
    checks = [*check_ways(settings, "notifier"), check_disk(settings)]
    if db is not None:
        with suppress(sqlite3.Error):
            checks += [
                check_set_aside(settings, db),
                check_clock(settings, db, now),
                check_backup(settings, db, now),
            ]
    return [check for check in checks if check.status != "ok"]


def record_checks(settings: Settings, now: datetime) -> list[Check]:
    """The same, with those that pass, and with the whole database read for damage."""
    try:
        with closing(open_database(settings.database)) as db:
            if not is_intact(db.conn):
                return [check_disk(settings), Check.found("records", "damaged")]
            return [
                check_clock(settings, db, now),
                check_disk(settings),
                check_set_aside(settings, db),
                check_backup(settings, db, now),
                *check_ways(settings, "contact", "notifier"),
            ]
    except (Refusal, sqlite3.Error) as error:
        return [check_disk(settings), Check.found("records", "unavailable", cause=str(error))]


def check_ways(settings: Settings, *ways: Way) -> list[Check]:
    """Of the ways in which a call goes out, those that are set up."""
    checks = []
    for way in ways:
        finding, *figures = outcome(settings, way).split("-")
        if f"{way}.{finding}" in FINDINGS:  # A hub of a later release may have found another.
            quota = dict(zip(("left", "limit"), figures, strict=False))
            checks.append(Check.found(way, finding, **quota))
    return checks


def check_disk(settings: Settings) -> Check:
    free = shutil.disk_usage(settings.home).free // 1_000_000
    finding = "full" if free < FULL_DISK_MB else "low" if free < LOW_DISK_MB else "roomy"
    return Check.found("disk", finding, free=free)


def check_set_aside(settings: Settings, db: Database) -> Check:
    noted = upkeep(db).damage_noted
    for copy in kept_copies(settings.database):
        if copy.why == "damaged" and copy.path.name not in noted:
            return Check.found("records", "set_aside", day=_day(settings, copy.kept_at))
    return Check.found("records", "intact")


def check_clock(settings: Settings, db: Database, now: datetime) -> Check:
    state = upkeep(db)
    (last_record,) = db.execute(
        """select max(started_at) from (
            select started_at, demo, origin from sessions where seq > ? order by seq desc limit ?
        ) where not demo and origin != ?""",
        [state.clock_set_after, RECENT_SESSIONS, LINKED],
    ).fetchone()
    moments = (state.clock_seen_at, last_record and datetime.fromisoformat(last_record))
    known = max([RELEASE_YEAR_BEGAN, *filter(None, moments)])
    reads = _minute(settings, now)
    if now < known - CLOCK_SLACK:
        return Check.found("clock", "behind", now=reads, known=_minute(settings, known))
    if state.clock_seen_at and now > state.clock_seen_at + CLOCK_JUMP:
        return Check.found("clock", "jumped", now=reads, known=_day(settings, state.clock_seen_at))
    return Check.found("clock", "plausible", now=reads)


def check_backup(settings: Settings, db: Database, now: datetime) -> Check:
    if is_joined(settings):
        return Check.found("backup", "at_hub")
    state = upkeep(db)
    if state.nightly and state.nightly_failed:
        return Check.found("backup", "failed", folder=str(state.nightly.folder))
    if state.backed_up_at:
        stale = now - state.backed_up_at > (NIGHTLY_GRACE if state.nightly else MANUAL_GRACE)
        day = _day(settings, state.backed_up_at)
        return Check.found("backup", "stale" if stale else "recent", day=day)
    first = db.execute(
        """select started_at from (
            select started_at, demo from sessions order by seq limit ?
        ) where not demo""",
        [RECENT_SESSIONS],
    ).fetchone()
    overdue = first and now - datetime.fromisoformat(first[0]) > FIRST_BACKUP_GRACE
    return Check.found("backup", "never" if overdue else "not_yet")


def _day(settings: Settings, moment: datetime) -> str:
    return f"{moment.astimezone(settings.time_zone):%Y/%m/%d}"


def _minute(settings: Settings, moment: datetime) -> str:
    return f"{moment.astimezone(settings.time_zone):%Y/%m/%d %H:%M}"
