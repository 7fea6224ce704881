"""Whether a roster's row and a resident on record are the same person."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from shiritori_core.records.residents import Resident
from shiritori_core.words.kana import enlarged, sound, to_hiragana
from shiritori_dashboard.residents.roster.cells import without_honorific
from shiritori_dashboard.residents.roster.entries import Entry

Likeness = Literal["same", "maybe", "different"]

# Forms that are usual in names, which pykakasi's table of old kanji lacks.
_SAME_IN_NAMES = (
    "高髙 崎﨑嵜碕 吉𠮷 斉斎 浜濵 島嶋嶌 徳德 柳栁 瀬瀨 竜龍 滝瀧 実實 桑桒 黒黑 騨驒 清淸 昇曻 "
    "増增 横橫 頼賴 野埜 寛寬 薫薰 緑綠 郎郞 槙槇 原厡 土圡 橋槗 松枩 杉杦 船舩 富冨 "
    "庄荘 曽曾 己巳已 間閒 青靑 緒緖 礼禮 桧檜 篭籠 薮藪 莱萊 蝉蟬 えゑ いゐ の之乃"
)
_NAME_FORMS = {ord(form): same[0] for same in _SAME_IN_NAMES.split() for form in same[1:]}
# Variation selectors choose a glyph, and staff add marks and remarks such as ★ and （入院中）.
_NOT_THE_NAME = re.compile(r"[(\[【].*?[)\]】]|[^\w ]")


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
    roster_id, name = person.roster_id or "", without_honorific(person.name)
    parts = tuple(map(_plain, _NOT_THE_NAME.sub("", to_hiragana(name)).split())) or (name,)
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


def _plain(text: str) -> str:
    text = re.sub("(.)[々ゝ]", r"\1\1", enlarged(text.casefold()))
    return _new_kanji()(text).translate(_NAME_FORMS)


@cache
def _new_kanji() -> Callable[[str], str]:
    from pykakasi.kanji import Itaiji  # this table alone is small, unlike its dictionary

    return Itaiji().convert  # type: ignore[no-untyped-call]
