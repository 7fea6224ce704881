"""Reads a list of words as staff paste it, and fills in the readings."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from shiritori_core.errors import Refusal
from shiritori_core.words import kana
from shiritori_core.words.lexicon import spelling_key
from shiritori_core.words.readings import LONGEST_WORD, listed_readings, readings_of
from shiritori_core.words.themes import FAMILIAR, Word, is_unsuitable, plain_words

LONGEST_LIST = 100_000  # characters

WORD_HEADINGS = {"単語", "言葉", "ことば", "語", "語句", "表記", "漢字", "word", "words", "written"}
READING_HEADINGS = {
    "読み",
    "よみ",
    "読み方",
    "よみかた",
    "読み仮名",
    "よみがな",
    "ふりがな",
    "reading",
}
_HEADINGS = WORD_HEADINGS | READING_HEADINGS

# A word runs up to any space or punctuation, and may have its reading in brackets behind it.
_ITEM = re.compile(r"(?P<written>[^\W_]+(?:・[^\W_]+)*)(?: ?[(《](?P<note>[^()《》]*)[)》])?")
_CIRCLED_NUMBER = re.compile("[①-⒛⓪-⓿❶-➓㉑-㉟㊱-㊿]")
_DASH_AS_LONG_VOWEL = re.compile("(?<=[ァ-ヶ])[-‐−―〜~]")
_CELL_SEPARATOR = re.compile("[\t,;|、]")


class WordList(NamedTuple):
    words: list[Word]
    guessed: list[Word]  # those of `words` whose reading staff should check
    skipped: list[str]  # what couldn't be read


class _Item(NamedTuple):
    written: str
    given_reading: str = ""


def parse_word_list(text: str) -> WordList:
    if len(text) > LONGEST_LIST:
        raise Refusal(
            f"一度に貼り付けられるのは{LONGEST_LIST:,}文字までです。分けて入力してください。"
        )
    result = WordList([], [], [])
    sounds: set[str] = set()
    for written, given in dict.fromkeys(_items(_cleaned(text).splitlines())):
        readings, known = readings_of(written)
        reading = given or next(iter(readings), "")
        if not reading or max(len(written), len(reading)) > LONGEST_WORD:
            result.skipped.append(written)
        elif kana.sound(reading) not in sounds:
            sounds.add(kana.sound(reading))
            result.words.append(theme_word(written, reading))
            is_certain = reading in readings if given else known and len(readings) == 1
            if not is_certain and reading != spelling_key(written):
                result.guessed.append(result.words[-1])
    return result


def theme_word(written: str, reading: str) -> Word:
    """A word that someone chose for a theme counts as familiar, and borrows a built-in clue."""
    twin = _builtin_words().get(reading)
    if twin and spelling_key(written) not in (reading, spelling_key(twin.written)):
        twin = None
    return Word(
        written,
        reading,
        max(FAMILIAR, twin.familiarity) if twin else FAMILIAR,
        twin.clue if twin else "",
        playable=not is_unsuitable(written, reading),
    )


@cache
def _builtin_words() -> dict[str, Word]:
    return {word.reading: word for word in plain_words()}


def _cleaned(text: str) -> str:
    text = unicodedata.normalize("NFKC", _CIRCLED_NUMBER.sub(" ", text))
    text = "".join(letter for letter in text if unicodedata.category(letter) not in ("Cf", "Mn"))
    return _DASH_AS_LONG_VOWEL.sub("ー", text)


def _items(lines: list[str]) -> Iterator[_Item]:
    for number, line in enumerate(lines):
        headings = [spelling_key(cell) for cell in _cells(line)]
        word = next((i for i, cell in enumerate(headings) if cell in WORD_HEADINGS), None)
        reading = next((i for i, cell in enumerate(headings) if cell in READING_HEADINGS), None)
        if word is not None and reading is not None:
            return _items_in_columns(lines[number + 1 :], word, reading)
    rows = [row for line in lines if (row := list(_items_in(line)))]
    if len(rows) > 1 and all(spelling_key(item.written) in _HEADINGS for item in rows[0]):
        del rows[0]
    pairs = [row for row in rows if len(row) == 2]
    if 2 * sum(map(_is_word_and_reading, pairs)) >= len(pairs) > 0:
        rows = [_paired(row) for row in rows]
    return (item for row in rows for item in row)


def _cells(line: str) -> list[str]:
    return [cell.strip(" \"'") for cell in _CELL_SEPARATOR.split(line)]


def _items_in_columns(lines: list[str], word: int, reading: int) -> Iterator[_Item]:
    for line in lines:
        cells = dict(enumerate(_cells(line)))
        items = list(_items_in(cells.get(word, "") or cells.get(reading, "")))
        given = _as_reading(cells.get(reading, ""))
        yield from [_Item("".join(i.written for i in items), given)] if items and given else items


def _items_in(line: str) -> Iterator[_Item]:
    for match in _ITEM.finditer(line):
        written = match["written"]
        # A middle dot separates words, except in one such as ソフト・クリーム.
        *others, last = [written] if "・" in written and _is_one(written) else written.split("・")
        yield from map(_Item, others)
        if not last.isdigit():  # A number is the list's own.
            needs_reading = not kana.is_reading(spelling_key(last))
            yield _Item(last, _as_reading(match["note"] or "") if needs_reading else "")


def _is_one(dotted: str) -> bool:
    return re.fullmatch("[ァ-ー]+", dotted) is not None and bool(listed_readings(dotted))


def _is_word_and_reading(pair: list[_Item]) -> bool:
    return spelling_key(pair[1].written) in readings_of(pair[0].written).readings


def _paired(row: list[_Item]) -> list[_Item]:
    if len(row) == 2 and (reading := _as_reading(row[1].written)):
        return [_Item(row[0].written, reading)]
    return row


def _as_reading(text: str) -> str:
    reading = spelling_key(text).replace(" ", "")
    return reading if kana.is_reading(reading) else ""
