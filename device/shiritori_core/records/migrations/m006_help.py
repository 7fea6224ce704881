"""A session's figures say how often help was given, and count the words that staff put right."""

from sqlite_utils import Database

STATEMENTS = (
    "delete from tallies",
    "delete from standings",
    "alter table tallies add column helped integer not null default 0",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
