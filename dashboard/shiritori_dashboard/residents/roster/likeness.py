"""Whether a roster's row and a resident on record are the same person."""

from datetime import date
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from shiritori_core.records.residents import Resident
from shiritori_core.words.kana import enlarged, sound, to_hiragana
from shiritori_core.words.name_forms import plain_name, without_honorific
from shiritori_dashboard.residents.roster.cells import without_remarks
from shiritori_dashboard.residents.roster.entries import Entry

Likeness = Literal["same", "maybe", "different"]


class Traits(NamedTuple):
    """What is compared. Empty where it isn't known."""

    roster_id: str
    bare_id: str  # Opening a CSV in Excel and saving it turns 0007 into 7.
    name: str
    plain_name: str  # with 髙 as 高 and ハナ as はな
    parts: tuple[str, ...]
    kana: str
    born: date | None


def traits(person: Entry | Resident) -> Traits:
    roster_id, name = person.roster_id or "", without_honorific(without_remarks(person.name)[0])
    parts = tuple(map(plain_name, name.replace("・", " ").split())) or (name,)
    return Traits(
        roster_id,
        roster_id and (roster_id.lstrip("0").upper() or "0"),
        name.replace(" ", ""),
        "".join(parts),
        parts,
        enlarged(sound((person.kana or "").replace(" ", ""))),
        person.born,
    )


def likeness(listed: Traits, recorded: Traits) -> Likeness:
    """A mistaken "same" hands over someone's records and consent, so an ID is never enough."""
    if listed.plain_name == recorded.plain_name:
        return _of_namesakes(listed, recorded)
    same_id, born, kana = _agreement(listed, recorded)
    same_given_name = len(listed.parts) > 1 and listed.parts[-1] == recorded.parts[-1]
    alike = (
        same_given_name
        or Levenshtein.distance(listed.plain_name, recorded.plain_name, score_cutoff=1) <= 1
    )
    respelt = kana and born is not False and (alike or listed.parts[0] == recorded.parts[0])
    if same_id and (respelt or (born and same_given_name)):
        return "same"
    if listed.roster_id and listed.roster_id == recorded.roster_id:
        return "maybe"
    sounds_alike = kana or _in_kana(listed) == recorded.kana or _in_kana(recorded) == listed.kana
    if same_id or born:
        return "maybe" if sounds_alike or alike or (same_id and born) else "different"
    could_be = same_id is None and (born is None or _is_a_slip(listed.born, recorded.born))
    return "maybe" if sounds_alike and could_be else "different"


def _of_namesakes(listed: Traits, recorded: Traits) -> Likeness:
    same_id, born, kana = _agreement(listed, recorded)
    corrected = born is False and _is_a_slip(listed.born, recorded.born)
    if same_id:
        return "same" if born is not False or (corrected and kana is not False) else "maybe"
    if born is False:
        return "maybe" if corrected else "different"
    if same_id is False:
        return "maybe" if born or kana is not False else "different"
    return "same" if born or kana or (kana is None and listed.name == recorded.name) else "maybe"


def _agreement(listed: Traits, recorded: Traits) -> list[bool | None]:
    """Of the ID, the date of birth and the reading. None where either side lacks it."""
    pairs = [(getattr(listed, f), getattr(recorded, f)) for f in ("bare_id", "born", "kana")]
    return [one == other if one and other else None for one, other in pairs]


def _is_a_slip(one: date | None, other: date | None) -> bool:
    """A few days out, one wrong number, or the day and month exchanged."""
    if one is None or other is None:
        return False
    wrong = (one.year != other.year) + (one.month != other.month) + (one.day != other.day)
    exchanged = (one.year, one.month, one.day) == (other.year, other.day, other.month)
    return wrong == 1 or exchanged or abs((one - other).days) <= 7


def _in_kana(person: Traits) -> str:
    return enlarged(sound(to_hiragana(person.name)))
