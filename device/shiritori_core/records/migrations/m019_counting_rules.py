"""Kept figures say by which rules they were worked out, so that older ones are passed over."""

from sqlite_utils import Database

STATEMENTS = (
    "alter table tallies add column rules integer",
    "alter table tallies add column level real",
    "alter table standings add column rules integer",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
