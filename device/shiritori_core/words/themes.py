"""Themes: the words that each accepts, and those that the device may play."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_core.words.theme_evidence import Evidence
from shiritori_core.words.theme_lists import (
    FAMILIAR,
    FOLDER,
    Listing,
    Row,
    Word,
    named_themes,
    read_listings,
    read_rows,
)
from shiritori_core.words.theme_names import mentions
from shiritori_core.words.unsuitable import is_unsuitable

__all__ = [
    "ENOUGH_ANSWERS",
    "FAMILIAR",
    "DryKana",
    "Theme",
    "Word",
    "builtin_themes",
    "dry_kana",
    "every_word",
    "find_theme",
    "is_unsuitable",
    "picture_of",
    "plain_words",
    "seasonal_theme",
]

ENOUGH_ANSWERS = 3  # a kana with fewer familiar answers runs dry
_INDEX_COLUMNS = ("id", "name", "name_en", "part_of", "aliases", "picture")
ENOUGH_TO_CHAIN = 100  # playable words
_SEASONS = ("winter", "spring", "summer", "autumn")


@dataclass(frozen=True, eq=False)
class Theme:
    id: str
    name: str
    name_en: str
    aliases: tuple[str, ...]
    words: tuple[Word, ...] = field(repr=False)
    belongs_elsewhere: Callable[[str], bool] | None = field(default=None, repr=False)
    picture: str = ""  # One emoji

    @property
    def chains(self) -> bool:
        """Whether to offer it for shiritori. A home's own theme always is."""
        playable = sum(word.playable for word in self.words)
        return self.belongs_elsewhere is None or playable >= ENOUGH_TO_CHAIN

    def membership(self, reading: str) -> bool | None:
        """True for a member, False on evidence that it belongs elsewhere, and otherwise None."""
        if kana.sound(reading) in self._sounds:
            return True
        if self.belongs_elsewhere and self.belongs_elsewhere(reading):
            return False
        return self._holds_without_honorific(reading) or None

    def _holds_without_honorific(self, reading: str) -> bool:
        """おりんご is りんご, but おと is not と."""
        bare = reading.removeprefix("お")
        return len(bare) > 1 and kana.sound(bare) in self._sounds

    @cached_property
    def _sounds(self) -> frozenset[str]:
        return frozenset(kana.sound(word.reading) for word in self.words)


class Library(NamedTuple):
    themes: Mapping[str, Theme]
    plain_words: tuple[Word, ...]


class DryKana(NamedTuple):
    kana: str
    ending: int  # How many words hand it over
    starting: int  # How many the device could answer with


def builtin_themes() -> Mapping[str, Theme]:
    return load_library().themes


def plain_words() -> tuple[Word, ...]:
    """Every word that the device may play, one for each sound."""
    return load_library().plain_words


def every_word() -> set[Word]:
    """Of all the built-in lists, whether or not the device may play it."""
    return set(plain_words()).union(*(theme.words for theme in builtin_themes().values()))


def picture_of(written: str, reading: str) -> str:
    """A home's own theme borrows the built-in word's."""
    return _pictures().get((written, reading), "")


@cache
def _pictures() -> Mapping[tuple[str, str], str]:
    listed = (word for theme in builtin_themes().values() for word in theme.words)
    return {(w.written, w.reading): w.picture for w in (*plain_words(), *listed) if w.picture}


@cache
def load_library(folder: Path = FOLDER) -> Library:
    index = read_rows(folder / "index.tsv", _INDEX_COLUMNS)
    rows = {row["id"]: row for row in index}
    wholes = {theme_id: named_themes(row, "part_of", rows) for theme_id, row in rows.items()}
    lists = [theme_id for theme_id in rows if not wholes[theme_id]]
    listings = [
        _vetted(listing)
        for name in (*lists, "plain")
        for listing in read_listings(folder / f"{name}.tsv", rows)
    ]
    evidence = Evidence(listings)

    def theme(row: Row) -> Theme:
        ids = {row["id"], *(part for part in rows if row["id"] in wholes[part])}
        return Theme(
            row["id"],
            row["name"],
            row["name_en"],
            tuple(row.items("aliases")),
            _one_per_sound(_members(ids, listings)),
            partial(evidence.belongs_elsewhere, row["id"]),
            row["picture"],
        )

    return Library(
        {theme_id: theme(row) for theme_id, row in rows.items()},
        _one_per_sound(listing.word for listing in listings if listing.word.playable),
    )


def _vetted(listing: Listing) -> Listing:
    word = listing.word
    if word.playable and is_unsuitable(word.written, word.reading):
        return replace(listing, word=replace(word, playable=False))
    return listing


def _members(theme_ids: set[str], listings: list[Listing]) -> Iterator[Word]:
    for listing in listings:
        if listing.home in theme_ids or not theme_ids.isdisjoint(listing.also_in):
            yield listing.word
        elif not theme_ids.isdisjoint(listing.accepted_in):
            yield replace(listing.word, playable=False)


def _one_per_sound(words: Iterable[Word]) -> tuple[Word, ...]:
    best: dict[str, Word] = {}
    for word in sorted(words, key=lambda w: (not w.playable, -w.familiarity, not w.clue)):
        best.setdefault(kana.sound(word.reading), word)
    return tuple(best.values())


def find_theme(text: str, themes: Iterable[Theme]) -> Theme | None:
    """The theme that a phrase such as 「果物がいいです」 asks for; of several, the narrowest."""
    text = kana.to_hiragana(text)
    found = [
        (mention, theme)
        for theme in themes
        for name in (theme.name, *theme.aliases)
        for mention in mentions(kana.to_hiragana(name), text)
    ]
    asked_for = [
        (mention, theme)
        for mention, theme in found
        if not mention.declined and not any(mention.is_inside(other) for other, _ in found)
    ]
    return min((theme for _, theme in asked_for), key=lambda t: len(t.words), default=None)


def seasonal_theme(day: date) -> str:
    return _SEASONS[day.month % 12 // 3]


def dry_kana(words: Iterable[Word]) -> list[DryKana]:
    """The kana that these words end in but that too few of them start with, worst first."""
    usable = [word for word in _one_per_sound(words) if next_kana(word.reading) != "ん"]
    ending = Counter(next_kana(word.reading) for word in usable)
    starting = Counter(kana.modern(word.reading[0]) for word in usable if word.playable)
    dry = [
        DryKana(letter, count, starting[letter])
        for letter, count in ending.items()
        if starting[letter] < ENOUGH_ANSWERS
    ]
    return sorted(dry, key=lambda each: (each.starting, -each.ending, each.kana))
