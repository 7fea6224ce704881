"""A hub and its tables. In a home with one table all of this stays empty."""

from sqlite_utils import Database

TABLES = (
    # On the hub. `id` is the `device_id` of the table's sessions and calls.
    """create table hub_tables (
        id text primary key,
        name text not null,
        unit text not null default '',
        state text not null check (state in ('invited', 'joined', 'removed')),
        password_hash text,
        invited_at text not null,
        previewed integer not null default 0,
        seen_at text,
        dropped integer not null default 0,
        stream text,
        received integer not null default 0,
        caught_up_at text,
        caught_up_to real not null default 0,
        playing integer not null default 0
    )""",
    "alter table alerts add column device_id text",
    # Residents whom a table brought along, and who may be on the roster already.
    """create table arrivals (
        resident_id text primary key references residents (id) on delete cascade,
        device_id text not null,
        roster_id text
    )""",
    # What every table must do to its own records. It holds a random ID, and no name.
    """create table erasures (
        id text primary key default (lower(hex(randomblob(16)))),
        person text not null,
        kind text not null check (kind in ('refusal', 'play', 'entry'))
    )""",
    # On the hub, what tables are sent: a row goes when its source changes, and is made again.
    # On a table, what it has been sent.
    "create table shared (key text primary key, digest text not null, body text)",
    # On a table: its own sequence of what it has recorded. An entry names a row, and holds none.
    """create table outbox (
        seq integer primary key autoincrement,
        kind text not null,
        key text not null,
        delivered_on text
    )""",
    "create index outbox_by_key on outbox (key)",
    "create index outbox_waiting on outbox (seq) where delivered_on is null",
    # Both sides use `shared`, so a home has one role at a time. Joining a hub ends the other.
    """create trigger a_hub_is_no_table before insert on hub_tables
    when not exists (select 1 from hub_tables) begin
        delete from shared;
        delete from outbox;
        delete from preferences where key in ('outbox_stream', 'last_hub');
    end""",
)

ON_A_HUB = "exists (select 1 from hub_tables)"
ON_A_TABLE = "exists (select 1 from preferences where key = 'outbox_stream')"


def _outdate(*keys: str) -> str:
    return "".join(f"delete from shared where key in (select {key});" for key in keys)


def _players(session: str) -> str:
    return f"'memory:' || resident_id from participants where session_id = {session}"


def _order(kind: str, person: str) -> str:
    return f"""insert into erasures (person, kind) select {person}, '{kind}'
        union select id, '{kind}' from former_ids where resident_id = {person};"""


def _post(kind: str, key: str) -> str:
    return f"""delete from outbox where key = {key} and kind = '{kind}';
        insert into outbox (kind, key) values ('{kind}', {key});"""


# Each has its name, its event, a further condition and what it does.
HUB_TRIGGERS = (
    ("a_resident", "after update on residents", "1", _outdate("'resident:' || new.id")),
    ("a_departure", "after update of archived on residents", "new.archived",
        _outdate("'memory:' || new.id")),
    ("a_deletion", "after delete on residents", "1",
        _outdate("'resident:' || old.id", "'memory:' || old.id")),
    ("a_merge", "after insert on former_ids", "1", _outdate("'resident:' || new.resident_id")),
    ("a_refusal", "after update of consent on residents",
        "new.consent = 'refused' and old.consent != 'refused'",
        _order("refusal", "new.id") + _outdate("'memory:' || new.id")),
    ("a_merged_refusal", "after insert on former_ids",
        "(select consent from residents where id = new.resident_id) = 'refused'",
        "insert into erasures (person, kind) values (new.id, 'refusal');"),
    ("an_erasure", "before delete on residents", "old.id not in (select id from former_ids)",
        _order("entry", "old.id")),
    ("a_theme", "after update on themes", "1", _outdate("'theme:' || new.id")),
    ("a_deleted_theme", "after delete on themes", "1", _outdate("'theme:' || old.id")),
    ("a_new_word", "after insert on theme_words", "1", _outdate("'theme:' || new.theme_id")),
    ("a_changed_word", "after update on theme_words", "1", _outdate("'theme:' || new.theme_id")),
    ("a_deleted_word", "after delete on theme_words", "1", _outdate("'theme:' || old.theme_id")),
    ("a_preference", "after insert on preferences", "1", _outdate("'home'")),
    ("a_moved_seat", "after update on participants", "1",
        _outdate("'memory:' || old.resident_id", "'memory:' || new.resident_id")),
    ("a_deleted_seat", "after delete on participants", "1",
        _outdate("'memory:' || old.resident_id")),
    # While a table plays a session, nobody in it can be at another.
    ("a_session", "after update of ending on sessions",
        "new.ending is not null or new.origin = 'command'", _outdate(_players("new.id"))),
    ("a_struck_word", "after update on turns", "1", _outdate(_players("new.session_id"))),
    ("a_correction", "after insert on corrections", "1",
        _outdate(_players("(select session_id from turns where id = new.turn_id)"))),
)  # fmt: skip
TABLE_TRIGGERS = (
    ("a_resident", "after insert on residents", "1", _post("resident", "new.id")),
    ("a_level", "after update of level on residents", "new.level != old.level",
        _post("level", "new.id")),
    ("a_session", "after insert on sessions", "1", _post("session", "new.id")),
    ("progress", "after update of seconds, ending on sessions", "1", _post("progress", "new.id")),
    ("a_turn", "after insert on turns", "1", _post("turn", "new.id")),
    ("a_withdrawn_turn", "after delete on turns",
        "exists (select 1 from sessions where id = old.session_id)", _post("withdrawn", "old.id")),
    ("a_correction", "after insert on corrections", "1", _post("correction", "new.id")),
    ("an_alert", "after insert on alerts", "1", _post("alert", "new.id")),
    ("an_answer", "after update of answered_at on alerts", "new.answered_at is not null",
        _post("answer", "new.id")),
)  # fmt: skip


def migrate(db: Database) -> None:
    for statement in TABLES:
        db.execute(statement)
    for prefix, side, triggers in (
        ("tables_learn_of", ON_A_HUB, HUB_TRIGGERS),
        ("the_hub_learns_of", ON_A_TABLE, TABLE_TRIGGERS),
    ):
        for name, event, condition, action in triggers:
            db.execute(
                f"create trigger {prefix}_{name} {event} when {side} and ({condition})"
                f" begin {action} end"
            )
