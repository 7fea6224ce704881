"""The ledger of withdrawals, how each call came about, words to practise, and the course."""

from sqlite_utils import Database

from shiritori_core.records.belongings import send_to_tables
from shiritori_core.records.migrations.m011_hub import ON_A_HUB, ON_A_TABLE

# Each has its table, its name, its type, and its default if it can't be null.
COLUMNS = (
    ("alerts", "source", str, "unknown"),
    ("alerts", "first_reason", str, None),  # the table's, if staff confirmed another
    ("alerts", "notices", int, 0),
    ("alerts", "closings", int, 0),
    ("hub_tables", "approved", int, 1),
    ("hub_tables", "declined", int, 0),
    ("outbox", "declined", int, 0),
    ("residents", "other_days", str, ""),
    # Kept figures say by which rules they were worked out, so that older ones are passed over.
    ("tallies", "rules", int, None),
    ("tallies", "level", float, None),
    ("standings", "rules", int, None),
    ("sessions", "lesson", int, None),
    ("sessions", "group_id", str, None),
    *(("impressions", name, int, None) for name in ("interest", "communication", "enjoyment")),
)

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
    "create table groups (id text primary key, name text not null, lesson integer not null)",
    """create table group_members (
        group_id text not null references groups (id) on delete cascade,
        resident_id text not null references residents (id) on delete cascade,
        away_on text,
        primary key (group_id, resident_id)
    )""",
    """create index alerts_to_review on alerts (raised_at)
    where review is null and (source = 'inferred' or reason in ('despair', 'sadness'))""",
)

# Their IDs are worked out, so that a backup and the records that it came from agree on them.
SO_FAR = (
    """insert into withdrawals (id, subject, kind) select 'un' || id, id, 'lift' from withdrawals
    where kind = 'refusal' and subject in (
        select id from residents where consent != 'refused' union
        select former_ids.id from former_ids join residents on resident_id = residents.id
        where consent != 'refused')""",
    f"""insert into withdrawals (id, subject, kind)
    select 'refused-' || id, id, 'refusal' from residents where consent = 'refused'
    and not {ON_A_TABLE} and id not in (select subject from withdrawals)""",
    f"""insert into withdrawals (id, subject, kind)
    select 'revoked-' || id, id, 'revocation' from residents where consent = 'unknown'
    and not {ON_A_TABLE} and (withdrew or id in (select subject from withdrawals))""",
    # A table knew the orders that it had obeyed by their keys alone, so it asks for them again.
    f"update shared set digest = '' where key like 'erasure:%' and {ON_A_TABLE}",
    f"delete from shared where key like 'withdrawal:%' and {ON_A_TABLE}",
    """insert into withdrawals (id, subject, kind)
    select 'removed-' || id, id, 'table' from hub_tables where state = 'removed'""",
    # A table that was upgraded after its hub holds these keys, and had nowhere to put the rows.
    "delete from shared where key like 'group:%'",
)

DELIBERATE = "not exists (select 1 from preferences where key = 'obeying')"
# The place is kept with the group, since sessions expire and a table holds only its own.
_GO_ON = "update groups set lesson = new.lesson % 14 + 1 where id = new.group_id;"


def _outdate(group_id: str) -> str:
    return f"delete from shared where key = 'group:' || {group_id};"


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
    # A refusal that is only borrowed from a namesake may yet be handed back.
    ("a_refusal_takes_their_words", "after update of consent on residents",
        """new.consent = 'refused' and (new.consent_date is not null
        or new.id not in (select resident_id from borrowed_refusals))""",
        """delete from practice_words where resident_id = new.id;
        delete from practice_settings where resident_id = new.id;"""),
    ("a_group_goes_on", "after update of ending on sessions",
        "new.ending = 'time' and old.ending is null", _GO_ON),
    ("a_group_went_on_elsewhere", "after insert on sessions", "new.ending = 'time'", _GO_ON),
    ("tables_learn_of_a_group", "after update on groups", ON_A_HUB, _outdate("new.id")),
    ("tables_learn_of_a_deleted_group", "after delete on groups", ON_A_HUB, _outdate("old.id")),
    ("tables_learn_of_a_new_member", "after insert on group_members", ON_A_HUB,
        _outdate("new.group_id")),
    ("tables_learn_of_a_merged_member", "after update on group_members", ON_A_HUB,
        _outdate("new.group_id")),
    ("tables_learn_of_a_former_member", "after delete on group_members", ON_A_HUB,
        _outdate("old.group_id")),
    ("tables_learn_of_a_members_departure", "after update of archived on residents",
        f"{ON_A_HUB} and new.archived != old.archived",
        "delete from shared where key like 'group:%';"),
    # Someone may join a lesson after the hub has had its session.
    ("the_hub_learns_of_a_seat", "after insert on participants",
        f"{ON_A_TABLE} and (select lesson from sessions where id = new.session_id)",
        "insert into outbox (kind, key) values ('seats', new.session_id);"),
)  # fmt: skip


def migrate(db: Database) -> None:
    for table, name, kind, default in COLUMNS:
        db.table(table).add_column(name, kind, not_null_default=default)
    for statement in (*TABLES, *SO_FAR):
        db.execute(statement)
    for name, event, condition, action in TRIGGERS:
        db.execute(f"create trigger {name} {event} when {condition} begin {action} end")
    for name in ("practice_words", "practice_settings"):
        send_to_tables(db, name)
