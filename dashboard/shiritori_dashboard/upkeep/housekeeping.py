"""The chores that nobody on site will remember: backups, retention and watching the clock."""

import logging
import threading
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from shiritori_core.erasing.erasure import scrub
from shiritori_core.erasing.ledger import settle_copies
from shiritori_core.erasing.ledger_files import keep_ledger_files
from shiritori_core.errors import Refusal
from shiritori_core.health import check_clock
from shiritori_core.records.copies import clear_scratch
from shiritori_core.records.database import open_database
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.upkeep.backups.folders import back_up_if_due
from shiritori_dashboard.upkeep.retention import apply_retention

FIRST_ROUND_SECONDS = 30  # lets the table start, a stick mount and a time server answer
ROUND_SECONDS = 600
CLOCK_NOTE_EVERY = timedelta(hours=1)

log = logging.getLogger(__name__)


def start_housekeeping(settings: Settings) -> None:
    def rounds() -> None:
        clear_scratch(settings.database)
        time.sleep(FIRST_ROUND_SECONDS)
        while True:
            keep_house(settings, datetime.now(UTC))
            time.sleep(ROUND_SECONDS)

    threading.Thread(target=rounds, name="housekeeping", daemon=True).start()


def keep_house(settings: Settings, now: datetime) -> None:
    """One round. A chore that fails doesn't stop the others, and is tried in the next round."""
    for chore in (_keep_the_ledger, _note_the_time, back_up_if_due, delete_expired):
        try:
            with closing(open_database(settings.database)) as db:
                chore(settings, db, now)
        except Refusal as refusal:
            log.warning("%s", refusal)
        except Exception:
            log.exception("Housekeeping failed in %s", chore.__name__)


def _keep_the_ledger(settings: Settings, db: Database, _now: datetime) -> None:
    keep_ledger_files(settings, db)
    settle_copies(settings, db)


def _note_the_time(settings: Settings, db: Database, now: datetime) -> None:
    seen = upkeep(db).clock_seen_at
    due = seen is None or now - seen >= CLOCK_NOTE_EVERY
    if due and check_clock(settings, db, now).status == "ok":
        update_upkeep(db, clock_seen_at=now)


def delete_expired(settings: Settings, db: Database, now: datetime) -> None:
    """Also finishes an erasure that couldn't clear its bytes at the time."""
    apply_retention(settings, db, now)
    if upkeep(db).needs_scrub:
        scrub(db)
