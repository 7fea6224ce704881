"""When a word that a theme's list lacks may be called off theme.

Only the sound is known, so every word with that sound must belong elsewhere. What those words are
comes from JUMAN's categories and from our other lists.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.theme_lists import FAMILIAR, Listing

_FOOD = "人工物-食べ物"
_ANIMAL = "動物"
_PLANT = "植物"
_PLANT_PART = "植物-部位"
_CLOTHES = "人工物-衣類"
_VEHICLE = "人工物-乗り物"
_THING = "人工物-その他"
_MONEY = "人工物-金銭"
_BUILDING = "場所-施設"
_PART_OF_BUILDING = "場所-施設部位"
_LANDSCAPE = "場所-自然"
_NATURAL = "自然物"
_PLACES = {_BUILDING, _PART_OF_BUILDING, _LANDSCAPE, "場所-地名", "場所-その他", "場所-機能"}

_CATEGORY_OF_LIST = {
    "food": _FOOD,
    "animals": _ANIMAL,
    "plants": _PLANT,
    "household": _THING,
    "clothing": _CLOTHES,
    "vehicles": _VEHICLE,
    "places": _BUILDING,
    "nature": _NATURAL,
}
_OPPOSITE_SEASON = {"summer": "winter", "winter": "summer"}


class _Scope(NamedTuple):
    open: set[str]  # Categories in which any word may be a member
    sorted_out: set[str]  # The same, but our lists have sorted the familiar words into in and out


_SCOPES = {
    "food": _Scope({_FOOD, _PLANT_PART}, {_ANIMAL, _PLANT}),
    "animals": _Scope({_ANIMAL}, set()),
    "plants": _Scope({_PLANT, _PLANT_PART}, set()),
    "household": _Scope({_THING, _CLOTHES, _MONEY, _PART_OF_BUILDING}, {_FOOD, _PLANT, _VEHICLE}),
    "clothing": _Scope({_CLOTHES}, {_THING}),
    "vehicles": _Scope({_VEHICLE}, {_THING, _ANIMAL}),
    "places": _Scope({*_PLACES, "組織・団体"}, set()),
    # JUMAN files the weather under abstract things.
    "nature": _Scope({*_PLACES, _NATURAL, _ANIMAL, _PLANT, _PLANT_PART, "抽象物", "時間"}, set()),
    "vegetables": _Scope(set(), {_FOOD, _PLANT, _PLANT_PART}),
    "fruit": _Scope(set(), {_FOOD, _PLANT, _PLANT_PART}),
    "fish": _Scope(set(), {_ANIMAL, _FOOD}),
    "birds": _Scope(set(), {_ANIMAL}),
    "flowers": _Scope({_PLANT, _PLANT_PART}, set()),
}


class Evidence:
    def __init__(self, listings: Iterable[Listing]) -> None:
        self._by_sound: dict[str, list[Listing]] = defaultdict(list)
        for listing in listings:
            self._by_sound[kana.sound(listing.word.reading)].append(listing)

    def belongs_elsewhere(self, theme_id: str, reading: str) -> bool:
        """For a reading that the theme doesn't list. Most seasons and eras exclude nothing."""
        listings = self._by_sound.get(kana.sound(reading), [])
        if opposite := _OPPOSITE_SEASON.get(theme_id):
            return bool(listings) and all(listing.home == opposite for listing in listings)
        if not (scope := _SCOPES.get(theme_id)):
            return False
        entry = load_lexicon().entry(reading)
        categories = _categories(listings).union(entry.categories if entry else ())
        reviewed = _categories(each for each in listings if each.word.familiarity >= FAMILIAR)
        doubtful = scope.open | (scope.sorted_out - reviewed)
        return bool(categories) and categories.isdisjoint(doubtful)


def _categories(listings: Iterable[Listing]) -> set[str]:
    lists = {name for listing in listings for name in (listing.home, *listing.also_in)}
    return {_CATEGORY_OF_LIST[name] for name in lists & _CATEGORY_OF_LIST.keys()}
