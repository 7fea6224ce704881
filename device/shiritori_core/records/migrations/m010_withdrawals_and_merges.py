"""What a restore or an erasure must know of a resident's past, to find it in older records."""

from sqlite_utils import Database

STATEMENTS = (
    # The IDs of the duplicates that were merged into them.
    """create table former_ids (
        id text primary key,
        resident_id text not null references residents (id) on delete cascade
    )""",
    # Tells consent that was taken back from consent that was never asked for.
    "alter table residents add column withdrew integer not null default 0",
    """create trigger withdrawals_are_remembered after update of consent on residents
    when 'given' in (old.consent, new.consent)
    begin update residents set withdrew = new.consent != 'given' where id = new.id; end""",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
