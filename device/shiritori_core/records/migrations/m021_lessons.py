"""Which lesson of the course a session was, and which saved group had it."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute("alter table sessions add column lesson integer")
    db.execute("alter table sessions add column group_id text")
