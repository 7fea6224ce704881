"""Residents whom a table brings along. They are matched as a roster's rows are.

Each gets an entry of their own at once, so no record waits for staff. A match is then a merge.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, get_resident, list_residents, save_resident
from shiritori_dashboard.hub.rows import Brought
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.residents.roster.entries import Entry
from shiritori_dashboard.residents.roster.matching import match
from shiritori_dashboard.web.problem import Problem


class Arrival(NamedTuple):
    resident: Resident  # with the ID that they had on their table, which another may hold here
    device_id: str
    match: Resident | None  # None while in doubt
    candidates: Sequence[Resident]  # all who it may be, a sure match included


def pending(db: Database) -> list[Arrival]:
    """Those whom staff have yet to settle, by table."""
    rows = db.execute("select resident_id, device_id, roster_id from arrivals").fetchall()
    if not rows:
        return []
    everyone = {each.id: each for each in list_residents(db) + list_residents(db, archived=True)}
    arrived = {key for key, _, _ in rows}
    settled = [each for key, each in everyone.items() if key not in arrived]
    found = []
    for table in dict.fromkeys(device_id for _, device_id, _ in rows):
        brought = [
            everyone[key].model_copy(update={"roster_id": roster_id})
            for key, device_id, roster_id in rows
            if device_id == table and key in everyone
        ]
        found += _matched(brought, table, settled)
    return found


def settle(db: Database, choices: Mapping[str, str | None]) -> None:
    """For each arrival, the resident who they are, or None for another person. All or nothing.

    One that has been settled meanwhile is left alone.
    """
    with writing(db):
        for resident_id, kept_id in choices.items():
            query = "delete from arrivals where resident_id = ?"
            if db.execute(query, [resident_id]).rowcount and kept_id:
                merge_residents(db, kept_id, resident_id)


def admit(db: Database, table_id: str, brought: Sequence[Brought], *, previewed: bool) -> None:
    """Those whom the hub knows, or has erased, are passed over."""
    strangers = {each.resident.id: each for each in brought if not _is_known(db, each.resident.id)}
    if not strangers:
        return
    others = {key for (key,) in db.execute("select resident_id from arrivals")}
    settled = list_residents(db) + list_residents(db, archived=True)
    settled = [each for each in settled if each.id not in others]
    for arrival in _matched([each.resident for each in strangers.values()], table_id, settled):
        resident = arrival.resident
        is_taken = db.table("residents").count_where("roster_id = ?", [resident.roster_id])
        save_resident(db, resident.model_copy(update={"roster_id": None}) if is_taken else resident)
        written = strangers[resident.id].model_dump(mode="json", exclude={"resident"})
        for table, rows in written.items():
            theirs = [row | {"resident_id": resident.id} for row in rows]
            db.table(table).insert_all(theirs, ignore=True)
        if arrival.candidates:
            values = [resident.id, table_id, resident.roster_id]
            db.execute("insert into arrivals values (?, ?, ?)", values)
        if arrival.match and not previewed:
            with suppress(Problem):  # It is then left for staff.
                settle(db, {resident.id: arrival.match.id})


def known_as(db: Database, resident_id: str | None) -> str | None:
    """The entry that stands for an ID which a table used."""
    query = "select resident_id from former_ids where id = ?"
    if merged := db.execute(query, [resident_id]).fetchone():
        return str(merged[0])
    return resident_id if resident_id and get_resident(db, resident_id) else None


def _is_known(db: Database, resident_id: str) -> bool:
    erased = db.table("erasures").count_where("person = ? and kind = 'entry'", [resident_id])
    return bool(erased or known_as(db, resident_id))


def _matched(brought: Sequence[Resident], table_id: str, settled: list[Resident]) -> list[Arrival]:
    entries = [
        Entry(row, each.roster_id, each.name, each.kana or None, each.born, each.unit or None)
        for row, each in enumerate(brought)
    ]
    holders = {each.roster_id: each for each in settled if each.roster_id}
    arrivals = []
    for resident, found in zip(brought, match(entries, settled), strict=True):
        maybe = (*found.candidates, holders.get(resident.roster_id or ""))
        # An invented resident is never a real one.
        alike = {
            each.id: each
            for each in ([found.resident] if found.resident else maybe)
            if each and each.demo == resident.demo
        }
        sure = found.resident if alike else None
        arrivals.append(Arrival(resident, table_id, sure, list(alike.values())))
    return arrivals
