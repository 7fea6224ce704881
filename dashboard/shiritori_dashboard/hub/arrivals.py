"""Residents whom a table brings along. They are matched as a roster's rows are.

Each gets an entry of their own at once, so no record waits for staff. A match is then a merge.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.resident_checks import ask_for_check
from shiritori_core.records.residents import (
    Resident,
    all_residents,
    get_resident,
    refused_ids,
    save_resident,
)
from shiritori_core.records.withdrawals import is_deleted, obeying
from shiritori_dashboard.accounts.access_log import log_command
from shiritori_dashboard.hub.rows import Brought
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.residents.roster.entries import Entry
from shiritori_dashboard.residents.roster.likeness import traits
from shiritori_dashboard.residents.roster.matching import match
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

REFUSED = {"consent": "refused", "consent_date": None, "consent_by": None}


class Arrival(NamedTuple):
    resident: Resident  # with the ID that they had on their table, which another may hold here
    device_id: str
    match: Resident | None  # None while in doubt
    candidates: Sequence[Resident]  # all who it may be, a sure match included

    def may_be(self, candidate: Resident) -> bool:
        """False for somebody else who merely holds their ID."""
        one, other = traits(self.resident), traits(candidate)
        only_the_id = one.roster_id and one.roster_id == other.roster_id
        return candidate == self.match or one.plain_name == other.plain_name or not only_the_id


def pending(db: Database) -> list[Arrival]:
    """Those whom staff have yet to settle, by table."""
    rows = db.execute("select resident_id, device_id, roster_id from arrivals").fetchall()
    if not rows:
        return []
    everyone = {each.id: each for each in all_residents(db)}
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
        share_refusals(db)


def admit(
    db: Database, table_id: str, brought: Sequence[Brought], *, previewed: bool, is_returning: bool
) -> None:
    """Those whom the hub knows, or has erased, are passed over."""
    strangers = {each.resident.id: each for each in brought if _is_stranger(db, each.resident.id)}
    if not strangers:
        return
    others = {key for (key,) in db.execute("select resident_id from arrivals")}
    settled = [each for each in all_residents(db) if each.id not in others]
    for arrival in _matched([each.resident for each in strangers.values()], table_id, settled):
        resident = arrival.resident
        with obeying(db):  # A refusal of theirs came ahead, with the table's ledger.
            _add(db, strangers[resident.id])
        if is_returning and not resident.born and not resident.archived:
            ask_for_check(db, resident.id, "incomplete")
        if arrival.candidates:
            values = [resident.id, table_id, resident.roster_id]
            db.execute("insert into arrivals values (?, ?, ?)", values)
        if arrival.match and not previewed and _needs_no_asking(db, resident, arrival.match):
            with suppress(Problem), writing(db):  # It is then left for staff.
                merge_residents(db, arrival.match.id, resident.id)
                log_command(db, "changed", N_("重複した登録の統合"), arrival.match.id)
    # An entry in the ledger would have the table delete the records that it is still bringing.
    with obeying(db):
        share_refusals(db)


def share_refusals(db: Database) -> None:
    """While two entries may be one person, a refusal by either covers both.

    The other gets its own answer back once staff say that they are two people.
    """
    with writing(db):
        borrowed = {row.pop("resident_id"): row for row in db.table("borrowed_refusals").rows}
        covered = {
            one.id: one
            for arrival in pending(db)
            for candidate in filter(arrival.may_be, arrival.candidates)
            for one, other in permutations((arrival.resident, candidate))
            if other.consent == "refused" and other.id not in borrowed
        }
        for key, resident in covered.items():
            if resident.consent != "refused":
                answer = resident.model_dump(mode="json", include=set(REFUSED))
                db.table("borrowed_refusals").insert(answer | {"resident_id": key}, replace=True)
                db.table("residents").update(key, REFUSED)
        for key in borrowed.keys() - covered.keys():
            db.table("borrowed_refusals").delete(key)
            if key in refused_ids(db):
                db.table("residents").update(key, borrowed[key])


def known_as(db: Database, resident_id: str | None) -> str | None:
    """The entry that stands for an ID which a table used."""
    query = "select resident_id from former_ids where id = ?"
    if merged := db.execute(query, [resident_id]).fetchone():
        return str(merged[0])
    return resident_id if resident_id and get_resident(db, resident_id) else None


def _is_stranger(db: Database, resident_id: str) -> bool:
    return not (known_as(db, resident_id) or is_deleted(db, resident_id))


def _add(db: Database, brought: Brought) -> None:
    resident = brought.resident
    is_taken = db.table("residents").count_where("roster_id = ?", [resident.roster_id])
    save_resident(db, resident.model_copy(update={"roster_id": None}) if is_taken else resident)
    for table, rows in brought.model_dump(mode="json", exclude={"resident"}).items():
        theirs = [row | {"resident_id": resident.id} for row in rows]
        db.table(table).insert_all(theirs, ignore=True)


def _needs_no_asking(db: Database, one: Resident, other: Resident) -> bool:
    """A merge is for good, so a name alone never decides it, and it costs nobody a goal."""
    shares_more = (one.roster_id and other.roster_id) or (one.born and one.born == other.born)
    goals = db.table("goals").count_where("resident_id in (?, ?)", [one.id, other.id])
    return bool(shares_more) and goals < 2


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
