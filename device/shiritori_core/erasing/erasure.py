"""Deletes one resident, or only their play, for good, down to the bytes on this device."""

import mmap
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from shiritori_core.erasing.identity import entered_alike, entries_under, every_id
from shiritori_core.erasing.mentions import (
    SPEAKER,
    THEIR_SEATS,
    THEIR_SESSIONS,
    THEIR_TURNS,
    THEIRS_ALONE,
    Decisions,
    strike_mentions,
)
from shiritori_core.errors import Refusal
from shiritori_core.records.alerts import OPEN_CALL
from shiritori_core.records.belongings import BELONGINGS
from shiritori_core.records.copies import KeptCopy, clear_scratch, kept_copies
from shiritori_core.records.database import is_intact, open_database, writing
from shiritori_core.records.residents import Resident, get_resident
from shiritori_core.records.upkeep import update_upkeep
from shiritori_core.records.withdrawals import withdraw
from shiritori_core.settings import Settings

THEIR_PLAY = (
    f"delete from sessions where id in ({THEIRS_ALONE})",
    # A group's session stays for the others.
    f"delete from contexts where session_id in ({THEIR_SESSIONS})",
    f"delete from tallies where session_id in ({THEIR_SESSIONS})",
    f"delete from impressions where (session_id, position) in ({THEIR_SEATS})",
    f"delete from turns where id in ({THEIR_TURNS})",
    f"delete from alerts where resident_id = :id and not {OPEN_CALL}",
    "delete from shared where key = 'memory:' || :id",
    *(f"delete from {name} where resident_id = :id" for name in BELONGINGS),
)
AS_A_GUEST = ("update participants set resident_id = null where resident_id = :id",)
# Someone who refused isn't kept even as a guest, and in みんなで any word may be theirs.
WITHOUT_A_TRACE = (
    f"""delete from turns
    where session_id in ({THEIR_SESSIONS}) and speaker = 'resident' and position is null""",
    "delete from participants where resident_id = :id",
)
A_SEAT = (
    "delete from sessions where id = :id and kind = 'solo'",
    "delete from contexts where session_id = :id",
    "delete from tallies where session_id = :id",
    "delete from impressions where session_id = :id and position = :position",
    f"delete from turns where session_id = :id and {SPEAKER} = :position",
    "update participants set resident_id = null where session_id = :id and position = :position",
)
THEIR_ENTRY = (
    "update access_log set resident_id = null where resident_id = :id",
    "delete from residents where id = :id",
)


def erase_resident(
    settings: Settings,
    db: Database,
    resident: Resident,
    decisions: Decisions | None = None,
    *,
    keep_entry: bool = False,
) -> bool:
    """False when the bytes are still to be cleared, which housekeeping keeps trying.

    The copies go first: if one fails, the resident is still listed and it can be done again.
    """
    erase_from_copies(settings, db, resident, decisions, keep_entry=keep_entry)
    with writing(db):
        withdraw(db, "seat", _seats_moved_to(db, resident.id))
        if keep_entry:  # A trigger enters a deletion of the whole.
            withdraw(db, "play", every_id(db, resident.id))
        erase_from(db, resident, decisions, keep_entry=keep_entry)
    return scrub(db)


def erase_from(
    db: Database, resident: Resident, decisions: Decisions | None = None, *, keep_entry: bool
) -> None:
    seats = WITHOUT_A_TRACE if resident.consent == "refused" else AS_A_GUEST
    with writing(db):
        # A hub makes these again, and they name whoever stays, or shares the name.
        db.execute("delete from shared where body is not null and key not like 'memory:%'")
        strike_mentions(db, resident, decisions or {})
        for statement in (*THEIR_PLAY, *seats, *(() if keep_entry else THEIR_ENTRY)):
            db.execute(statement, {"id": resident.id})
        update_upkeep(db, needs_scrub=True)


def erase_seat(db: Database, seat: str) -> None:
    """For play that was a deleted resident's, and is held here under somebody else or a guest."""
    session_id, _, position = seat.rpartition("-")
    values = {"id": session_id, "position": int(position) if position.isdecimal() else None}
    for statement in A_SEAT:
        if db.execute(statement, values).rowcount:
            update_upkeep(db, needs_scrub=True)


def erase_from_copies(
    settings: Settings,
    db: Database,
    resident: Resident,
    decisions: Decisions | None = None,
    *,
    keep_entry: bool,
) -> None:
    ids, moved = every_id(db, resident.id), _seats_moved_to(db, resident.id)
    clear_scratch(settings.database)
    for copy in kept_copies(settings.database):
        if _is_editable(copy):
            with closing(open_database(copy.path)) as records:
                with writing(records):
                    for seat in moved:
                        erase_seat(records, seat)
                earlier = entries_under(records, ids | entered_alike(records, resident))
                for person in (*earlier, resident):
                    as_now = person.model_copy(update={"consent": resident.consent})
                    erase_from(records, as_now, decisions, keep_entry=keep_entry)
                if not scrub(records):
                    raise Refusal(f"Cannot rewrite {copy.path}. Delete that copy first.")
        elif _holds(copy, resident, ids):
            copy.delete()


def recorded_before_refusing(db: Database) -> list[tuple[Resident, int]]:
    """Those who have refused, with the number of their sessions that are still held."""
    rows = db.execute(
        """select id, (select count(*) from participants where resident_id = residents.id)
        from residents where consent = 'refused' order by unit, kana"""
    ).fetchall()
    return [(found, count) for key, count in rows if count and (found := get_resident(db, key))]


def damaged_copies_holding(settings: Settings, db: Database, resident: Resident) -> list[KeptCopy]:
    """These can't be edited, so an erasure deletes them."""
    copies, ids = kept_copies(settings.database), every_id(db, resident.id)
    return [copy for copy in copies if not _is_editable(copy) and _holds(copy, resident, ids)]


def in_any_copy(settings: Settings, resident_id: str) -> bool:
    files = (file for copy in kept_copies(settings.database) for file in copy.files)
    return any(_contains(file, resident_id.encode()) for file in files)


def editable_copies(settings: Settings) -> list[KeptCopy]:
    return list(filter(_is_editable, kept_copies(settings.database)))


def scrub(db: Database) -> bool:
    """Rewrites the file and empties its journal, where deleted text would otherwise linger."""
    try:
        db.execute("vacuum")
        busy, _, _ = db.execute("pragma wal_checkpoint(truncate)").fetchone()
        if not busy:
            update_upkeep(db, needs_scrub=False)
    except sqlite3.OperationalError:  # locked, or too full for the rewrite
        return False
    return not busy


def _seats_moved_to(db: Database, resident_id: str) -> list[str]:
    query = """select session_id || '-' || position from participants
        join moved_seats using (session_id, position)
        where resident_id = ? and first_holder is not resident_id"""
    return [seat for (seat,) in db.execute(query, [resident_id])]


def _is_editable(copy: KeptCopy) -> bool:
    """A restore may have replaced damaged records."""
    if copy.why == "damaged":
        return False
    with closing(sqlite3.connect(copy.path)) as connection:
        return is_intact(connection)


def _holds(copy: KeptCopy, resident: Resident, ids: set[str]) -> bool:
    traces = {*ids, resident.name, "".join(resident.name.split())}
    return any(_contains(file, trace.encode()) for file in copy.files for trace in traces)


def _contains(path: Path, trace: bytes) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(trace) >= 0
