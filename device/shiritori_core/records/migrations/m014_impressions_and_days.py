"""How each person in a group seemed, and the days of the week on which a resident comes.

A session's own mood and note stay as they are: a solo player's, or the whole group's.
"""

from sqlite_utils import Database

STATEMENTS = (
    """create table impressions (
        session_id text not null,
        position integer not null,
        mood text,
        note text not null,
        primary key (session_id, position),
        foreign key (session_id, position)
            references participants (session_id, position) on delete cascade
    )""",
    "alter table residents add column days text not null default '[]'",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
