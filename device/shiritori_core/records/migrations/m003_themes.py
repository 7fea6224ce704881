"""Staff's own themes, and what the LLM has said belongs to a theme."""

from sqlite_utils import Database

STATEMENTS = (
    """create table themes (
        id text primary key,
        name text not null unique,
        name_reading text not null
    )""",
    """create table theme_words (
        theme_id text not null references themes (id) on delete cascade,
        sound text not null,
        written text not null,
        reading text not null,
        familiarity integer not null,
        clue text not null,
        playable integer not null,
        primary key (theme_id, sound)
    )""",
    """create table theme_judgements (
        theme_name text not null,
        reading text not null,
        member integer not null,
        primary key (theme_name, reading)
    )""",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
