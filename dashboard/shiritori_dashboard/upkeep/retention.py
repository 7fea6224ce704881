"""Deletes records that are older than the administrator wants kept. Until asked, it keeps all."""

from datetime import date, datetime

from sqlite_utils import Database

from shiritori_core.health import check_clock
from shiritori_core.records.alerts import OPEN_CALL
from shiritori_core.records.copies import kept_copies
from shiritori_core.records.database import writing
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.sessions.measures.periods import months_before

# A session that was played after one that is still kept isn't old: the clock was wrong that day.
EXPIRED = """day < :cutoff and (demo or seq < (
    select coalesce(min(seq), 1 << 62) from sessions
    where day between :cutoff and :today and not demo))"""


def count_expired(db: Database, today: date, months: int) -> int:
    query = f"select count(*) from sessions where {EXPIRED}"
    return int(db.execute(query, _days(today, months)).fetchone()[0])


def apply_retention(settings: Settings, db: Database, now: datetime) -> None:
    """Waits while the clock is in doubt, because a wrong year would delete everything."""
    months = upkeep(db).retention_months
    if months is None or check_clock(settings, db, now).status != "ok":
        return
    today = now.astimezone(settings.time_zone).date()
    with writing(db):
        deleted = sum(
            db.execute(statement, _days(today, months)).rowcount
            for statement in (
                f"delete from sessions where {EXPIRED}",
                f"""delete from alerts
                    where raised_at < :cutoff and session_id is null and not {OPEN_CALL}""",
                "delete from letters where month < substr(:cutoff, 1, 7)",
                "delete from flag_answers where day < :cutoff",
                # A goal is in use for as long as its resident plays.
                """delete from goals where day < :cutoff and not exists
                    (select 1 from participants where resident_id = goals.resident_id)""",
                "delete from access_log where at < :cutoff",
            )
        )
        if deleted:
            update_upkeep(db, needs_scrub=True)
    for copy in kept_copies(settings.database):
        if copy.why != "damaged" and copy.kept_at.date() < months_before(today, months):
            copy.delete()


def _days(today: date, months: int) -> dict[str, str]:
    return {"today": today.isoformat(), "cutoff": months_before(today, months).isoformat()}
