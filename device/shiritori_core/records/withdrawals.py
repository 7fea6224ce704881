"""The ledger of withdrawals: what no restore and no table may undo.

It only grows, and holds random IDs with no name or date. Triggers enter what staff decide, and two
ledgers are merged by taking every entry of both. A lift names the one entry that it ends, so
"later" needs no clock.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlite_utils import Database

from shiritori_core.records.database import writing

Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,100}$")]
Kind = Literal[
    "refusal",  # of a resident, to be recorded
    "revocation",  # of a resident's answer, which is 未確認 again
    "lift",  # of a refusal or a revocation, by a later answer
    "play",  # a refuser's earlier records were deleted
    "entry",  # a resident was deleted altogether
    "seat",  # with a resident went play that staff had moved to them: a session's ID and a position
    "table",  # was removed from its hub
]


class Withdrawal(BaseModel, frozen=True):
    id: Key
    kind: Kind
    subject: Key
    seal: str = Field(default="", max_length=64)  # on a table, the proof that its hub sent this


def withdrawals(db: Database, where: str = "true") -> list[Withdrawal]:
    """In the order in which they were entered here."""
    rows = db.query(f"select * from withdrawals where {where} order by rowid")
    return [Withdrawal.model_validate(row) for row in rows]


def unknown_to(db: Database, entries: Iterable[Withdrawal]) -> list[Withdrawal]:
    query = "select 1 from withdrawals where id = ?"
    distinct = {each.id: each for each in entries}.values()
    return [each for each in distinct if not db.execute(query, [each.id]).fetchone()]


def enter(db: Database, entries: Iterable[Withdrawal]) -> None:
    """Without carrying them out, which `erasing/ledger.py` does."""
    db.conn.executemany(
        """insert into withdrawals values (:id, :subject, :kind, :seal)
        on conflict (id) do update set seal = :seal where :seal != ''""",
        (each.model_dump() for each in entries),
    )


def withdraw(db: Database, kind: Kind, subjects: Iterable[str]) -> None:
    db.table("withdrawals").insert_all([{"subject": each, "kind": kind} for each in subjects])


def is_deleted(db: Database, resident_id: str) -> bool:
    return db.table("withdrawals").count_where("subject = ? and kind = 'entry'", [resident_id]) > 0


@contextmanager
def obeying(db: Database) -> Iterator[None]:
    """A transaction in which a change of consent is no new decision, and isn't entered."""
    with writing(db):
        is_outermost = db.execute(
            "insert or ignore into preferences values ('obeying', 1)"
        ).rowcount
        yield
        if is_outermost:
            db.execute("delete from preferences where key = 'obeying'")
