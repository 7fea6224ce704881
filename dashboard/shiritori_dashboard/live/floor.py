"""The home's tables as they are just now: its own, and on a hub those that have joined."""

import sqlite3
from contextlib import suppress
from typing import NamedTuple, cast

from flask import abort, current_app, g
from flask_babel import gettext as _

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import TableStatus
from shiritori_core.records.tables import HomeTable, get_table, list_tables
from shiritori_core.screen_address import has_screen
from shiritori_dashboard.live.client import TableClient
from shiritori_dashboard.web.context import db, hub, settings, table

OWN = "own"  # stands for the home's own table in an address or a form


class LiveTable(NamedTuple):
    record: HomeTable
    status: TableStatus | None  # None while it doesn't answer

    @property
    def key(self) -> str:
        return self.record.id or OWN

    @property
    def is_own(self) -> bool:
        return self.record.id is None

    @property
    def name(self) -> str:
        return name_of(self.record)

    @property
    def place(self) -> str:
        return _place(self.record)

    @property
    def is_free(self) -> bool:
        return bool(self.status and (not self.status.session or self.status.session.is_over))

    @property
    def players(self) -> set[str]:
        session = self.status and self.status.session
        return set(filter(None, session.resident_ids)) if session else set()

    def serves(self, unit: str) -> bool:
        """A table with no unit is everybody's."""
        return not unit or self.record.unit in ("", unit)


class Floor(NamedTuple):
    tables: list[LiveTable]

    @property
    def own_status(self) -> TableStatus | None:
        return next((each.status for each in self.tables if each.is_own), None)

    @property
    def is_lone(self) -> bool:
        """With no other table, pages need no names."""
        return [each.key for each in self.tables] == [OWN]

    @property
    def players(self) -> set[str]:
        return {player for each in self.tables for player in each.players}

    def find(self, key: str | None) -> LiveTable | None:
        return next((each for each in self.tables if each.key == (key or OWN)), None)


def look(*, listening: bool = False) -> Floor:
    """Asks only the own table. The hub already knows of the others, however many they are.

    `listening` tells the tables that an open page will sound their calls.
    """
    link = hub()
    if link and listening:
        link.page_is_listening()
    return Floor(
        [
            LiveTable(
                each,
                link.status(each.id) if link and each.id else table().status(listening=listening),
            )
            for each in home_tables()
        ]
    )


def home_tables() -> list[HomeTable]:
    """By unit and name. The last list stands in while the records can't be read."""
    if hub() is None:
        return [HomeTable(id=None, name="")]
    known = _known()
    with suppress(sqlite3.Error, Refusal):
        listed = [get_table(db(), None), *list_tables(db())]
        known = {each.id: each for each in listed if each.state == "joined"}
        current_app.extensions["tables"] = known
    present = [each for each in known.values() if each.id or has_screen(settings())]
    return sorted(present, key=lambda each: (each.unit, each.name))


def client_of(key: str | None) -> TableClient:
    link = hub()
    if (key or OWN) not in [each.id or OWN for each in home_tables()]:
        abort(404)
    return link.client(key) if link and key and key != OWN else table()


def name_of(record: HomeTable) -> str:
    return record.name or str(_("親機のテーブル"))


def place_of(device_id: str | None) -> str:
    """Where a call or a session was, even at a table since removed. Empty without a hub."""
    if hub() is None:
        return ""
    places = cast(dict[str | None, str], g.setdefault("places", {}))
    if device_id not in places:
        record = _known().get(device_id)
        with suppress(sqlite3.Error, Refusal):
            record = get_table(db(), device_id)
        places[device_id] = _place(record) if record else ""
    return places[device_id]


def table_units() -> set[str]:
    return {each.unit for each in home_tables()} - {""}


def _place(record: HomeTable) -> str:
    name = name_of(record)
    return (
        name if record.unit in name else str(_("%(name)s（%(unit)s）", name=name, unit=record.unit))
    )


def _known() -> dict[str | None, HomeTable]:
    known = current_app.extensions.get("tables", {None: HomeTable(id=None, name="")})
    return cast(dict[str | None, HomeTable], known)
