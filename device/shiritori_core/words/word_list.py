"""Reads a list of words as staff paste it, and fills in the readings."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from shiritori_core.errors import Refusal
from shiritori_core.words import kana
from shiritori_core.words.analyser import guessed_reading
from shiritori_core.words.lexicon import spelling_key
from shiritori_core.words.readings import LONGEST_WORD, listed_readings, readings_of
from shiritori_core.words.themes import FAMILIAR, Word, is_unsuitable, plain_words

LONGEST_LIST = 100_000  # characters

_WORD_HEADING = re.compile("単語|言葉|ことば|語|語句|表記|漢字|words?|written")
_READING_HEADING = re.compile("(読み|よみ)(方|かた|仮名|がな)?|ふりがな|reading")
_HEADING = re.compile(f"{_WORD_HEADING.pattern}|{_READING_HEADING.pattern}")

# A word runs up to any space or punctuation, and may have its reading in brackets behind it.
_ITEM = re.compile(r"(?P<written>[^\W_]+(?:・[^\W_]+)*)(?: ?[(《](?P<note>[^()《》]*)[)》])?")
_CIRCLED_NUMBER = re.compile("[①-⒛⓪-⓿❶-➓㉑-㉟㊱-㊿]")
_DASH_AS_LONG_VOWEL = re.compile("(?<=[ァ-ヶ])[-‐−―〜~]")
_CELL_SEPARATORS = "\t,;|、"
_EXCEL_SEPARATOR_LINE = re.compile(r"\Asep=.")


class WordList(NamedTuple):
    words: list[Word]
    guessed: list[Word]  # those of `words` whose reading staff should check
    skipped: list[str]  # what couldn't be read
    same_sound: list[tuple[str, str]]  # a word that was left out, and the one that stands for it


class _Item(NamedTuple):
    written: str
    given_reading: str = ""


def parse_word_list(text: str) -> WordList:
    if len(text) > LONGEST_LIST:
        raise Refusal(
            f"一度に貼り付けられるのは{LONGEST_LIST:,}文字までです。分けて入力してください。"
        )
    result = WordList([], [], [], [])
    by_sound: dict[str, str] = {}
    for written, given in dict.fromkeys(_items(_cleaned(text).splitlines())):
        readings, known = readings_of(written)
        reading = given or next(iter(readings), "") or guessed_reading(written[:LONGEST_WORD])
        if not reading or max(len(written), len(reading)) > LONGEST_WORD:
            result.skipped.append(written)
        elif first := by_sound.get(kana.sound(reading)):
            if first != written:
                result.same_sound.append((written, first))
        else:
            by_sound[kana.sound(reading)] = written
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
    return _DASH_AS_LONG_VOWEL.sub("ー", _EXCEL_SEPARATOR_LINE.sub("", text))


def _items(lines: list[str]) -> Iterator[_Item]:
    for number, line in enumerate(lines):
        separator = next((each for each in _CELL_SEPARATORS if each in line), "\t")
        headings = [spelling_key(cell) for cell in _cells(line, separator)]
        word, reading = (
            next((i for i, cell in enumerate(headings) if heading.fullmatch(cell)), None)
            for heading in (_WORD_HEADING, _READING_HEADING)
        )
        if word is not None and reading is not None:
            return _items_in_columns(lines[number + 1 :], separator, word, reading)
    rows = [row for line in lines if (row := list(_items_in(line)))]
    if rows[1:] and all(_HEADING.fullmatch(spelling_key(item.written)) for item in rows[0]):
        del rows[0]
    if places := _word_and_reading_places(rows):
        rows = [_paired(row, *places) for row in rows]
    return (item for row in rows for item in row)


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip(" \"'") for cell in cells]


def _items_in_columns(lines: list[str], separator: str, word: int, reading: int) -> Iterator[_Item]:
    for line in lines:
        cells = dict(enumerate(_cells(line, separator)))
        written, given = cells.get(word, ""), cells.get(reading, "")
        items = list(_items_in(written.replace(" ", "") if _as_reading(given) else written))
        if len(items) == 1 and _as_reading(given):
            yield _Item(items[0].written, _as_reading(given))
        else:
            yield from (*items, *_items_in(given))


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


def _word_and_reading_places(rows: list[list[_Item]]) -> tuple[int, int] | None:
    """Where a list without headings has them, if the dictionary agrees for half of its rows."""
    for word, reading in ((0, 1), (1, 0)):
        # Kana is its own reading, so りんご、リンゴ says nothing about the other rows.
        telling = [row for row in rows if len(row) > 1 and not _as_reading(row[word].written)]
        agreeing = [row for row in telling if _is_read_as(row[word], row[reading])]
        is_a_table = len(agreeing) > 1 or (agreeing and len(agreeing[0]) == 2)
        if is_a_table and 2 * len(agreeing) >= len(telling):
            return word, reading
    return None


def _is_read_as(word: _Item, reading: _Item) -> bool:
    return _as_reading(reading.written) in readings_of(word.written).readings


def _paired(row: list[_Item], word: int, reading: int) -> list[_Item]:
    if len(row) > 1 and _could_be_read_as(row[word], row[reading]):
        return [_Item(row[word].written, _as_reading(row[reading].written)), *row[2:]]
    return row


def _could_be_read_as(word: _Item, reading: _Item) -> bool:
    """A reading that the dictionary lacks is believed, unless it is plainly another word."""
    given = _as_reading(reading.written)
    return _is_read_as(word, reading) or bool(
        given
        and not (word.given_reading or _as_reading(word.written))
        and not (listed_readings(given) and readings_of(word.written).known)
    )


def _as_reading(text: str) -> str:
    reading = spelling_key(text).replace(" ", "")
    return reading if kana.is_reading(reading) else ""
