"""Reads the editable lists in `data/themes`. The format is in docs/themes.md."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from shiritori_core.errors import Refusal
from shiritori_core.words import kana

FOLDER = Path(__file__).with_name("data") / "themes"
FAMILIAR = 3  # From here up, a person born in the 1930s surely knows the word.

_ENCODINGS = ["utf_8", "cp932", "utf_16"]
_WORD_COLUMNS = ("written", "reading", "familiarity", "playable", "also_in", "accepted_in", "clue")
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True)
class Word:
    written: str
    reading: str
    familiarity: int  # 1 to 5
    clue: str = ""
    playable: bool = True  # Whether the device may say it. It accepts the word either way.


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
        return self.cells.get(column, "")

    def items(self, column: str) -> list[str]:
        return re.findall(r"[^\s,、]+", self[column])

    def reading(self) -> str:
        reading = kana.to_hiragana(self["reading"])
        if not kana.is_reading(reading):
            raise self.refusal(f"the reading must be kana, not {self['reading']!r}")
        return reading

    def refusal(self, cause: str) -> Refusal:
        return Refusal(f"{self.path.name}, row {self.number}: {cause}.")


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """The filled rows under the header, which may stand below a title."""
    try:
        text = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1).best()
    except OSError as error:
        raise Refusal(f"{path.name} can't be read: {error.strerror}.") from None
    if text is None:
        raise Refusal(f"{path.name} can't be read as text. Save it as UTF-8.")
    for separator in "\t,;":
        records = _records(path, str(text), separator)
        for _, cells in records:
            header = [cell.lower() for cell in cells]
            if set(columns) <= set(header):
                return _rows_under(header, records, path)
    raise Refusal(f"{path.name} needs a header with the columns {', '.join(columns)}.")


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    try:
        for number, cells in enumerate(reader, start=1):
            yield number, [unicodedata.normalize("NFKC", cell).strip() for cell in cells]
    except csv.Error as error:
        raise Refusal(f"{path.name}, line {reader.line_num}: {error}.") from None


def _rows_under(
    header: list[str], records: Iterator[tuple[int, list[str]]], path: Path
) -> Iterator[Row]:
    for number, cells in records:
        row = Row(path, number, dict(zip(header, cells, strict=False)))
        if any(cells[len(header) :]):
            raise row.refusal("it has more cells than the header")
        if any("\n" in cell for cell in cells):
            raise row.refusal(
                "a cell runs over several lines, perhaps after an open quotation mark"
            )
        if any(cells):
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
    named = frozenset(name.lower() for name in row.items(column))
    if unknown := named.difference(theme_ids):
        raise row.refusal(f"there is no theme {min(unknown)!r}")
    return named


def _word(row: Row) -> Word:
    if not row["written"]:
        raise row.refusal("the written form is empty")
    if not (familiarity := re.fullmatch(r"([1-5])(\.0*)?", row["familiarity"])):
        raise row.refusal(f"familiarity must be 1 to 5, not {row['familiarity']!r}")
    if (playable := _YES_OR_NO.get(row["playable"].lower())) is None:
        raise row.refusal(f"playable must be yes or no, not {row['playable']!r}")
    return Word(row["written"], row.reading(), int(familiarity[1]), row["clue"], playable)
