"""Tells commands and calls for help from words. The phrases are in `intents.toml`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.readings import listed_readings
from shiritori_device.language.nouns import Noun, is_spelt_as_common_noun, listed_noun
from shiritori_device.language.utterance import CALLS, Intent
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
_ANYWHERE = {i: any_of(p.get("anywhere", ())) for i, p in _INTENTS.items()}
_DENIED = any_of(PHRASES["denied"]["anywhere"])
_ALSO_NOUNS = ("え", "お", "ね")  # 絵, 尾 and 根, when nothing else is said


class Meaning(NamedTuple):
    intent: Intent
    # Set when the same utterance could be an answer: 終わり, トイレ, かえる.
    readings: tuple[str, ...] = ()


def intent_of(text: str) -> Intent | None:
    meaning = meaning_of(text, {})
    return meaning.intent if meaning else None


def meaning_of(text: str, extra: Mapping[str, str]) -> Meaning | None:
    """A noun is never searched for phrases: いたち and トイレットペーパー are only words."""
    pieces = pieces_of(text[:LONGEST_UTTERANCE])
    if not pieces:
        return None
    spoken = without_asides(pieces)
    if not spoken:
        return _meaning_of_asides(pieces, asked=text.rstrip().endswith(("?", "？")))
    whole = _as_a_whole("".join(spoken), extra)
    if whole:
        return whole if isinstance(whole, Meaning) else None
    intent = _within(pieces, spoken)
    return Meaning(intent) if intent else None


def _as_a_whole(text: str, extra: Mapping[str, str]) -> Meaning | Noun | None:
    for core in cores_of(text):
        noun = listed_noun(core, extra)
        if intent := _alone(core.text, noun.readings if noun else ()):
            return Meaning(intent, _as_noun(core.text, intent) if core.as_answer else ())
        if noun:
            return None if core.ending and _opens_phrase(noun, fold(core.ending)) else noun
    return None


def _opens_phrase(noun: Noun, ending: str) -> bool:
    """熱がある is a noun with an ending, but the ending makes it a call."""
    reading = noun.readings[0]
    matches = (p.match(reading + ending) for i, p in _ANYWHERE.items() if i is not Intent.THINKING)
    return any(match and match.end() > len(reading) for match in matches)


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


def _within(pieces: list[str], spoken: list[str]) -> Intent | None:
    text = "".join(spoken)
    found = _anywhere(text) | _anywhere("".join(pieces))
    if len(spoken) > 1:
        # A pause sets a phrase apart: 「りんご、いたっ」.
        wholes = (_as_a_whole(piece, {}) for piece in set(spoken))
        apart = {whole.intent for whole in wholes if isinstance(whole, Meaning)}
        found |= apart - CALLS if _DENIED.search(fold(text)) else apart
    return next((intent for intent in _INTENTS if intent in found), None)


def _anywhere(text: str) -> set[Intent]:
    forms = {_DENIED.sub("、", form) for form in (fold(text), analysed_reading(text))}
    return {intent for intent, phrases in _ANYWHERE.items() if any(map(phrases.search, forms))}


def _as_noun(text: str, intent: Intent) -> tuple[str, ...]:
    """The recogniser's kanji prove little, so 帰る may be the frog. But 痛い never waits."""
    readings = listed_readings(text)
    if not readings and intent is not Intent.PAIN:
        readings = listed_readings(analysed_reading(text))
    return () if intent is Intent.THINKING or any(map(_is_obscure, readings[:1])) else readings
