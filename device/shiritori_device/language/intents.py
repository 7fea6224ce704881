"""Tells short commands and the plainest calls from words. The phrases are in `intents.toml`."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.readings import listed_readings
from shiritori_device.language.nouns import is_spelt_as_common_noun, listed_noun
from shiritori_device.language.utterance import Intent
from shiritori_device.language.wrapping import (
    PHRASES,
    any_of,
    cores_of,
    fold,
    pieces_of,
    without_asides,
)

LONGEST_UTTERANCE = 1000  # characters, or minutes of talk; what follows is passed over

_INTENTS = {Intent(name): phrases for name, phrases in PHRASES.items() if name in set(Intent)}
SPOKEN_FORMS: Mapping[Intent, tuple[str, ...]] = MappingProxyType(
    {i: tuple(_INTENTS.get(i, {}).get("spoken", ())) for i in dict.fromkeys([*_INTENTS, *Intent])}
)
_ALONE = {i: any_of([*p["spoken"], *p.get("alone", ())]) for i, p in _INTENTS.items()}
_CLAUSE_END = f"(?:{any_of(PHRASES['wrapping']['call_endings']).pattern}){{0,4}}(?:、|$)"
_FLOOR = {
    intent: re.compile(f"(?:{any_of(phrases['floor']).pattern}){_CLAUSE_END}")
    for intent, phrases in _INTENTS.items()
    if "floor" in phrases
}
_FALSE_STARTS = re.compile(r"([ぁ-ゖ])(?:、\1)+")  # ほ、ほ is neither 帆 nor 頬
_ALSO_NOUNS = ("え", "お", "ね")  # 絵, 尾 and 根, when nothing else is said


class Meaning(NamedTuple):
    intent: Intent
    # Set when the same utterance could be an answer: 終わり, トイレ, かえる.
    readings: tuple[str, ...] = ()


def intent_of(text: str) -> Intent | None:
    """Of a short command or a plain call. `understand` knows the other ways to say them."""
    meaning = plain_meaning(text, {})
    return meaning.intent if meaning else plain_call(pieces_of(text[:LONGEST_UTTERANCE]))


def plain_meaning(text: str, extra: Mapping[str, str]) -> Meaning | None:
    """When the whole utterance is one of the phrases. The longer noun wins: いたち is a word."""
    pieces = pieces_of(text[:LONGEST_UTTERANCE])
    if not pieces:
        return None
    spoken = without_asides(pieces)
    if not spoken:
        return _meaning_of_asides(pieces, asked=text.rstrip().endswith(("?", "？")))
    if _FALSE_STARTS.fullmatch(fold("、".join(spoken))):
        return Meaning(Intent.SEARCHING)
    for core in cores_of("".join(spoken)):
        noun = listed_noun(core, extra)
        if intent := _alone(core.text, noun.readings if noun else ()):
            return Meaning(intent, _as_noun(core.text, intent) if core.as_answer else ())
        if noun:
            break
    return None


def plain_call(pieces: list[str]) -> Intent | None:
    """The floor under the classifier."""
    text = "、".join(pieces)
    forms = (fold(text), analysed_reading(text))
    return next((i for i, phrases in _FLOOR.items() if any(map(phrases.search, forms))), None)


def _meaning_of_asides(pieces: list[str], asked: bool) -> Meaning | None:
    last = pieces[-1]
    if asked and fold(last) in ("え", "ん", "はい"):
        return Meaning(Intent.REPEAT)
    if len(pieces) == 1 and fold(last) in _ALSO_NOUNS:
        return None
    for piece in reversed(pieces):
        if intent := _alone(piece):
            is_noun = piece == last and is_spelt_as_common_noun(piece)
            return Meaning(intent, listed_readings(piece) if is_noun else ())
    return Meaning(Intent.THINKING)


def _alone(text: str, readings: tuple[str, ...] = ()) -> Intent | None:
    forms = [fold(text)]
    if len(readings) < 2 or not _is_obscure(readings[0]):  # Nobody means さむい by 作務衣.
        forms.append(readings[0] if readings else analysed_reading(text))
    return next((i for i, phrases in _ALONE.items() if any(map(phrases.fullmatch, forms))), None)


def _is_obscure(reading: str) -> bool:
    entry = load_lexicon().entry(reading)
    return entry is not None and entry.familiarity == 1


def _as_noun(text: str, intent: Intent) -> tuple[str, ...]:
    """The recogniser's kanji prove little, so 帰る may be the frog. But 痛い never waits."""
    readings = listed_readings(text)
    if not readings and intent is not Intent.PAIN:
        readings = listed_readings(analysed_reading(text))
    return () if intent is Intent.THINKING or any(map(_is_obscure, readings[:1])) else readings
