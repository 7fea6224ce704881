"""Clears a table that its hub has removed, once it has handed everything in."""

from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from shiritori_core.erasing.erasure import scrub
from shiritori_core.errors import Refusal
from shiritori_core.records.alerts import own_open_calls
from shiritori_core.records.copies import clear_scratch, kept_copies
from shiritori_core.records.database import timestamp, writing
from shiritori_core.settings import Settings
from shiritori_device.sync.outbox import DECLINED_THEMES, count_waiting

# A game is saved at each turn, and has stopped for staff long before this.
QUIET_FOR = timedelta(minutes=5)
KEPT = ("withdrawals", "themes", "theme_words", "_sqlite_migrations", "sqlite_sequence")


def wipe(settings: Settings, db: Database) -> bool:
    """False while something is left to hand in, or a game or a call is under way.

    The ledger stays, which names nobody, and so do themes that the hub had no room for.
    """
    with writing(db):
        if count_waiting(db) or own_open_calls(db) or _is_in_play(db):
            return False
        (entered,) = db.execute("select coalesce(max(rowid), 0) from withdrawals").fetchone()
        db.execute("pragma defer_foreign_keys = on")
        db.execute(f"delete from themes where id not in ({DECLINED_THEMES})")
        for name in ("preferences", *db.table_names()):  # The first stops the outbox's triggers.
            if name not in KEPT:
                db.execute(f'delete from "{name}"')
        # Triggers took this for the deletion of each resident.
        db.execute("delete from withdrawals where rowid > ?", [entered])
    clear_scratch(settings.database)
    for copy in kept_copies(settings.database):
        copy.delete()
    if not scrub(db):
        raise Refusal("The hub has removed this table, and its records can't be cleared just now.")
    return True


def _is_in_play(db: Database) -> bool:
    now = datetime.now(UTC)
    query = """select 1 from sessions join contexts on session_id = id
        where origin = 'table' and ending is null and saved_at between ? and ?"""
    return bool(db.execute(query, [timestamp(now - QUIET_FOR), timestamp(now)]).fetchone())
