"""Finds a resident in a backup or a kept copy, which may know them under other entries."""

from sqlite_utils import Database

from shiritori_core.records.residents import Resident, get_resident


def every_id(db: Database, resident_id: str) -> set[str]:
    """Their own, and those of the duplicates that were merged into them."""
    rows = db.execute("select id from former_ids where resident_id = ?", [resident_id])
    return {resident_id, *(key for (key,) in rows)}


def entries_under(other: Database, ids: set[str]) -> list[Resident]:
    query = "select resident_id from former_ids where id = ?"
    merged_into = {key for each in ids for (key,) in other.execute(query, [each])}
    return [found for key in sorted(ids | merged_into) if (found := get_resident(other, key))]


def entered_alike(other: Database, resident: Resident) -> set[str]:
    """The IDs under which the same roster row was imported."""
    query = "select id from residents where name = ? and roster_id is ?"
    return {key for (key,) in other.execute(query, [resident.name, resident.roster_id])}
