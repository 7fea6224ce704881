"""Where each session had got to, saved with each turn under a version number."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import timestamp, writing
from shiritori_core.records.sessions import Origin


class StaleWriter(Refusal):
    def __init__(self) -> None:
        super().__init__("Another program has taken this session over, so this one has stopped.")


@dataclass(frozen=True)
class Context:
    session_id: str
    version: int
    state: str
    # Seconds since it was saved. None after a reboot, because the date can't be trusted.
    age: float | None


@cache
def boot_id() -> str:
    with suppress(OSError):
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return ""


def save_context(db: Database, session_id: str, state: str | None, *, version: int) -> int:
    """Replaces `version` (0 for none yet) and returns the new one. None can't be resumed."""
    values = [version + 1, state, timestamp(), boot_id(), time.monotonic(), session_id]
    with writing(db):
        if version == 0:
            changed = db.execute(
                "insert or ignore into contexts"
                " (version, state, saved_at, boot_id, uptime, session_id) values (?,?,?,?,?,?)",
                values,
            )
        else:
            changed = db.execute(
                "update contexts set version = ?, state = ?, saved_at = ?, boot_id = ?, uptime = ?"
                " where session_id = ? and version = ?",
                [*values, version],
            )
        if changed.rowcount != 1:
            raise StaleWriter
    return version + 1


def forget_context(db: Database, session_id: str, *, interrupted: bool) -> None:
    """The session can't be resumed any more, though its writer may go on."""
    with writing(db):
        db.execute("update contexts set state = null where session_id = ?", [session_id])
        if interrupted:
            query = "update sessions set ending = 'interrupted' where id = ? and ending is null"
            db.execute(query, [session_id])


def unfinished(db: Database, origin: Origin, resident_id: str | None = None) -> Context | None:
    """The latest session of that origin, and of that resident if given, unless it has ended."""
    row = db.execute(
        """select id, version, state, boot_id, uptime
        from sessions join contexts on session_id = id
        where origin = :origin and (:resident is null or id in
            (select session_id from participants where resident_id = :resident))
        order by seq desc limit 1""",
        {"origin": origin, "resident": resident_id},
    ).fetchone()
    if row is None or row[2] is None:
        return None
    session_id, version, state, boot, uptime = row
    age = time.monotonic() - uptime
    return Context(session_id, version, state, age if boot == boot_id() and age >= 0 else None)


def close_abandoned(db: Database, origin: Origin, *, sparing: str | None) -> bool:
    """Ends the sessions that nobody will resume. True if the latest had no saved game."""
    abandoned = "select id from sessions where origin = ? and ending is null and id is not ?"
    with writing(db):
        closed = db.execute(
            """update sessions set ending = 'not_resumed'
            where id = (select id from sessions where origin = ? order by seq desc limit 1)
            and ending is null and id in (select session_id from contexts where state is null)""",
            [origin],
        )
        for change in (
            "update contexts set state = null, version = version + 1 where session_id",
            "update sessions set ending = 'interrupted' where id",
        ):
            db.execute(f"{change} in ({abandoned})", [origin, sparing])
    return closed.rowcount > 0
