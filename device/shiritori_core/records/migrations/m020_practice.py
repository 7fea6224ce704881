"""A resident's own words for 言葉の練習, and the cue that each question starts with."""

from sqlite_utils import Database

from shiritori_core.records.belongings import send_to_tables

STATEMENTS = (
    # The photo is a JPEG in Base64, since a row travels to tables and into an export as JSON.
    """create table practice_words (
        id text primary key,
        resident_id text not null references residents (id) on delete cascade,
        seq integer not null,
        written text not null,
        reading text not null,
        question text not null,
        meaning text not null,
        photo text not null,
        unique (resident_id, reading)
    )""",
    """create table practice_settings (
        resident_id text primary key references residents (id) on delete cascade,
        first_cue integer not null
    )""",
    # A refusal that is only borrowed from a namesake may yet be handed back.
    """create trigger a_refusal_takes_their_words after update of consent on residents
    when new.consent = 'refused' and (new.consent_date is not null
        or new.id not in (select resident_id from borrowed_refusals))
    begin
        delete from practice_words where resident_id = new.id;
        delete from practice_settings where resident_id = new.id;
    end""",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
    for name in ("practice_words", "practice_settings"):
        send_to_tables(db, name)
