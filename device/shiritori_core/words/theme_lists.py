"""Reads the built-in lists in `data/themes`. The format is in docs/themes.md."""

import csv
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from shiritori_core.errors import Refusal
from shiritori_core.words import kana

FOLDER = Path(__file__).with_name("data") / "themes"
FAMILIAR = 3  # From here up, a person born in the 1930s surely knows the word.

_WORD_COLUMNS = (
    *("written", "reading", "familiarity", "playable"),
    *("also_in", "accepted_in", "clue", "picture", "riddle"),
)


@dataclass(frozen=True)
class Word:
    written: str
    reading: str
    familiarity: int  # 1 to 5
    clue: str = ""
    playable: bool = True  # Whether the device may say it. It accepts the word either way.
    picture: str = ""  # One emoji that depicts it, if any does
    is_riddle: bool = False  # Its clue has one everyday answer.
    other_names: tuple[str, ...] = ()  # Readings that name the same thing: なすび for なす


@dataclass(frozen=True)
class Listing:
    """A word, and the themes that hold it."""

    word: Word
    home: str  # The list that it is written in
    also_in: frozenset[str]
    accepted_in: frozenset[str]  # It is a member of these, but is never played there.


@dataclass(frozen=True)
class Row:
    path: Path
    number: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def items(self, column: str) -> list[str]:
        return self[column].split()

    def reading(self) -> str:
        if not kana.is_reading(reading := self["reading"]):
            raise self.refusal(f"the reading must be hiragana, not {reading!r}")
        return reading

    def themes(self, column: str, theme_ids: Collection[str]) -> frozenset[str]:
        named = frozenset(self.items(column))
        if unknown := named.difference(theme_ids):
            raise self.refusal(f"there is no theme {min(unknown)!r}")
        return named

    def refusal(self, cause: str) -> Refusal:
        return Refusal(f"{self.path.name}, row {self.number}: {cause}.")


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    try:
        lines = path.read_text("utf-8").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{path.name} can't be read as UTF-8: {error}.") from None
    reader = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if reader.fieldnames != list(columns):
        raise Refusal(f"{path.name} needs a header with the columns {', '.join(columns)}.")
    for cells in reader:
        row = Row(path, reader.line_num, cells)
        if len(cells) > len(columns):
            raise row.refusal("it has more cells than the header")
        yield row


def read_listings(path: Path, theme_ids: Collection[str]) -> Iterator[Listing]:
    for row in read_rows(path, _WORD_COLUMNS):
        if not row["written"]:
            raise row.refusal("the written form is empty")
        if row["familiarity"] not in ("1", "2", "3", "4", "5"):
            raise row.refusal(f"familiarity must be 1 to 5, not {row['familiarity']!r}")
        if row["playable"] not in ("yes", "no"):
            raise row.refusal(f"playable must be yes or no, not {row['playable']!r}")
        if row["riddle"] not in ("", "yes") or (row["riddle"] and not row["clue"]):
            raise row.refusal("riddle must be empty, or yes beside a clue")
        word = Word(
            row["written"],
            row.reading(),
            int(row["familiarity"]),
            row["clue"],
            playable=row["playable"] == "yes",
            picture=row["picture"],
            is_riddle=bool(row["riddle"]),
        )
        also_in, accepted_in = (row.themes(each, theme_ids) for each in ("also_in", "accepted_in"))
        yield Listing(word, path.stem, also_in, accepted_in)


def with_other_names(listings: list[Listing], path: Path) -> list[Listing]:
    by_label: dict[str, list[Word]] = defaultdict(list)
    for word in (listing.word for listing in listings):
        by_label[word.written].append(word)
        by_label[f"{word.written}/{word.reading}"].append(word)
    named: dict[Word, Word] = {}
    for row in read_rows(path, ("listed", "unlisted")):
        for label in row.items("listed"):
            if len(by_label[label]) != 1:
                raise row.refusal(f"{len(by_label[label])} listed words are written {label}")
        if not all(map(kana.is_reading, row.items("unlisted"))):
            raise row.refusal("an unlisted name must be hiragana")
        words = [by_label[label][0] for label in row.items("listed")]
        names = dict.fromkeys([*(word.reading for word in words), *row.items("unlisted")])
        for word in words:
            if word in named:
                raise row.refusal(f"{word.written} is in an earlier row")
            named[word] = replace(word, other_names=tuple(n for n in names if n != word.reading))
    return [replace(each, word=named.get(each.word, each.word)) for each in listings]


def is_unsuitable(written: str, reading: str) -> bool:
    """Never said or quoted: vulgar, insulting, about death, war or illness, or also a call."""
    forms, sounds, fragments = _unsuitable()
    written, reading = kana.to_hiragana(written).strip(), kana.to_hiragana(reading).strip()
    return (
        written in forms
        or kana.sound(reading) in sounds
        or any(fragments.findall(f"{written} {reading}"))
    )


@cache
def _unsuitable() -> tuple[set[str], set[str], re.Pattern[str]]:
    """A row with a reading is a whole word. One without rules out every word that holds it."""
    forms, sounds, fragments = set(), set(), set()
    for row in read_rows(FOLDER / "unsuitable.tsv", ("written", "reading")):
        if not (written := kana.to_hiragana(row["written"])):
            raise row.refusal("the written form is empty")
        if row["reading"]:
            forms.add(written)
            sounds.add(kana.sound(row.reading()))
        else:
            fragments.add(written)
    return forms, sounds, re.compile("|".join(map(re.escape, fragments)))
