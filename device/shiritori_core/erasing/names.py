"""Finds what may be a resident's name in what staff wrote, however they spaced or spelled it."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

import jaconv

from shiritori_core.records.residents import Resident

HONORIFICS = ("さん", "さま", "様", "氏", "ちゃん", "君", "くん", "殿", "先生")
HONORIFIC = f"(?:{'|'.join(HONORIFICS)})"
TITLED = re.compile(rf"\s*{HONORIFIC}")
# Old and new forms that people use for the same name.
SAME_KANJI = (
    "高髙", "崎﨑嵜", "吉𠮷", "辺邊邉", "斎斉齋齊", "沢澤", "浜濱", "広廣", "島嶋", "国國", "恵惠",
)  # fmt: skip
KANA_ONLY = re.compile("[ぁ-ヿ]+")
KATAKANA_ONLY = re.compile("[ァ-ヿ]{2,}")
SHORTEST_KANA_NAME = 6  # はな and ひまわり are also words


class Match(NamedTuple):
    start: int
    end: int
    # The whole name; a part with さん or the like; the same, but somebody else's too; a part alone.
    kind: Literal["whole", "titled", "shared", "bare"]


class NameFinder:
    def __init__(self, resident: Resident, others: Iterable[str]) -> None:
        """`others` are everyone else's names, inside which nothing is found."""
        names = [name for name in (resident.name, resident.kana) if name.strip()]
        called = re.sub(f"{HONORIFIC}$", "", _joined(resident.call_name))
        self._whole = {_folded(name) for name in names if _unmistakable(name)}
        self._given = {_folded(part) for name in (*names, called) for part in name.split()}
        self._own = own = (self._given | {piece for name in names for piece in _pieces(name)}) - {
            ""
        }
        self._others = {
            piece for name in others for piece in _pieces(name) if any(it in piece for it in own)
        }
        # The longest name wins, so that 山田 takes nothing from 山田 一郎 or from 小山田.
        longest_first = sorted(own | self._others, key=lambda piece: (-len(piece), piece))
        self._pattern = re.compile("|".join(map(_spelling, longest_first)) or "(?!)")

    def matches(self, text: str) -> list[Match]:
        found = []
        for match in self._pattern.finditer(text):
            piece = _folded(match[0])
            if piece not in self._own:
                continue
            if piece in self._whole:
                found.append(Match(*match.span(), "whole"))
            elif TITLED.match(text, match.end()):
                found.append(Match(*match.span(), "shared" if piece in self._others else "titled"))
            elif self._stands_out(match[0], piece):
                found.append(Match(*match.span(), "bare"))
        return found

    def _stands_out(self, written: str, piece: str) -> bool:
        """Without さん, 林 and はな are in too many words to be worth asking about."""
        if KATAKANA_ONLY.fullmatch(written) or not KANA_ONLY.fullmatch(piece):
            return len(piece) > 1
        return len(piece) > 2 and piece in self._given


def _pieces(name: str) -> set[str]:
    """The name and its parts. Written with no space, it may part anywhere."""
    whole, parts = _folded(name), name.split()
    if len(parts) > 1:
        return {whole, *map(_folded, parts)}
    starts = {whole[:cut] for cut in range(1, len(whole) + 1)}
    ends = {whole[cut:] for cut in range(1, len(whole) - 1)}
    return {piece for piece in starts | ends if len(piece) > 1 or not KANA_ONLY.fullmatch(piece)}


def _unmistakable(name: str) -> bool:
    shortest = SHORTEST_KANA_NAME if KANA_ONLY.fullmatch(name) else 3
    return len(name.split()) > 1 or len(name) >= shortest


def _joined(text: str) -> str:
    return re.sub(r"[\s・]", "", text)


def _folded(text: str) -> str:
    """One spelling for all of a name's."""
    return "".join(_same_kanji(each)[0] for each in jaconv.kata2hira(_joined(text)))


def _same_kanji(character: str) -> str:
    return next((same for same in SAME_KANJI if character in same), character)


def _spelling(piece: str) -> str:
    forms = (re.escape(_same_kanji(each) + jaconv.hira2kata(each)) for each in piece)
    return r"[\s・]*".join(f"[{each}]" for each in forms)
