"""Readings as strings of speech sounds, so that edit distance follows the ear."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from shiritori_core.words import kana

_ROWS = {
    "": "あいうえお", "k": "かきくけこ", "g": "がぎぐげご", "s": "さ・すせそ", "z": "ざ・ずぜぞ",
    "t": "た・・てと", "d": "だ・・でど", "n": "なにぬねの", "h": "はひふへほ", "b": "ばびぶべぼ",
    "p": "ぱぴぷぺぽ", "m": "まみむめも", "y": "や・ゆ・よ", "r": "らりるれろ", "w": "わ・・・・",
    "<": "ぁぃぅぇぉ", "<y": "ゃ・ゅ・ょ",
}  # fmt: skip
_LETTERS = str.maketrans(
    {
        letter: consonant + vowel
        for consonant, row in _ROWS.items()
        for letter, vowel in zip(row, "aiueo", strict=True)
    }
    | {"し": "Si", "じ": "ji", "ち": "Ci", "つ": "cu", "ん": "N", "っ": "Q", "ゎ": "<wa"}
)
_BEFORE_SMALL_KANA = re.compile("(?<=[SjC])i<y|[aiueo]?<")
_LONG_VOWEL = re.compile(r"([aiueo])\1+")


def _merging(*groups: str, dropping: str = ":Q") -> dict[int, str | None]:
    merged = {ord(sound): group[0] for group in groups for sound in group}
    return merged | dict.fromkeys(map(ord, dropping))


# Each ear is deaf to some differences. Their fitted weights are the costs of the confusions.
EARS = {
    "exact": _merging(dropping=""),
    "length_blind": _merging(),
    "voicing_blind": _merging("kg", "szc", "td", "pbh", "SjC", "nN"),
    "place_blind": _merging("ktph", "gdbr", "sSCc", "zj", "nmN", "iy", "uw"),
    "vowels_only": _merging(dropping=":QkgszSjtdCcnhbpmyrw"),
}


def phonemes(reading: str) -> str:
    """しょうゆ is So:yu."""
    letters = _BEFORE_SMALL_KANA.sub("", kana.sound(reading).translate(_LETTERS))
    return _LONG_VOWEL.sub(lambda vowels: f"{vowels[1]}:", letters)


def spelt(sounds: str) -> str:
    """Back into kana. A consonant with no vowel is dropped."""
    return "".join(_KANA.get(mora, "") for mora in _MORA.findall(sounds))


_MORA = re.compile("[:NQ]|[^aiueo:NQy]?y?[aiueo]")
_SYLLABLES = [
    *(first + small for first in "きぎしじちにひびぴみり" for small in "ゃゅょ"),
    *"".join(letters for row, letters in _ROWS.items() if "<" not in row).replace("・", ""),
    *"しじちつんっ",
]  # fmt: skip
_KANA = {phonemes(syllable): syllable for syllable in _SYLLABLES} | {":": "ー"}


def distances(these: Sequence[str], those: Sequence[str], ear: str) -> NDArray[np.float32]:
    """A row for each of `these`, and a column for each of `those`."""
    heard = ([sounds.translate(EARS[ear]) for sounds in side] for side in (these, those))
    return np.asarray(cdist(*heard, scorer=Levenshtein.distance, dtype=np.float32))
