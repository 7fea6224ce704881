"""Which resident each entry is, and what importing it would change."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.residents import Resident, list_residents, save_resident
from shiritori_dashboard.residents.roster.entries import Entry
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem


class Change(NamedTuple):
    before: Resident | None
    after: Resident

    @property
    def status(self) -> str:
        if self.before is None:
            return "added"
        return "unchanged" if self.before == self.after else "updated"


def plan(db: Database, entries: Sequence[Entry]) -> list[Change]:
    residents = [*list_residents(db), *list_residents(db, archived=True)]
    known = _by_id(entries, residents)
    taken = {resident.id for resident in known.values()}
    namesakes: defaultdict[str, list[Resident]] = defaultdict(list)
    for resident in residents:
        if resident.id not in taken and not resident.demo:
            namesakes[_unspaced(resident.name)].append(resident)
    waiting: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry not in known:
            waiting[_unspaced(entry.name)].append(entry)
    for name, group in waiting.items():
        known |= _by_details(group, namesakes[name])
    return [_change(entry, known.get(entry)) for entry in entries]


def apply(db: Database, entries: Sequence[Entry]) -> list[Change]:
    """All or nothing."""
    with writing(db):
        changes = plan(db, entries)
        for change in changes:
            if change.status != "unchanged":
                save_resident(db, change.after)
    return changes


def _change(entry: Entry, resident: Resident | None) -> Change:
    if resident is None:
        return Change(None, Resident.model_validate(entry.details()))
    roster_id = resident.roster_id or entry.roster_id
    return Change(resident, resident.model_copy(update=entry.details() | {"roster_id": roster_id}))


def _unspaced(text: str) -> str:
    return text.replace(" ", "")


def _differ(listed: object, recorded: object) -> bool:
    return bool(listed and recorded) and _unspaced(str(listed)) != _unspaced(str(recorded))


def _by_id(entries: Sequence[Entry], residents: list[Resident]) -> dict[Entry, Resident]:
    by_id = {resident.roster_id: resident for resident in residents if resident.roster_id}
    known = {entry: by_id[entry.roster_id] for entry in entries if entry.roster_id in by_id}
    for entry, resident in known.items():
        # A reused ID would hand a newcomer someone else's records and consent.
        if _differ(entry.name, resident.name) and _differ(entry.born, resident.born):
            raise Problem(
                N_(
                    "%(row)d行目：ID「%(id)s」は、名前も生年月日も違う方（%(name)s）のものです。"
                    "どちらかの ID を変えてください。"
                ),
                row=entry.row,
                id=entry.roster_id,
                name=resident.name,
            )
    return known


def _could_be(entry: Entry, resident: Resident) -> bool:
    # Opening a CSV in Excel and saving it turns 0007 into 7.
    ids = [each and (each.lstrip("0") or "0") for each in (entry.roster_id, resident.roster_id)]
    if _differ(*ids) or _differ(entry.born, resident.born):
        return False
    return bool(all(ids) or _same_birthday(entry, resident)) or not _differ(
        entry.kana, resident.kana
    )


def _changes_nothing(entry: Entry, resident: Resident) -> bool:
    return _change(entry, resident).status == "unchanged"


def _same_birthday(entry: Entry, resident: Resident) -> bool:
    return entry.born is not None and entry.born == resident.born


def _same_unit(entry: Entry, resident: Resident) -> bool:
    return entry.unit == resident.unit


def _by_details(entries: list[Entry], namesakes: list[Resident]) -> dict[Entry, Resident]:
    """Pairs entries with residents of the same name, from the surest evidence to the weakest."""
    known: dict[Entry, Resident] = {}
    tests: tuple[Callable[[Entry, Resident], bool], ...]
    tests = (_changes_nothing, _same_birthday, _same_unit, _could_be)
    for test in tests:
        # An entry that says more goes first, or a barer one could take its resident.
        for entry in sorted(entries, key=lambda entry: -len(entry.details())):
            if entry in known:
                continue
            fitting = (each for each in namesakes if _could_be(entry, each) and test(entry, each))
            fits = list(islice(fitting, 2))
            if len(fits) == 1 or (fits and test is _changes_nothing):
                known[entry] = fits[0]
                namesakes.remove(fits[0])
            elif fits and test is _could_be:
                raise Problem(
                    N_(
                        "%(row)d行目：「%(name)s」という方が複数いて、どなたか分かりません。"
                        "先に利用者のページで ID を入力し、名簿にも同じ ID を入れてください。"
                    ),
                    row=entry.row,
                    name=entry.name,
                )
    return known
