"""Which resident each entry is, or what staff must be asked about it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from shiritori_core.records.residents import Resident
from shiritori_dashboard.residents.roster.entries import Entry
from shiritori_dashboard.residents.roster.likeness import Traits, likeness, traits
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

MOST_CANDIDATES = 6

ID_IN_USE = N_(
    "%(row)d行目：ID「%(id)s」は %(other)s さんのものですが、"
    "この行の %(name)s さんとは、名前か生年月日が違います。"
)
NAMESAKES = N_("%(row)d行目：「%(name)s」という方が複数いて、どなたか分かりません。")
ALIKE = N_(
    "%(row)d行目：%(name)s さんは、登録ずみの %(other)s さんと似ていますが、"
    "ID、名前、ふりがな、生年月日のどれかが違います。"
)
LISTED_TWICE = N_("%(row)d行目：%(name)s さんは、%(first)d行目と名前も生年月日も同じです。")
MAY_BE_NOBODY = N_("%(row)d行目：「%(name)s」は、利用者のお名前ではないかもしれません。")


class Match(NamedTuple):
    entry: Entry
    resident: Resident | None = None  # None for a newcomer, and while in doubt
    doubt: Problem | None = None
    candidates: Sequence[Resident] = ()


class _Unmatched:
    """The residents whom no row has claimed yet, found by what they could share with one."""

    def __init__(self, residents: Iterable[Resident]) -> None:
        self.residents = {resident.id: resident for resident in residents}
        self._traits = {key: traits(resident) for key, resident in self.residents.items()}
        self._index: defaultdict[object, list[str]] = defaultdict(list)
        for key, each in self._traits.items():
            for trait in {each.bare_id, each.plain_name, each.kana, each.born}:
                self._index[trait].append(key)

    def like(self, listed: Traits, *, surely: bool) -> Iterable[Resident]:
        shared: list[object] = [listed.bare_id, listed.plain_name]
        shared += [] if surely else [listed.kana, listed.born]
        wanted = ("same",) if surely else ("same", "maybe")
        for key in dict.fromkeys(key for trait in shared if trait for key in self._index[trait]):
            if key in self.residents and likeness(listed, self._traits[key]) in wanted:
                yield self.residents[key]


def match(entries: Sequence[Entry], residents: Sequence[Resident]) -> list[Match]:
    listed = {entry: traits(entry) for entry in entries}
    by_id = {resident.roster_id: resident for resident in residents if resident.roster_id}
    holders = {entry: by_id[entry.roster_id] for entry in entries if entry.roster_id in by_id}
    known = {
        entry: holder
        for entry, holder in holders.items()
        if likeness(listed[entry], traits(holder)) == "same"
    }
    taken = {resident.id for resident in known.values()}
    free = _Unmatched(each for each in residents if each.id not in taken and not each.demo)
    known |= _paired({entry: listed[entry] for entry in entries if entry not in holders}, free)
    earlier: dict[object, Entry] = {}
    matches = {}
    # Of two rows for one person, the one that found her stands.
    for entry in sorted(entries, key=lambda entry: entry not in known):
        first = earlier.setdefault((listed[entry].plain_name, entry.born or entry.row), entry)
        if entry in known:
            matches[entry] = Match(entry, known[entry])
        else:
            candidates = list(islice(free.like(listed[entry], surely=False), MOST_CANDIDATES))
            doubt = _doubt(entry, holders.get(entry), candidates, first)
            matches[entry] = Match(entry, None, doubt, candidates)
    return [matches[entry] for entry in entries]


def _doubt(
    entry: Entry, holder: Resident | None, candidates: list[Resident], first: Entry
) -> Problem | None:
    about = {"row": entry.row, "name": entry.name}
    if holder:
        return Problem(ID_IN_USE, id=entry.roster_id, other=holder.name, **about)
    if first != entry and not (first.roster_id and entry.roster_id):
        return Problem(LISTED_TWICE, first=first.row, **about)
    if any(likeness(traits(entry), traits(each)) == "same" for each in candidates):
        return Problem(NAMESAKES, **about)
    if candidates:
        return Problem(ALIKE, other=candidates[0].name, **about)
    return Problem(MAY_BE_NOBODY, **about) if entry.may_be_nobody else None


def _paired(listed: dict[Entry, Traits], free: _Unmatched) -> dict[Entry, Resident]:
    """From the surest evidence to the weakest, where neither side has another partner."""
    alike = {each: list(free.like(each, surely=True)) for each in set(listed.values())}
    known: dict[Entry, Resident] = {}

    def fitting(entry: Entry, test: Callable[[Entry, Resident], bool]) -> Iterable[Resident]:
        candidates = () if entry in known else alike[listed[entry]]
        return (each for each in candidates if each.id in free.residents and test(entry, each))

    def pair_by(test: Callable[[Entry, Resident], bool]) -> None:
        fits = {entry: list(fitting(entry, test)) for entry in listed}
        claims = Counter(resident.id for found in fits.values() for resident in found)
        for entry, found in fits.items():
            if len(found) == 1 and claims[found[0].id] == 1:
                known[entry] = free.residents.pop(found[0].id)

    # Among those who are "same", two IDs can only be the same ID.
    pair_by(lambda entry, resident: bool(entry.roster_id and resident.roster_id))
    pair_by(lambda entry, resident: entry.born is not None and entry.born == resident.born)
    # Here a wrong partner does no harm. An entry that says more goes first.
    for entry in sorted(listed, key=lambda entry: -len(entry.details())):
        for resident in islice(fitting(entry, _changes_nothing), 1):
            known[entry] = free.residents.pop(resident.id)
    pair_by(lambda entry, resident: entry.unit == resident.unit)
    pair_by(lambda _entry, _resident: True)
    return known


def _changes_nothing(entry: Entry, resident: Resident) -> bool:
    return all(getattr(resident, field) == value for field, value in entry.details().items())
