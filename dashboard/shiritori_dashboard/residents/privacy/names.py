"""Finds a resident's name in what staff wrote, however they spaced or spelled it."""

import re
from collections.abc import Callable, Iterable
from functools import partial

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


Redactor = Callable[[str], str]


def redactor(
    resident: Resident, others: Iterable[str], *, parts: bool, shared: bool = False
) -> Redactor:
    """`others` are the names of everyone else, which stay as they are.

    `parts` adds the surname or given name alone, and what the device calls them. `shared` adds
    what could equally mean one of the others.
    """
    names = [name.split() for name in (resident.name, resident.kana) if name.strip()]
    called = re.sub(f"{HONORIFIC}$", "", "".join(resident.call_name.split()))
    pieces = {called, *(part for name in names for part in name)} - {""}
    theirs = {"".join(name): "" for name in names if _unmistakable(name)}
    for piece in pieces - theirs.keys() if parts else ():
        is_a_word = len(piece) == 1 or KANA_ONLY.fullmatch(piece)
        theirs[piece] = rf"(?=\s*{HONORIFIC})" if is_a_word else ""
    any_piece = re.compile("|".join(map(_spelling, pieces)))
    alike = {
        text
        for name in others
        for text in ("".join(name.split()), *name.split())
        if any_piece.search(text)
    }
    # The longest name wins, so that 山田 takes nothing from 山田 一郎 or from 小山田.
    ranked = [(len(text), shared, f"({_spelling(text)}){then}") for text, then in theirs.items()]
    ranked += [(len(text), not shared, _spelling(text)) for text in alike]
    pattern = re.compile("|".join(each for _, _, each in sorted(ranked, reverse=True)) or "(?!)")
    return partial(pattern.sub, lambda found: REMOVED if found.lastindex else found[0])


def _unmistakable(name: list[str]) -> bool:
    if len(name) > 1:
        return True
    return len(name[0]) >= (SHORTEST_KANA_NAME if KANA_ONLY.fullmatch(name[0]) else 3)


def _spelling(text: str) -> str:
    return r"[\s・]*".join(map(_forms, text))


def _forms(character: str) -> str:
    kanji = next((same for same in SAME_KANJI if character in same), "")
    forms = {jaconv.hira2kata(character), jaconv.kata2hira(character), character, *kanji}
    return f"[{re.escape(''.join(sorted(forms)))}]"
