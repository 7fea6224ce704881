"""The home's tables as they are just now: its own, and on a hub those that have joined."""

from contextlib import suppress
from typing import NamedTuple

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


class LiveTables(list[LiveTable]):
    @property
    def is_lone(self) -> bool:
        """With no other table, pages need no names."""
        return [each.key for each in self] == [OWN]

    @property
    def players(self) -> set[str]:
        return {player for each in self for player in each.players}

    def find(self, key: str | None) -> LiveTable | None:
        return next((each for each in self if each.key == (key or OWN)), None)


def live_tables(*, listening: bool = False) -> LiveTables:
    """Also brings the ledger up to date. `listening` says that this page will sound calls."""
    tables = LiveTables(
        LiveTable(each, watch().status(each.id, listening=listening)) for each in home_tables()
    )
    with suppress(*UNREADABLE):
        watch().read_calls(db())
    return tables


def home_tables() -> list[HomeTable]:
    with suppress(*UNREADABLE):
        watch().read_tables(db())
    return watch().tables()


def table_or_404(key: str | None) -> HomeTable:
    found = (each for each in home_tables() if (each.id or OWN) == (key or OWN))
    return next(found, None) or abort(404)


def client_of(key: str | None) -> TableClient:
    return watch().client(table_or_404(key).id)


def name_of(record: HomeTable) -> str:
    return record.name or str(_("親機のテーブル"))


def place_of(device_id: str | None) -> str:
    """Where a call or a session was, even at a table since removed. Empty without a hub."""
    places: dict[str | None, str] = g.setdefault("places", {})
    if watch().is_hub and device_id not in places:
        places[device_id] = watch().places.get(device_id, "")
        with suppress(*UNREADABLE):
            places[device_id] = _place(get_table(db(), device_id))
    return places.get(device_id, "")


def table_units() -> set[str]:
    return {each.unit for each in home_tables()} - {""}


def _place(record: HomeTable) -> str:
    name, unit = name_of(record), record.unit
    return name if unit in name else str(_("%(name)s（%(unit)s）", name=name, unit=unit))
