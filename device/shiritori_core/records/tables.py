"""The tables that a hub has invited. The broker admits whoever has a password here."""

import unicodedata
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import timestamp, writing
from shiritori_core.records.preferences import get_preference, set_preference

HUB_KEYS = "hub_keys"  # the preference that holds the broker's certificate and its key
LONGEST_NAME = 40
MOST_TABLES = 100
INVITATION_LASTS = timedelta(hours=24)
UNWIPED = "state = 'removed' and password_hash is not null"


class HomeTable(BaseModel, frozen=True):
    id: str | None  # the `device_id` of its sessions and calls; None for the hub's own table
    name: str
    unit: str = ""
    state: Literal["invited", "joined", "removed"] = "joined"
    invited_at: datetime | None = None
    seen_at: datetime | None = None  # to within a minute
    dropped: int = 0  # its messages and records that were oversized or malformed
    declined: int = 0  # those records, which it still holds
    approved: bool = True  # False after a restore that can't know whether it was removed since


def list_tables(db: Database) -> list[HomeTable]:
    """Those that are invited or have joined."""
    rows = db.query("select * from hub_tables where state != 'removed' order by unit, name")
    return [HomeTable.model_validate(row) for row in rows]


def get_table(db: Database, device_id: str | None) -> HomeTable:
    """A removed table keeps its name. Any other ID is this home's own table, at first unnamed."""
    for row in list(db.query("select * from hub_tables where id = ?", [device_id])):
        return HomeTable.model_validate(row)
    return HomeTable(id=None, **get_preference(db, "own_table", {"name": ""}))


def places(db: Database) -> dict[str | None, str]:
    """What a notice calls each table. A lone table needs no name."""
    others = list_tables(db)
    own = get_table(db, None)
    named = [own.model_copy(update={"name": own.name or ("親機" if others else "")}), *others]
    return {
        each.id: each.name if each.unit in each.name else f"{each.name}（{each.unit}）"
        for each in named
    }


def add_table(
    db: Database, table_id: str, name: str, unit: str, password_hash: str, *, previewed: bool
) -> None:
    """A new invitation takes the place of an unused one of the same name and unit."""
    with writing(db):
        unused = "state = 'invited' and name = ? and unit = ?"
        db.table("hub_tables").delete_where(unused, [_checked(name), unit])
        if len(list_tables(db)) >= MOST_TABLES:
            raise Refusal(f"A hub takes at most {MOST_TABLES} tables.")
        db.execute(
            """insert into hub_tables (id, name, unit, state, password_hash, invited_at, previewed)
            values (?, ?, ?, 'invited', ?, ?, ?)""",
            [table_id, _checked(name), unit, password_hash, timestamp(), previewed],
        )


def rename_table(db: Database, table_id: str | None, name: str, unit: str) -> None:
    named = {"name": _checked(name), "unit": unit}
    with writing(db):
        if table_id is None:
            set_preference(db, "own_table", named)
        else:
            db.table("hub_tables").update(table_id, named)


def remove_table(db: Database, table_id: str) -> None:
    """Also withdraws an invitation. A table keeps its password, to hand in and wipe itself."""
    with writing(db):
        db.execute(
            """update hub_tables set state = 'removed', playing = 0,
                password_hash = iif(state = 'invited', null, password_hash)
            where id = ?""",
            [table_id],
        )


def cut_off(db: Database, table_id: str) -> None:
    """Shuts out a removed table, which has wiped itself or is lost."""
    query = f"update hub_tables set password_hash = null where id = ? and {UNWIPED}"
    with writing(db):
        db.execute(query, [table_id])


def unwiped_tables(db: Database) -> list[HomeTable]:
    return [HomeTable(**row) for row in db.table("hub_tables").rows_where(UNWIPED)]


def approve_table(db: Database, table_id: str) -> None:
    with writing(db):
        db.execute("update hub_tables set approved = 1 where id = ?", [table_id])


def _checked(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A table's name has 1 to {LONGEST_NAME} printable characters.")
    return name
