"""Deletes one resident for good, down to the bytes on this device."""

import mmap
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.copies import KeptCopy, clear_scratch, kept_copies
from shiritori_core.records.database import is_intact, open_database, writing
from shiritori_core.records.residents import Resident, get_resident
from shiritori_core.records.upkeep import update_upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.residents.privacy.export import SPEAKER
from shiritori_dashboard.residents.privacy.names import Redactor, redactor

# Every column that can hold what somebody typed or said. In prose a surname alone is a mention;
# among words it is more likely 秋田 the place.
PROSE = (
    ("sessions", "note"),
    ("sessions", "theme_name"),
    ("letters", "line"),
    ("themes", "name"),
    ("themes", "name_reading"),
    ("theme_judgements", "theme_name"),
    ("theme_words", "clue"),
)
WORDS = (
    ("turns", "heard"),
    ("turns", "reading"),
    ("corrections", "reading"),
    ("letters", "left_out"),
    ("residents", "avoid"),
    ("contexts", "state"),
    ("theme_words", "written"),
    ("theme_words", "reading"),
    ("theme_words", "sound"),
    ("theme_judgements", "reading"),
    ("tablets", "name"),
)
THEIR_SESSIONS = "select session_id from participants where resident_id = :id"


def erase_resident(settings: Settings, db: Database, resident: Resident) -> bool:
    """False when the bytes are still to be cleared, which housekeeping keeps trying.

    The copies go first: if one fails, the resident is still listed and it can be done again.
    """
    clear_scratch(settings.database)
    for copy in kept_copies(settings.database):
        _erase_from_copy(copy, resident)
    _erase_rows(db, resident)
    return scrub(db)


def damaged_copies_holding(settings: Settings, resident: Resident) -> list[KeptCopy]:
    """These can't be edited, so an erasure deletes them."""
    copies = kept_copies(settings.database)
    return [copy for copy in copies if not _is_editable(copy) and _holds(copy, resident)]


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


def _erase_from_copy(copy: KeptCopy, resident: Resident) -> None:
    if _is_editable(copy):
        with closing(open_database(copy.path)) as db:
            for earlier in _same_person(db, resident):
                _erase_rows(db, earlier)
            _erase_rows(db, resident)
            if not scrub(db):
                raise Refusal(f"Cannot rewrite {copy.path}. Delete that copy first.")
    elif _holds(copy, resident):
        copy.delete()


def _is_editable(copy: KeptCopy) -> bool:
    """A restore may have replaced damaged records."""
    if copy.why == "damaged":
        return False
    with closing(sqlite3.connect(copy.path)) as connection:
        return is_intact(connection)


def _same_person(db: Database, resident: Resident) -> list[Resident]:
    """Records from before a restore may know them under another key or an earlier spelling."""
    rows = db.execute(
        "select id from residents where id = ? or (name = ? and roster_id is ?)",
        [resident.id, resident.name, resident.roster_id],
    ).fetchall()
    return [found for (key,) in rows if (found := get_resident(db, key))]


def _holds(copy: KeptCopy, resident: Resident) -> bool:
    traces = {resident.id, resident.name, "".join(resident.name.split())}
    return any(_contains(file, trace.encode()) for file in copy.files for trace in traces)


def _contains(path: Path, trace: bytes) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(trace) >= 0


def _erase_rows(db: Database, resident: Resident) -> None:
    key = {"id": resident.id}
    with writing(db):
        _redact_mentions(db, resident)
        for statement in (
            f"""delete from sessions where id in ({THEIR_SESSIONS}) and not exists (
                select 1 from participants
                where session_id = sessions.id and resident_id != :id)""",
            # A group's session stays for the others, with a guest in this seat.
            f"delete from contexts where session_id in ({THEIR_SESSIONS})",
            f"delete from tallies where session_id in ({THEIR_SESSIONS})",
            f"""delete from turns where id in (
                select turns.id from participants join turns using (session_id)
                where resident_id = :id and {SPEAKER} = participants.position)""",
            "update participants set resident_id = null where resident_id = :id",
            "update access_log set resident_id = null where resident_id = :id",
            "delete from residents where id = :id",  # with their alerts and letters
        ):
            db.execute(statement, key)
        update_upkeep(db, needs_scrub=True)


def _redact_mentions(db: Database, resident: Resident) -> None:
    others = [
        name
        for (name,) in db.execute(
            """select name from residents where id != :id
            union select kana from residents where id != :id union select name from staff""",
            {"id": resident.id},
        )
    ]
    in_prose = redactor(resident, others, parts=True)
    in_words = redactor(resident, others, parts=False)
    with _editable_turns(db):
        for columns, redact in ((PROSE, in_prose), (WORDS, in_words)):
            for table, column in columns:
                _redact(db, table, column, redact)
    # Where they were present, a surname that they share with somebody probably means them.
    in_their_groups = redactor(resident, others, parts=True, shared=True)
    notes = f"select id, note from sessions where note != '' and id in ({THEIR_SESSIONS})"
    for session_id, note in db.execute(notes, {"id": resident.id}).fetchall():
        db.execute("update sessions set note = ? where id = ?", [in_their_groups(note), session_id])


def _redact(db: Database, table: str, column: str, redact: Redactor) -> None:
    texts = db.execute(f"select distinct {column} from {table} where {column} != ''").fetchall()
    for (text,) in texts:
        if (redacted := redact(text)) != text:
            db.execute(
                f"update or replace {table} set {column} = ? where {column} = ?", [redacted, text]
            )


@contextmanager
def _editable_turns(db: Database) -> Iterator[None]:
    """Within a transaction, so that nobody else ever sees the turns unguarded."""
    guard = db.table("turns").triggers_dict["turns_are_append_only"]
    db.execute("drop trigger turns_are_append_only")
    yield
    db.execute(guard)
