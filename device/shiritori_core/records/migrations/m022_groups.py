"""Saved groups, and how staff rated each member's part in a lesson."""

from sqlite_utils import Database

from shiritori_core.records.migrations.m011_hub import ON_A_HUB, ON_A_TABLE

STATEMENTS = (
    "create table groups (id text primary key, name text not null, lesson integer not null)",
    """create table group_members (
        group_id text not null references groups (id) on delete cascade,
        resident_id text not null references residents (id) on delete cascade,
        away_on text,
        primary key (group_id, resident_id)
    )""",
    *(
        f"alter table impressions add column {name} integer"
        for name in ("interest", "communication", "enjoyment")
    ),
    # A table that was upgraded after its hub holds these keys, and had nowhere to put the rows.
    "delete from shared where key like 'group:%'",
)

# The place is kept with the group, since sessions expire and a table holds only its own.
_GO_ON = "update groups set lesson = new.lesson % 14 + 1 where id = new.group_id;"


def _outdate(group_id: str) -> str:
    return f"delete from shared where key = 'group:' || {group_id};"


# Each has its name, its event, its condition and what it does.
TRIGGERS = (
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
    for statement in STATEMENTS:
        db.execute(statement)
    for name, event, condition, action in TRIGGERS:
        db.execute(f"create trigger {name} {event} when {condition} begin {action} end")
