"""Themes: the words that each accepts, and those that the device may play."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from shiritori_core.words import kana, theme_lists
from shiritori_core.words.rules import next_kana
from shiritori_core.words.theme_evidence import Evidence
from shiritori_core.words.theme_lists import FAMILIAR as FAMILIAR
from shiritori_core.words.theme_lists import Listing, Row
from shiritori_core.words.theme_lists import Word as Word
from shiritori_core.words.theme_lists import is_unsuitable as is_unsuitable
from shiritori_core.words.theme_names import asked_for

ENOUGH_ANSWERS = 3  # a kana with fewer familiar answers runs dry
_INDEX_COLUMNS = ("id", "name", "name_en", "part_of", "aliases", "picture", "general")
ENOUGH_TO_CHAIN = 100  # playable words
_PET_FORM = re.compile("^(..+)(?:さん|さま|ちゃん)$")
_POLITE_FORM = re.compile("^お(..+?)(?:さん|さま|ちゃん)?$")  # おと is not と.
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
    general: frozenset[str] = frozenset()  # Readings of words for the whole kind: 花, 草花

    @property
    def chains(self) -> bool:
        """Whether to offer it for shiritori. A home's own theme always is."""
        playable = sum(word.playable for word in self.words)
        return self.belongs_elsewhere is None or playable >= ENOUGH_TO_CHAIN

    def member(self, reading: str) -> Word | None:
        """The thing that a reading names: one and the same word for なす, なすび and おなす.

        A general word, such as 花 among flowers, names none.
        """
        word = self._named(reading)
        return word if word and self.general.isdisjoint((word.reading, *word.other_names)) else None

    def membership(self, reading: str) -> bool | None:
        """True for a listed word, False on evidence that it belongs elsewhere, otherwise None."""
        if self._named(reading):
            return True
        return False if self.belongs_elsewhere and self.belongs_elsewhere(reading) else None

    def _named(self, reading: str) -> Word | None:
        if word := self._things.get(kana.sound(reading)):
            return word
        if reading in _by_reading():
            return None  # おはぎ is no 萩.
        if bare := self._things.get(kana.sound(_PET_FORM.sub(r"\1", reading))):
            return bare
        is_other_word = self.belongs_elsewhere and self.belongs_elsewhere(reading)
        bare_sound = kana.sound(_POLITE_FORM.sub(r"\1", reading))
        return None if is_other_word else self._things.get(bare_sound)

    @cached_property
    def _things(self) -> Mapping[str, Word]:
        """By the sound of each name. The likeliest word stands for all that are one thing."""
        standing_for: dict[frozenset[str], Word] = {}
        things = {}
        for word in _one_per_sound(self.words):
            names = frozenset((word.reading, *word.other_names))
            things[kana.sound(word.reading)] = standing_for.setdefault(names, word)
        for word in standing_for.values():
            for name in word.other_names:
                things.setdefault(kana.sound(name), word)
        return things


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


def like_builtin(word: Word) -> Word:
    """A word of a home's own theme, with the built-in word's picture, names and riddle."""
    twins = _by_reading().get(word.reading, [])
    twin = next((each for each in twins if each.written == word.written), None)
    if twin is None and (kana.is_kana(word.written) or word.clue):
        twin = next((each for each in twins if each.playable), None)
    if twin is None:
        return word
    return replace(
        word,
        clue=twin.clue if twin.is_riddle else word.clue,
        picture=twin.picture if twin.written == word.written else "",
        is_riddle=twin.is_riddle,
        other_names=twin.other_names,
    )


@cache
def _by_reading() -> Mapping[str, list[Word]]:
    listed = (word for theme in builtin_themes().values() for word in theme.words)
    words: dict[str, list[Word]] = {}
    for word in (*plain_words(), *listed):
        words.setdefault(word.reading, []).append(word)
    return words


@cache
def load_library(folder: Path = theme_lists.FOLDER) -> Library:
    index = theme_lists.read_rows(folder / "index.tsv", _INDEX_COLUMNS)
    rows = {row["id"]: row for row in index}
    wholes = {theme_id: row.themes("part_of", rows) for theme_id, row in rows.items()}
    lists = [theme_id for theme_id in rows if not wholes[theme_id]]
    listings = [
        _vetted(listing)
        for name in (*lists, "plain")
        for listing in theme_lists.read_listings(folder / f"{name}.tsv", rows)
    ]
    listings = theme_lists.with_other_names(listings, folder / "other_names.tsv")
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
            frozenset(row.items("general")),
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
    names = [(name, theme) for theme in themes for name in (theme.name, *theme.aliases)]
    wanted = asked_for(text, [name for name, _ in names])
    found = (theme for name, theme in names if name in wanted)
    return min(found, key=lambda theme: len(theme.words), default=None)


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
