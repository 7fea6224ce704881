"""When a resident comes, where that is not on the same days every week."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute("alter table residents add column other_days text not null default ''")
