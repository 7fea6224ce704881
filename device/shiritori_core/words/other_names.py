"""Reads which words name one thing, from `other_names.tsv`. The format is in docs/themes.md."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from shiritori_core.words import kana
from shiritori_core.words.theme_lists import Listing, Row, Word, read_rows


def with_other_names(listings: list[Listing], path: Path) -> list[Listing]:
    by_label: dict[str, list[Word]] = defaultdict(list)
    for word in (listing.word for listing in listings):
        by_label[word.written].append(word)
        by_label[f"{word.written}/{word.reading}"].append(word)
    named: dict[Word, Word] = {}
    for row in read_rows(path, ("listed", "unlisted")):
        words = [_only(row, label, by_label[label]) for label in row.items("listed")]
        if not all(map(kana.is_reading, row.items("unlisted"))):
            raise row.refusal("an unlisted name must be hiragana")
        names = dict.fromkeys([*(word.reading for word in words), *row.items("unlisted")])
        for word in words:
            if word in named:
                raise row.refusal(f"{word.written} is in an earlier row")
            named[word] = replace(word, other_names=tuple(n for n in names if n != word.reading))
    return [
        replace(each, word=named[each.word]) if each.word in named else each for each in listings
    ]


def _only(row: Row, label: str, words: list[Word]) -> Word:
    if len(words) != 1:
        raise row.refusal(f"{len(words)} listed words are written {label}")
    return words[0]
