"""The home's tables as they are just now: its own, and on a hub those that have joined."""

from contextlib import suppress
from typing import NamedTuple, cast

from flask import abort, g
from flask_babel import gettext as _

from shiritori_core.protocol.live import TableStatus
from shiritori_core.records.tables import HomeTable, get_table
from shiritori_dashboard.live.client import TableClient
from shiritori_dashboard.live.watch import UNREADABLE, watch
from shiritori_dashboard.web.context import db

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
    """Also brings the ledger up to date. `listening` says that this page will sound calls."""
    tables = [
        LiveTable(each, watch().status(each.id, listening=listening)) for each in home_tables()
    ]
    with suppress(*UNREADABLE):
        watch().read_calls(db())
    return Floor(tables)


def home_tables() -> list[HomeTable]:
    with suppress(*UNREADABLE):
        watch().read_tables(db())
    return watch().tables()


def client_of(key: str | None) -> TableClient:
    found = [each for each in home_tables() if (each.id or OWN) == (key or OWN)] or abort(404)
    return watch().client(found[0].id)


def name_of(record: HomeTable) -> str:
    return record.name or str(_("親機のテーブル"))


def place_of(device_id: str | None) -> str:
    """Where a call or a session was, even at a table since removed. Empty without a hub."""
    if not watch().is_hub:
        return ""
    places = cast(dict[str | None, str], g.setdefault("places", {}))
    if device_id not in places:
        places[device_id] = watch().places.get(device_id, "")
        with suppress(*UNREADABLE):
            places[device_id] = _place(get_table(db(), device_id))
    return places[device_id]


def table_units() -> set[str]:
    return {each.unit for each in home_tables()} - {""}


def _place(record: HomeTable) -> str:
    name = name_of(record)
    return (
        name if record.unit in name else str(_("%(name)s（%(unit)s）", name=name, unit=record.unit))
    )
