"""The proverbs that the table knows, and what it has to say about a word."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shiritori_core.words.theme_lists import read_rows
from shiritori_core.words.themes import Word
from shiritori_device.language.speech import Ruby

FOLDER = Path(__file__).parent


class Remark(NamedTuple):
    remark: str
    question: str


class Proverb(NamedTuple):
    opening: Ruby
    ending: Word
    also: tuple[str, ...]  # other readings that count as the ending
    comment: str


@cache
def remarks() -> Mapping[str, Remark]:
    rows = read_rows(FOLDER / "remarks.tsv", ("written", "reading", "remark", "question"))
    return {row["written"]: Remark(row["remark"], row["question"]) for row in rows}


@cache
def proverbs() -> tuple[Proverb, ...]:
    columns = "opening opening_reading ending ending_reading also familiarity clue comment"
    return tuple(
        Proverb(
            Ruby(row["opening"], row["opening_reading"]),
            Word(row["ending"], row["ending_reading"], int(row["familiarity"]), row["clue"]),
            tuple(row.items("also")),
            row["comment"],
        )
        for row in read_rows(FOLDER / "proverbs.tsv", columns.split())
    )
