"""A theme's words, indexed by how they continue a chain."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from shiritori_core.words import kana
from shiritori_core.words.rules import HouseRules, has_length, next_kana, starts_with
from shiritori_core.words.themes import FAMILIAR, Theme, Word
from shiritori_device.dialogue.activity import World
from shiritori_device.language.wording import sounds_like_blame


@dataclass(frozen=True)
class Option:
    """A word that can continue a chain."""

    word: Word
    sound: str
    next: str
    sayable: bool  # by the device


def option_for(word: Word, rules: HouseRules) -> Option | None:
    if word.reading.rstrip("ー").endswith("ん") or not has_length(word.reading, rules):
        return None
    sayable = word.playable and not sounds_like_blame(word.written, word.reading)
    return Option(word, kana.sound(word.reading), next_kana(word.reading, rules), sayable)


@lru_cache(maxsize=256)
def _plain_letter(letter: str) -> str:
    return kana.unvoiced(kana.modern(letter))


class Stock:
    """A list of words, indexed under one set of house rules."""

    def __init__(self, words: Sequence[Word], rules: HouseRules) -> None:
        self._rules = rules
        options = [option for word in words if (option := option_for(word, rules))]
        self._by_letter: dict[str, list[Option]] = defaultdict(list)
        for option in options:
            self._by_letter[_plain_letter(option.word.reading[0])].append(option)
        self._by_start = {"": options}
        self._familiar: dict[str, frozenset[str]] = {}
        self.readings = frozenset(word.reading for word in words)

    def starting(self, wanted: str) -> list[Option]:
        if wanted not in self._by_start:
            self._by_start[wanted] = [
                option
                for option in self._by_letter[kana.unvoiced(wanted[0])]
                if starts_with(option.word.reading, wanted, self._rules)
            ]
        return self._by_start[wanted]

    def familiar(self, wanted: str) -> frozenset[str]:
        """The sounds of the familiar words that start with it."""
        if wanted not in self._familiar:
            options = self.starting(wanted)
            self._familiar[wanted] = frozenset(
                option.sound for option in options if option.word.familiarity >= FAMILIAR
            )
        return self._familiar[wanted]


@lru_cache(maxsize=24)
def _stock(theme: Theme, rules: HouseRules) -> Stock:
    return Stock(theme.words, rules)


def stock_of(world: World, theme_id: str | None, rules: HouseRules) -> Stock:
    """Empty for a theme that has no list."""
    theme = world.word_list(theme_id)
    return _stock(theme, rules) if theme else Stock((), rules)
