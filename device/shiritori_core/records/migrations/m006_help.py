"""A session's figures say how often help was given, and a standing covers every mode.

Rows that lack these were worked out by older rules, and are worked out again when next read.
"""

from sqlite_utils import Database

STATEMENTS = (
    "alter table tallies add column helped integer",
    "alter table standings add column every_mode integer",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
