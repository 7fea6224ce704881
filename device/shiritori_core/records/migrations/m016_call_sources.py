"""How each call came about, which earlier releases didn't note, and how often it went out."""

from sqlite_utils import Database

STATEMENTS = (
    "alter table alerts add column source text not null default 'unknown'",
    "alter table alerts add column first_reason text",  # the table's, if staff confirmed another
    "alter table alerts add column notices integer not null default 0",
    "alter table alerts add column closings integer not null default 0",
    """create index alerts_to_review on alerts (raised_at)
    where review is null and (source = 'inferred' or reason in ('despair', 'sadness'))""",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
