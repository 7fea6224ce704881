"""Residents, their sessions and alerts. Times are ISO 8601 in UTC; lists are JSON."""

from sqlite_utils import Database

STATEMENTS = (
    """create table preferences (key text primary key, value text not null)""",
    """create table residents (
        id text primary key,
        roster_id text unique,
        name text not null,
        kana text not null,
        born text,
        unit text not null,
        call_name text not null,
        consent text not null check (consent in ('unknown', 'given', 'refused')),
        consent_date text,
        consent_by text,
        wait_seconds real not null,
        speed real not null,
        pitch real not null,
        volume real not null,
        fixed_level integer,
        level real not null,
        avoid text not null,
        archived integer not null,
        demo integer not null
    )""",
    """create table sessions (
        id text primary key,
        seq integer not null,
        device_id text not null,
        origin text not null,
        kind text not null,
        theme_id text,
        theme_name text not null default '',
        mode text not null,
        rules text not null,
        started_at text not null,
        day text not null,
        seconds real not null default 0,
        ending text,
        excluded integer not null default 0,
        mood text,
        note text not null default '',
        demo integer not null default 0,
        unique (seq, device_id)
    )""",
    "create index sessions_by_day on sessions (day)",
    """create table participants (
        session_id text not null references sessions (id) on delete cascade,
        position integer not null,
        resident_id text references residents (id),
        primary key (session_id, position)
    )""",
    "create index participants_by_resident on participants (resident_id)",
    """create table turns (
        id text primary key,
        session_id text not null references sessions (id) on delete cascade,
        seq integer not null,
        game integer not null,
        speaker text not null,
        position integer,
        kind text not null,
        wanted text not null,
        heard text,
        reading text,
        confidence real,
        verdict text,
        accepted integer not null,
        hint_level integer not null,
        level real not null,
        answer_seconds real,
        via text,
        elapsed real not null,
        unique (session_id, seq)
    )""",
    """create trigger turns_are_append_only before update on turns
        begin select raise(abort, 'turns are append-only'); end""",
    """create table corrections (
        id text primary key,
        turn_id text not null references turns (id) on delete cascade,
        seq integer not null,
        kind text not null,
        reading text,
        position integer,
        staff text,
        made_at text not null,
        unique (turn_id, seq)
    )""",
    """create table contexts (
        session_id text primary key references sessions (id) on delete cascade,
        version integer not null,
        state text,
        saved_at text not null,
        boot_id text not null,
        uptime real not null
    )""",
    """create table alerts (
        id text primary key,
        session_id text references sessions (id) on delete set null,
        resident_id text references residents (id) on delete cascade,
        reason text not null,
        raised_at text not null,
        answered_at text,
        answered_by text
    )""",
    "create index alerts_by_session on alerts (session_id)",
    "create index alerts_by_resident on alerts (resident_id)",
    "create index open_alerts on alerts (raised_at) where answered_at is null",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
