"""What staff add to a family's letter, and figures that are worked out from the turns.

`tallies` and `standings` only save reading the turns again. A row goes when what it was worked out
from changes, and all may be deleted at any time.
"""

from sqlite_utils import Database

STATEMENTS = (
    """create table letters (
        resident_id text not null references residents (id) on delete cascade,
        month text not null,
        line text not null,
        left_out text not null,
        primary key (resident_id, month)
    )""",
    """create table tallies (
        session_id text not null references sessions (id) on delete cascade,
        position integer not null,
        played integer not null,
        words integer not null,
        tapped integer not null,
        turns integer not null,
        unaided integer not null,
        support real,
        answer_seconds real,
        primary key (session_id, position)
    ) without rowid""",
    """create table standings (
        resident_id text primary key references residents (id) on delete cascade,
        last_played text,
        flags text not null
    )""",
    """create trigger a_turn_outdates_figures after insert on turns begin
        delete from tallies where session_id = new.session_id;
        delete from standings where resident_id in
            (select resident_id from participants where session_id = new.session_id);
    end""",
    """create trigger a_correction_outdates_figures after insert on corrections begin
        delete from tallies
        where session_id = (select session_id from turns where id = new.turn_id);
        delete from standings where resident_id in (select resident_id
            from turns join participants using (session_id) where id = new.turn_id);
    end""",
    """create trigger a_changed_session_outdates_standings after update on sessions begin
        delete from standings where resident_id in
            (select resident_id from participants where session_id = new.id);
    end""",
    """create trigger a_moved_seat_outdates_standings after update on participants
        begin delete from standings where resident_id in (old.resident_id, new.resident_id); end""",
    """create trigger a_deleted_seat_outdates_standings after delete on participants
        begin delete from standings where resident_id = old.resident_id; end""",
    # Puts a resident's sessions in order without reading them.
    "create index sessions_in_order on sessions (id, seq, day)",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
