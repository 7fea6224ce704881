"""How each call came about. The earlier releases didn't note it, so theirs are "unknown"."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute("alter table alerts add column source text not null default 'unknown'")
