"""Entries that a restore or a table has left for the administrator to look at."""

from typing import Literal

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, get_resident

Why = Literal[
    "incomplete",  # came back from a table or a ledger, which hold no dates
    "deleted_at_table",  # while that table was used without its hub
]


def ask_for_check(db: Database, resident_id: str, why: Why) -> None:
    db.table("resident_checks").insert({"resident_id": resident_id, "why": why}, ignore=True)


def open_checks(db: Database) -> list[tuple[Resident, Why]]:
    rows = db.execute("select resident_id, why from resident_checks where not done order by why")
    return [(found, why) for key, why in rows.fetchall() if (found := get_resident(db, key))]


def close_check(db: Database, resident_id: str, why: str) -> None:
    """The row stays, so that a table which says it again doesn't ask again."""
    with writing(db):
        query = "update resident_checks set done = 1 where resident_id = ? and why = ?"
        db.execute(query, [resident_id, why])
