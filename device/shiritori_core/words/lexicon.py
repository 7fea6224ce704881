"""Every noun that a player may say. `provisioning/build_lexicon.py` makes the data."""

import gzip
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from shiritori_core.words import kana

DATA = Path(__file__).with_name("data")
NOUNS_FILE = "nouns.tsv.gz"
SPELLINGS_FILE = "spellings.tsv.gz"


class Entry(NamedTuple):
    """One reading, described by the likeliest of the words that have it."""

    reading: str
    written: str
    frequency: float  # Zipf: 3 is once in a million words, and 1 is the floor
    common: bool
    familiarity: int  # 5 is the most familiar
    categories: frozenset[str]  # JUMAN's, of every word with this sound


class _SortedRows:
    """Rows stay in one block of bytes until asked for: quick to load, and small."""

    def __init__(self, path: Path) -> None:
        self._text = gzip.decompress(path.read_bytes())
        self._starts = array("I", accumulate(map(len, BytesIO(self._text)), initial=0))
        self._starts.pop()

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[list[str]]:
        return map(self._row, self._starts)

    def find(self, key: str) -> Iterator[list[str]]:
        if not key.isprintable():  # A tab would reach into the next column.
            return
        prefix, text = f"{key}\t".encode(), self._text
        index = bisect_left(self._starts, prefix, key=lambda at: text[at : at + len(prefix)])
        while index < len(self) and text.startswith(prefix, self._starts[index]):
            yield self._row(self._starts[index])
            index += 1

    def _row(self, start: int) -> list[str]:
        return self._text[start : self._text.index(b"\n", start)].decode().split("\t")


class Lexicon:
    def __init__(self) -> None:
        self._nouns = _SortedRows(DATA / NOUNS_FILE)

    def __len__(self) -> int:
        return len(self._nouns)

    def __iter__(self) -> Iterator[Entry]:
        return map(_entry, self._nouns)

    def __contains__(self, reading: str) -> bool:
        return any(self._nouns.find(kana.sound(reading)))

    def entry(self, reading: str) -> Entry | None:
        """The entry spelt this way or, failing that, the most frequent one with its sound."""
        entries = map(_entry, self._nouns.find(kana.sound(reading)))
        return max(entries, key=lambda e: (e.reading == reading, e.frequency), default=None)

    def readings(self, written: str) -> tuple[str, ...]:
        """The usual readings of a form that isn't all kana, likeliest first. No obscure ones."""
        rows = self._spellings.find(spelling_key(written))
        return tuple(reading for row in rows for reading in row[1:])

    @cached_property
    def _spellings(self) -> _SortedRows:
        return _SortedRows(DATA / SPELLINGS_FILE)


def spelling_key(written: str) -> str:
    """Equal for forms that differ only in width, case, kana script or middle dots."""
    return kana.to_hiragana(written).lower().replace("・", "")


@cache
def load_lexicon() -> Lexicon:
    return Lexicon()


def _entry(row: list[str]) -> Entry:
    sound, reading, written, frequency, common, familiarity, categories = row
    return Entry(
        reading or sound,
        written,
        float(frequency),
        common == "1",
        int(familiarity),
        _categories(categories),
    )


@cache
def _categories(listed: str) -> frozenset[str]:
    return frozenset(listed.split())
