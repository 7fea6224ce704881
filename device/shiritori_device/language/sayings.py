"""The proverbs that the table knows, and what it has to say about a word."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shiritori_core.words.theme_lists import read_rows
from shiritori_core.words.themes import Word
from shiritori_device.language.speech import Ruby

FOLDER = Path(__file__).parent
_PROVERB_COLUMNS = (
    *("opening", "opening_reading", "ending", "ending_reading", "also"),
    *("familiarity", "clue", "comment", "opening_spoken", "ending_spoken"),
)
_OPEN_QUESTION = re.compile(
    "何(?!か)|どちら|どんな|どの|どれ|どう[やい]|どこ(?!ろ)|だれ[がを]|[まで]すか、"
)


class Remark(NamedTuple):
    remark: str
    question: str


class Proverb(NamedTuple):
    opening: Ruby
    ending: Word
    also: tuple[str, ...]  # readings of the whole ending as people also say it
    comment: str


@cache
def remarks() -> Mapping[str, Remark]:
    rows = read_rows(FOLDER / "remarks.tsv", ("written", "reading", "remark", "question"))
    return {row["written"]: Remark(row["remark"], row["question"]) for row in rows}


def ends_in_yes_or_no_question(text: str) -> bool:
    """猫は、お好きですか is one, and どんな鳥が、お好きですか is not."""
    last = text.removesuffix("。").rpartition("。")[2]
    return last.endswith("か") and not _OPEN_QUESTION.search(last)


@cache
def proverbs() -> tuple[Proverb, ...]:
    return tuple(
        Proverb(
            Ruby(row["opening"], row["opening_reading"]),
            Word(row["ending"], row["ending_reading"], int(row["familiarity"]), row["clue"]),
            tuple(row.items("also")),
            row["comment"],
        )
        for row in read_rows(FOLDER / "proverbs.tsv", _PROVERB_COLUMNS)
    )


@cache
def spellings_for_the_voice() -> Mapping[Ruby, str]:
    """Each half of a saying, with kana for any kanji that the synthesiser misreads: じ固まる."""
    return {
        Ruby(row[half], row[f"{half}_reading"]): row[f"{half}_spoken"] or row[half]
        for row in read_rows(FOLDER / "proverbs.tsv", _PROVERB_COLUMNS)
        for half in ("opening", "ending")
    }
