"""Staff's goal for a resident, their answers to flags, and the figures that a report needs.

Tallies and standings that lack the new columns are worked out again when next read.
"""

from sqlite_utils import Database

STATEMENTS = (
    """create table goals (
        resident_id text primary key references residents (id) on delete cascade,
        goal text not null,
        day text not null
    )""",
    # `checked` lists what was ticked, and `flags` holds the runs that staff were looking at.
    """create table flag_answers (
        id text primary key,
        resident_id text not null references residents (id) on delete cascade,
        day text not null,
        staff text not null,
        checked text not null,
        note text not null,
        flags text not null
    )""",
    "create index flag_answers_by_resident on flag_answers (resident_id)",
    "alter table tallies add column times text not null default '[]'",
    "alter table tallies add column spoken integer",
    "alter table tallies add column misheard integer",
    "alter table standings add column with_runs integer",
    # These pick a resident's sessions by day or kind, and order them, without reading them.
    "drop index participants_by_resident",
    "create index participants_by_resident on participants (resident_id, session_id, position)",
    "drop index sessions_in_order",
    "create index sessions_in_order on sessions (id, seq, day, kind)",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
