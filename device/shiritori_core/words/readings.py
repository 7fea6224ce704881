"""How a written word is read: from the dictionaries, by its parts, and last by the analyser."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.analyser import NOUN_PARTS, Token, analysed_reading, tokens
from shiritori_core.words.formation import MOST_PARTS, compound_reading
from shiritori_core.words.lexicon import load_lexicon, spelling_key
from shiritori_core.words.names import named_readings
from shiritori_core.words.themes import every_word

LONGEST_WORD = 40  # characters; the lexicon's longest everyday nouns have about 20
_KANJI = re.compile("[一-鿿]")


class Readings(NamedTuple):
    readings: tuple[str, ...]  # likeliest first; none if not even the analyser can read it
    known: bool  # False when no dictionary has the word


def readings_of(written: str) -> Readings:
    written = unicodedata.normalize("NFKC", written)
    if not 0 < len(written) <= LONGEST_WORD or not written.isprintable():
        return Readings((), known=False)
    if listed := listed_readings(written):
        return Readings(listed, known=True)
    reading = analysed_reading(written)
    if not _is_speech(written) and (unlisted := _unlisted_readings(written, reading)):
        return Readings(unlisted, known=True)
    return Readings((reading,) if kana.is_reading(reading) else (), known=False)


def listed_readings(written: str) -> tuple[str, ...]:
    """From the lexicon and the built-in themes alone. Kana is read as it is written."""
    lexicon, key = load_lexicon(), spelling_key(written)
    if kana.is_reading(key):
        return (key,) if key in lexicon or kana.sound(key) in _theme_words() else ()
    usual = lexicon.readings(key) or lexicon.readings(with_kanji_numbers(key))
    return tuple(dict.fromkeys((*usual, *_theme_words().get(key, ()))))


@cache
def _theme_words() -> dict[str, list[str]]:
    """Readings, by spelling and by sound."""
    readings = defaultdict(list)
    for word in every_word():
        for key in (spelling_key(word.written), kana.sound(word.reading)):
            readings[key].append(word.reading)
    return {key: sorted(found) for key, found in readings.items()}


def with_kanji_numbers(text: str) -> str:
    return re.sub("[0-9]+", _kanji_number, unicodedata.normalize("NFKC", text))


def _kanji_number(digits: re.Match[str]) -> str:
    if len(digits[0]) > 5:
        return digits[0]
    return "".join(
        ("" if digit == "1" and unit in ("十", "百", "千") else "〇一二三四五六七八九"[int(digit)])
        + unit
        for digit, unit in zip(digits[0].zfill(5), ("万", "千", "百", "十", ""), strict=True)
        if digit != "0"
    )


def _is_speech(written: str) -> bool:
    """ちょっと is an adverb, whatever may be named so, and 田中さん is somebody being called."""
    first, *rest = tokens(written)
    if first.listed and not rest:
        return first.part[0] in ("副詞", "感動詞", "形容詞", "連体詞", "接続詞")
    return "人名" in first.part and [word.reading for word in rest] in (["さん"], ["ちゃん"])


def _unlisted_readings(written: str, analysed: str) -> tuple[str, ...]:
    if named := named_readings(written):
        return named
    if kana.is_reading(analysed) and (
        _is_respelt(written, analysed) or _is_noun(written, analysed)
    ):
        return (analysed,)
    return tuple(filter(None, [compound_reading(written)]))


def _is_respelt(written: str, reading: str) -> bool:
    """えもん掛け is 衣紋掛け, with kana for the harder kanji."""
    entry, kanji = load_lexicon().entry(reading), set(_KANJI.findall(written))
    return entry is not None and bool(kanji) and kanji <= set(entry.written)


def _is_noun(written: str, reading: str) -> bool:
    """A noun that only Sudachi lists, one in an unusual spelling, or one made of known parts."""
    if written.isascii():
        return False
    parts = tokens(written)
    if all(part.part[0] in NOUN_PARTS for part in parts) and named_readings(reading):
        return True
    if len(parts) == 1:
        word = parts[0]
        is_noun = word.listed and word.part[0] == "名詞" and "人名" not in word.part
        return is_noun and (reading in load_lexicon() or _is_distinct(word))
    if parts[0].reading == "お" and len(parts) == 2:
        return _is_common(parts[1].reading) and len(parts[1].reading) > 1
    if len(parts) > MOST_PARTS or parts[-1].part[0] not in ("名詞", "接尾辞"):
        return False
    if all(part.part[0] in (*NOUN_PARTS, "動詞", "形容詞") for part in parts):
        return bool(listed_readings(reading)) or all(map(_is_part_of_compound, parts))
    return False


def _is_part_of_compound(part: Token) -> bool:
    is_place = part.listed and "地名" in part.part and len(_KANJI.findall(part.written)) > 1
    is_word = _is_distinct(part) and bool(listed_readings(part.written))
    return is_place or (is_word and part.part[0] != "形容詞")


def _is_distinct(word: Token) -> bool:
    """Any two kana spell some word, so they are no evidence of one."""
    return len(word.reading) > 2 or not kana.is_kana(word.written)


def _is_common(reading: str) -> bool:
    entry = load_lexicon().entry(reading)
    return entry is not None and entry.common
