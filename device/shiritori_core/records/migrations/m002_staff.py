"""Staff accounts, and the log of what they viewed, changed and exported."""

from sqlite_utils import Database

STATEMENTS = (
    """create table staff (
        id text primary key,
        name text not null,
        login text not null unique,
        password_hash text not null,
        admin integer not null,
        active integer not null
    )""",
    # No foreign key: that a resident's data was deleted must stay on record.
    """create table access_log (
        seq integer primary key,
        at text not null,
        staff text not null,
        action text not null,
        subject text not null,
        resident_id text
    )""",
    "create index access_log_by_resident on access_log (resident_id)",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
