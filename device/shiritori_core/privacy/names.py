"""Finds a resident's name in what staff wrote, however they spaced or spelled it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import jaconv

from shiritori_core.records.residents import Resident

REMOVED = "（削除）"
HONORIFICS = ("さん", "さま", "様", "氏", "ちゃん", "君", "くん", "殿", "先生")
HONORIFIC = f"(?:{'|'.join(HONORIFICS)})"
# Old and new forms that people use for the same name.
SAME_KANJI = (
    "高髙", "崎﨑嵜", "吉𠮷", "辺邊邉", "斎斉齋齊", "沢澤", "浜濱", "広廣", "島嶋", "国國", "恵惠",
)  # fmt: skip
KANA_ONLY = re.compile("[ぁ-ヿ]+")
SHORTEST_KANA_NAME = 6  # はな and ひまわり are also words


@dataclass(frozen=True)
class Redactor:
    pattern: re.Pattern[str]

    def __call__(self, text: str) -> str:
        return self.pattern.sub(lambda found: found["other"] or REMOVED, text)


def redactor(
    resident: Resident, others: Iterable[str], *, parts: bool, shared: bool = False
) -> Redactor:
    """`others` are the names of everyone else, which stay as they are.

    `parts` adds the surname or given name alone, and what the device calls them. Of those,
    `shared` includes the ones that could also mean somebody else.
    """
    other_names = [name.split() for name in others if name.strip()]
    other_parts = {part for name in other_names for part in name}
    names = [name.split() for name in (resident.name, resident.kana) if name.strip()]
    theirs = [_spelling(name) for name in names if _unmistakable(name)]
    if parts:
        called = re.sub(f"{HONORIFIC}$", "", resident.call_name.strip())
        for part in sorted({called, *(p for name in names for p in name)} - {""}, key=len)[::-1]:
            spelling = _spelling([part])
            if shared or not any(re.fullmatch(spelling, other) for other in other_parts):
                is_a_word = len(part) == 1 or KANA_ONLY.fullmatch(part)
                theirs.append(f"{spelling}(?=\\s*{HONORIFIC})" if is_a_word else spelling)
    # Someone else's longer name may hold one of ours: 山田 一郎 and 小山田 both hold 山田.
    protected = [name for name in other_names if len(name) > 1] + [
        [part] for part in other_parts if _holds_part_of(part, names)
    ]
    kept = sorted(map(_spelling, protected), key=len, reverse=True)
    return Redactor(re.compile(f"(?P<other>{_any_of(kept)})|{_any_of(theirs)}"))


def _holds_part_of(other: str, names: list[list[str]]) -> bool:
    whole = any(other in "".join(name) for name in names)
    return not whole and any(part in other for name in names for part in name)


def _unmistakable(name: list[str]) -> bool:
    if len(name) > 1:
        return True
    return len(name[0]) >= (SHORTEST_KANA_NAME if KANA_ONLY.fullmatch(name[0]) else 3)


def _spelling(name: list[str]) -> str:
    return r"[\s・]*".join(_forms(character) for character in "".join(name))


def _forms(character: str) -> str:
    kanji = next((same for same in SAME_KANJI if character in same), "")
    forms = {jaconv.hira2kata(character), jaconv.kata2hira(character), character, *kanji}
    return f"[{re.escape(''.join(sorted(forms)))}]"


def _any_of(patterns: list[str]) -> str:
    return "|".join(patterns) or "(?!)"
