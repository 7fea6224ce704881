"""Finds what may be a resident's name in what staff wrote, however they spaced or spelled it."""

import re
from collections.abc import Iterable
from itertools import product
from typing import Literal, NamedTuple

from shiritori_core.records.residents import Resident
from shiritori_core.words.kana import enlarged
from shiritori_core.words.name_forms import HONORIFICS, plain_letters, plain_name

HONORIFIC = re.compile(enlarged("|".join(HONORIFICS)))  # as `plain_name` writes them
KANA_ONLY = re.compile("[ぁ-ヿ]+")
KATAKANA_ONLY = re.compile("[ァ-ヿｦ-ﾟ]+")
KANJI = re.compile("[一-鿿々]")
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
        called = re.sub(f"(?:{HONORIFIC.pattern})$", "", plain_name(resident.call_name))
        # 山田はなこ takes one part from the name and one from its reading.
        parted = [name.split() for name in names if len(name.split()) == 2]
        mixed = [f"{first[0]} {second[1]}" for first, second in product(parted, repeat=2)]
        self._whole = {plain_name(name) for name in (*names, *mixed) if _unmistakable(name)}
        self._given = {plain_name(part) for name in (*names, called) for part in name.split()}
        self._own = own = self._whole.union(self._given, *map(name_pieces, names)) - {""}
        self._others = {
            piece
            for name in others
            for piece in name_pieces(name)
            if any(it in piece for it in own)
        }
        # The longest name wins, so that 山田 takes nothing from 山田 一郎 or from 小山田.
        longest_first = sorted(own | self._others, key=lambda piece: (-len(piece), piece))
        self._pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def matches(self, text: str) -> list[Match]:
        letters = list(plain_letters(text))
        plain, found = "".join(letter for letter, _ in letters), []
        for match in self._pattern.finditer(plain):
            piece = match[0]
            start, end = letters[match.start()][1][0], letters[match.end() - 1][1][1]
            if piece not in self._own:
                continue
            if piece in self._whole:
                found.append(Match(start, end, "whole"))
            elif HONORIFIC.match(plain, match.end()):
                found.append(Match(start, end, "shared" if piece in self._others else "titled"))
            elif self._stands_out(text, start, end, piece):
                found.append(Match(start, end, "bare"))
        return found

    def _stands_out(self, text: str, start: int, end: int, piece: str) -> bool:
        """Without さん, the 林 of 林檎 and はな are in too many words to be worth asking about."""
        if KANA_ONLY.fullmatch(piece):
            in_katakana = len(piece) > 1 and KATAKANA_ONLY.fullmatch(text[start:end])
            return bool(in_katakana) or (len(piece) > 2 and piece in self._given)
        beside = text[max(start - 1, 0) : start] + text[end : end + 1]
        return len(piece) > 1 or (piece in self._given and not KANJI.search(beside))


def name_pieces(name: str) -> set[str]:
    """The name and its parts, spelt plainly. Written with no space, it may part anywhere."""
    whole, parts = plain_name(name), name.split()
    if len(parts) > 1:
        return {whole, *map(plain_name, parts)}
    starts = {whole[:cut] for cut in range(1, len(whole) + 1)}
    ends = {whole[cut:] for cut in range(1, len(whole) - 1)}
    return {piece for piece in starts | ends if len(piece) > 1 or not KANA_ONLY.fullmatch(piece)}


def _unmistakable(name: str) -> bool:
    shortest = SHORTEST_KANA_NAME if KANA_ONLY.fullmatch(name) else 3
    return len(name.split()) > 1 or len(name) >= shortest
