"""What importing a roster would change, and changing it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, all_residents, list_residents
from shiritori_dashboard.residents.roster.entries import Entry, Roster
from shiritori_dashboard.residents.roster.likeness import traits
from shiritori_dashboard.residents.roster.matching import Match, match
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

# What staff may answer for a row, besides the `id` of one of its candidates.
NEWCOMER = "new"
LEAVE_OUT = "out"


class Change(NamedTuple):
    before: Resident | None
    after: Resident

    @property
    def status(self) -> str:
        if self.before is None:
            return "added"
        return "unchanged" if self.before == self.after else "updated"


class Missing(NamedTuple):
    """A resident who is in no row of those who stay."""

    resident: Resident
    has_left: Problem | None  # the row that says so


def compare(db: Database, roster: Roster) -> tuple[list[Match], list[Missing]]:
    """Of the missing, those whom the roster marks as having left come first."""
    matches = match(roster.entries, all_residents(db))
    listed = {one.id for each in matches for one in (each.resident, *each.candidates) if one}
    others = [one for one in list_residents(db) if one.id not in listed and not one.demo]
    found = zip(match([each.entry for each in roster.leavers], others), roster.leavers, strict=True)
    left = {each.resident.id: leaver.why for each, leaver in found if each.resident}
    missing = [Missing(one, left.get(one.id)) for one in others]
    return matches, sorted(missing, key=lambda each: not each.has_left)


def change_for(entry: Entry, resident: Resident | None) -> Change:
    if resident is None:
        return Change(None, Resident.model_validate(entry.details()))
    details = entry.details()
    if traits(entry).bare_id == traits(resident).bare_id:
        details["roster_id"] = resident.roster_id
    return Change(resident, resident.model_copy(update=details))


def plan(db: Database, matches: Sequence[Match], answers: Mapping[int, str]) -> list[Change]:
    """`answers` are by row. A doubt that has none is raised."""
    changes = []
    rows: dict[str, int] = {}
    for each in matches:
        if (answer := answers.get(each.entry.row)) == LEAVE_OUT:
            continue
        resident = each.resident or next((r for r in each.candidates if r.id == answer), None)
        if each.doubt and resident is None and answer != NEWCOMER:
            raise each.doubt
        if resident and rows.setdefault(resident.id, each.entry.row) != each.entry.row:
            raise Problem(
                N_("%(first)d行目と %(row)d行目の両方で、%(name)s さんが選ばれています。"),
                first=rows[resident.id],
                row=each.entry.row,
                name=resident.name,
            )
        changes.append(change_for(each.entry, resident))
    return _without_ids_in_use(changes, all_residents(db))


def save(db: Database, changes: Sequence[Change]) -> None:
    """Within the transaction that planned them."""
    with writing(db):
        for before, after in changes:  # first, since two residents may exchange IDs
            if before and before.roster_id != after.roster_id:
                db.execute("update residents set roster_id = null where id = ?", [before.id])
        changed = [after.model_dump(mode="json") for before, after in changes if before != after]
        db.table("residents").upsert_all(changed, pk="id")


def _without_ids_in_use(changes: list[Change], residents: list[Resident]) -> list[Change]:
    """An ID stays with whoever has it, unless this import gives them another."""
    given_up = {old.id for old, new in changes if old and old.roster_id != new.roster_id}
    holders = {r.roster_id: r.id for r in residents if r.roster_id and r.id not in given_up}
    wanted = {change.after.roster_id for change in changes}

    def settled(before: Resident | None, after: Resident) -> Change:
        if holders.get(after.roster_id or "", after.id) == after.id:
            return Change(before, after)
        own = before.roster_id if before and before.roster_id not in wanted else None
        return Change(before, after.model_copy(update={"roster_id": own}))

    return [settled(*change) for change in changes]
