"""Sudachi and pykakasi, each loaded when it is first needed."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from shiritori_core.words import kana

NOUN_PARTS = ("名詞", "接頭辞", "接尾辞")


class Token(NamedTuple):
    written: str
    reading: str
    part: tuple[str, ...]  # of speech, from broad to narrow: 名詞, 固有名詞, 地名
    listed: bool  # in Sudachi's dictionary
    lemma: str  # one form for every spelling and inflection


@lru_cache(maxsize=256)
def tokens(text: str) -> tuple[Token, ...]:
    # A tokenizer can't be shared between threads, and costs nothing to make.
    return tuple(
        Token(
            word.surface(),
            _reading(word.surface(), word.reading_form(), word.part_of_speech()[0]),
            word.part_of_speech(),
            not word.is_oov(),
            word.normalized_form(),
        )
        for word in sudachi().tokenizer().tokenize(text)
    )


def analysed_reading(text: str) -> str:
    """Hiragana, but for what Sudachi can't read."""
    folded = kana.to_hiragana(text)
    return folded if kana.is_reading(folded) else "".join(t.reading for t in tokens(text))


def guessed_reading(text: str) -> str:
    """pykakasi reads the kanji that Sudachi can't. It takes 110 MiB, so the table never asks."""
    from pykakasi import Kakasi

    pieces = [piece["hira"] for piece in Kakasi().convert(analysed_reading(text))]  # type: ignore[no-untyped-call]
    reading = kana.to_hiragana("".join(pieces))
    # A kanji that it doesn't know comes back empty.
    return reading if all(pieces) and kana.is_reading(reading) else ""


def _reading(written: str, reading: str, part: str) -> str:
    """Kana reads as written, and a symbol is not to be read aloud as きごう."""
    folded = kana.to_hiragana(written)
    if kana.is_reading(folded) or part in ("補助記号", "空白"):
        return folded
    return kana.to_hiragana(reading or written)


@cache
def sudachi() -> Any:
    """Blocks at the first call."""
    from sudachipy import Dictionary

    return Dictionary()
