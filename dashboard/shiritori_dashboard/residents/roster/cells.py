"""Names, IDs and readings, tidied of the ways that people type them."""

import re
import unicodedata

from shiritori_core.words.kana import to_hiragana

ID_SHAPE = re.compile(r"\w{0,3}?[-_A-Za-z0-9]*\d[-_A-Za-z0-9]*")

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# Only kana are normalised: it would turn the 神 and 塚 of some names into other characters.
_LOOSE_KANA = re.compile("[ぁ-ヿ\uff61-\uff9f]+")
# What staff write on a name: ★林 みどり, 高橋 正雄（入院中）, 故 森 一. But ○○ is a made-up name.
_MARKS = "(?:[★☆●◎◆◇■□▲△▼▽※*＊♪†]|(?<![○〇◯])[○〇◯](?![○〇◯]))+"
_REMARK = re.compile(
    rf"[(（\[［【〔＜](.*?)[)）\]］】〕＞](?!<)|(?<=.)※(.*)|^(故) |^{_MARKS}|{_MARKS}$"
    r"| ((?:入院|外泊|休止)中?|退[所去居]済?み?|ご?逝去|死亡)$"
)


def tidy(text: str | None) -> str:
    text = _LOOSE_KANA.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text or "")
    return " ".join(_INVISIBLE.sub("", text).split())


def tidy_id(text: str | None) -> str:
    """Also takes '0007 and ="0007", which keep Excel from dropping the zeros."""
    return re.sub(r"^'|^=\"(.*)\"$|^(\d+)\.0$", r"\1\2", unicodedata.normalize("NFKC", tidy(text)))


def tidy_kana(text: str | None) -> str:
    return " ".join(to_hiragana(tidy(text)).replace("・", " ").replace("-", "ー").split())


def is_kana(text: str) -> bool:
    return re.fullmatch("[ぁ-ゖゝゞー ]*", text) is not None


def without_remarks(text: str) -> tuple[str, list[str]]:
    """The name alone, and whatever was written around it."""
    name, remarks = text, list[str]()
    while found := _REMARK.search(name):
        if not (rest := tidy(f"{name[: found.start()]} {name[found.end() :]}")):
            break
        name = rest
        remarks += filter(None, found.groups())
    return name, remarks
