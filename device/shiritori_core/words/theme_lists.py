"""Reads the built-in lists in `data/themes`. The format is in docs/themes.md."""

import csv
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from shiritori_core.errors import Refusal
from shiritori_core.words import kana

FOLDER = Path(__file__).with_name("data") / "themes"
FAMILIAR = 3  # From here up, a person born in the 1930s surely knows the word.

_WORD_COLUMNS = (
    "written",
    "reading",
    "familiarity",
    "playable",
    "also_in",
    "accepted_in",
    "clue",
    "picture",
    "riddle",
)
_YES_OR_NO = {"yes": True, "no": False}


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
        yield Listing(
            _word(row),
            path.stem,
            named_themes(row, "also_in", theme_ids),
            named_themes(row, "accepted_in", theme_ids),
        )


def named_themes(row: Row, column: str, theme_ids: Collection[str]) -> frozenset[str]:
    named = frozenset(row.items(column))
    if unknown := named.difference(theme_ids):
        raise row.refusal(f"there is no theme {min(unknown)!r}")
    return named


def _word(row: Row) -> Word:
    if not row["written"]:
        raise row.refusal("the written form is empty")
    if row["familiarity"] not in ("1", "2", "3", "4", "5"):
        raise row.refusal(f"familiarity must be 1 to 5, not {row['familiarity']!r}")
    if (playable := _YES_OR_NO.get(row["playable"])) is None:
        raise row.refusal(f"playable must be yes or no, not {row['playable']!r}")
    if row["riddle"] not in ("", "yes") or (row["riddle"] and not row["clue"]):
        raise row.refusal("riddle must be empty, or yes beside a clue")
    return Word(
        row["written"],
        row.reading(),
        int(row["familiarity"]),
        row["clue"],
        playable,
        row["picture"],
        is_riddle=bool(row["riddle"]),
    )
