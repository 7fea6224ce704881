"""Kana as sounds. A reading is hiragana, with ー kept."""

import re
import unicodedata
from functools import lru_cache

import jaconv

NEVER_FIRST = frozenset("んーっゃゅょぁぃぅぇぉを")

_MORA = re.compile(r".[ぁぃぅぇぉゃゅょゎ]?")
_READING = re.compile(r"[ぁ-ゖ][ぁ-ゖー]*")
_REPEATED = re.compile("([ぁ-ゖ])([ゝゞ])")
_ENLARGED = str.maketrans("ぁぃぅぇぉゃゅょゎっゕゖ", "あいうえおやゆよわつかけ")
_MODERN = str.maketrans("ぢづをゐゑゔ", "じずおいえぶ")
_ROWS = {
    "あ": "あかさたなはまやらわがざだばぱぁゃゎ",
    "い": "いきしちにひみりゐぎじぢびぴぃ",
    "う": "うくすつぬふむゆるぐずづぶぷゔぅゅ",
    "え": "えけせてねへめれゑげぜでべぺぇ",
    "お": "おこそとのほもよろをごぞどぼぽぉょ",
}
_VOWELS = {letter: vowel for vowel, row in _ROWS.items() for letter in row}


def to_hiragana(text: str) -> str:
    """Folds width, composes voiced marks, spells out ゝ and ゞ, and turns katakana to hiragana."""
    return _REPEATED.sub(_spelt_out, jaconv.kata2hira(unicodedata.normalize("NFKC", text)))


def _spelt_out(repeated: re.Match[str]) -> str:
    letter, mark = repeated.groups()
    return letter + (unvoiced(letter) if mark == "ゝ" else voiced(letter))


def to_katakana(reading: str) -> str:
    return str(jaconv.hira2kata(reading))


def is_reading(text: str) -> bool:
    return _READING.fullmatch(text) is not None


def is_kana(text: str) -> bool:
    """In either script and width."""
    return is_reading(to_hiragana(text))


def morae(reading: str) -> list[str]:
    return _MORA.findall(reading)


def vowel(mora: str) -> str:
    """Empty for ん, っ and ー."""
    return _VOWELS.get(mora[-1], "")


def enlarged(text: str) -> str:
    return text.translate(_ENLARGED)


def modern(text: str) -> str:
    return text.translate(_MODERN)


def voiced(letter: str) -> str:
    """As it is, if it has no voiced form."""
    return unicodedata.normalize("NFC", unvoiced(letter) + "\u3099")[0]


def unvoiced(text: str) -> str:
    return re.sub("[\u3099\u309a]", "", unicodedata.normalize("NFD", text))


@lru_cache(maxsize=16_384)
def sound(reading: str) -> str:
    """Equal for words that sound the same: こーひー and こおひい, おう and おお, えい and ええ."""
    letters: list[str] = []
    for letter in modern(reading):
        before = _VOWELS.get(letters[-1], "") if letters else ""
        lengthens = letter == "ー" or (before, letter) in (("お", "う"), ("え", "い"))
        letters.append(before if before and lengthens else letter)
    return "".join(letters)
