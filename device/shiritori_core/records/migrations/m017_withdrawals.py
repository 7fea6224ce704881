"""The ledger of withdrawals, in place of the orders that only a hub kept, and what staff check."""

from sqlite_utils import Database

TABLES = (
    # See `records/withdrawals.py`. It holds random IDs alone, and no row is ever deleted.
    """create table withdrawals (
        id text primary key default (lower(hex(randomblob(16)))),
        subject text not null,
        kind text not null,
        seal text not null default ''
    )""",
    "create index withdrawals_by_subject on withdrawals (subject)",
    "insert into withdrawals (id, subject, kind) select * from erasures order by rowid",
    *(
        f"drop trigger tables_learn_of_{name}"
        for name in ("a_refusal", "a_merged_refusal", "an_erasure")
    ),
    "drop table erasures",
    """create view standing_withdrawals as select id, subject, kind from withdrawals as each
    where kind in ('refusal', 'revocation')
    and not exists (select 1 from withdrawals where subject = each.id)""",
    # Entries that a restore or a table left for staff to look at.
    """create table resident_checks (
        resident_id text not null references residents (id) on delete cascade,
        why text not null,
        done integer not null default 0,
        primary key (resident_id, why)
    )""",
    # What an entry's consent was, while it shares the refusal of one that may be the same person.
    """create table borrowed_refusals (
        resident_id text primary key references residents (id) on delete cascade,
        consent text not null,
        consent_date text,
        consent_by text
    )""",
    # Whose a seat was before staff moved it, as a table or a backup may still have it.
    """create table moved_seats (
        session_id text not null references sessions (id) on delete cascade,
        position integer not null,
        first_holder text,
        primary key (session_id, position)
    )""",
    "alter table hub_tables add column approved integer not null default 1",
    "alter table hub_tables add column declined integer not null default 0",
    "alter table outbox add column declined integer not null default 0",
)

NOT_JOINED = "not exists (select 1 from preferences where key = 'outbox_stream')"
# Their IDs are worked out, so that a backup and the records that it came from agree on them.
SO_FAR = (
    """insert into withdrawals (id, subject, kind) select 'un' || id, id, 'lift' from withdrawals
    where kind = 'refusal' and subject in (
        select id from residents where consent != 'refused' union
        select former_ids.id from former_ids join residents on resident_id = residents.id
        where consent != 'refused')""",
    f"""insert into withdrawals (id, subject, kind)
    select 'refused-' || id, id, 'refusal' from residents where consent = 'refused'
    and {NOT_JOINED} and id not in (select subject from withdrawals)""",
    f"""insert into withdrawals (id, subject, kind)
    select 'revoked-' || id, id, 'revocation' from residents where consent = 'unknown'
    and {NOT_JOINED} and (withdrew or id in (select subject from withdrawals))""",
    # A table knew the orders that it had obeyed by their keys alone, so it asks for them again.
    f"update shared set digest = '' where key like 'erasure:%' and not {NOT_JOINED}",
    f"delete from shared where key like 'withdrawal:%' and not {NOT_JOINED}",
)

DELIBERATE = "not exists (select 1 from preferences where key = 'obeying')"


def _ids(person: str) -> str:
    return f"(select {person} as id union select id from former_ids where resident_id = {person})"


def _refusal(ids: str) -> str:
    return f"""insert into withdrawals (subject, kind) select id, 'refusal' from {ids}
        where id not in (select subject from standing_withdrawals where kind = 'refusal');"""


# Each has its name, its event, its condition and what it does.
TRIGGERS = (
    ("a_refusal_is_entered", "after update of consent on residents",
        f"new.consent = 'refused' and {DELIBERATE}", _refusal(_ids("new.id"))),
    ("a_newcomers_refusal_is_entered", "after insert on residents",
        f"new.consent = 'refused' and {DELIBERATE}", _refusal(_ids("new.id"))),
    ("a_merged_refusal_is_entered", "after insert on former_ids",
        f"(select consent from residents where id = new.resident_id) = 'refused' and {DELIBERATE}",
        _refusal("(select new.id as id)")),
    # The revocation comes first, since a table may be sent the two one at a time.
    ("another_answer_is_entered", "after update of consent on residents",
        f"new.consent not in ('refused', old.consent) and {DELIBERATE}",
        f"""insert into withdrawals (subject, kind)
        select id, 'revocation' from {_ids("new.id")} where new.consent = 'unknown';
        insert into withdrawals (id, subject, kind)
        select 'un' || id, id, 'lift' from standing_withdrawals
        where subject in {_ids("new.id")} and (kind = 'refusal' or new.consent = 'given');"""),
    ("a_deletion_is_entered", "before delete on residents",
        "old.id not in (select id from former_ids)",
        f"""insert into withdrawals (subject, kind) select id, 'entry' from {_ids("old.id")}
        where id not in (select subject from withdrawals where kind = 'entry');"""),
    ("a_removal_is_entered", "after update of state on hub_tables",
        "new.state = 'removed' and new.id not in (select subject from withdrawals)",
        "insert into withdrawals (subject, kind) values (new.id, 'table');"),
    ("a_moved_seat_is_remembered", "after update of resident_id on participants",
        "new.resident_id is not null and new.resident_id is not old.resident_id",
        """insert into moved_seats values (new.session_id, new.position, old.resident_id)
        on conflict do nothing;"""),
    ("a_merge_moves_no_seat", "after insert on former_ids", "1",
        """update moved_seats set first_holder = new.resident_id where first_holder = new.id;
        delete from moved_seats where (session_id, position, first_holder) in (
            select session_id, position, resident_id from participants
            where resident_id = new.resident_id);"""),
    ("tables_learn_of_a_refusal", "after update of consent on residents",
        "exists (select 1 from hub_tables) and new.consent = 'refused'",
        "delete from shared where key = 'memory:' || new.id;"),
    ("a_dated_refusal_is_their_own", "after update of consent_date on residents",
        "new.consent_date is not null",
        "delete from borrowed_refusals where resident_id = new.id;"),
    ("a_merged_refusal_is_their_own", "after insert on former_ids", "1",
        "delete from borrowed_refusals where resident_id = new.resident_id;"),
    ("a_completed_entry_needs_no_check", "after update on residents",
        "new.born is not null and (new.consent != 'given' or new.consent_date is not null)",
        "delete from resident_checks where resident_id = new.id and why = 'incomplete';"),
)  # fmt: skip


def migrate(db: Database) -> None:
    for statement in (*TABLES, *SO_FAR):
        db.execute(statement)
    for name, event, condition, action in TRIGGERS:
        db.execute(f"create trigger {name} {event} when {condition} begin {action} end")
    db.execute(
        """insert into withdrawals (id, subject, kind)
        select 'removed-' || id, id, 'table' from hub_tables where state = 'removed'"""
    )
