"""A session's figures cover its exercises, and Today finds the latest alerts by their time."""

from sqlite_utils import Database

STATEMENTS = (
    "alter table tallies add column without_shiritori integer not null default 0",
    "alter table tallies add column exercises text not null default '[]'",
    "create index alerts_by_time on alerts (raised_at)",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
