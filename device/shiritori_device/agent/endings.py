"""How long to wait for more after what has been heard, and what to make of it when more comes."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

from shiritori_core.words import kana
from shiritori_core.words.themes import plain_words
from shiritori_device.language.utterance import (
    Expectation,
    Intent,
    Outcome,
    Utterance,
    fitting_reading,
)

# Seconds of silence that end an answer: one that sounds whole, and one that may go on.
WHOLE_AFTER = 0.4
UNFINISHED_AFTER = 1.25

# Seconds of speech.
LONGEST_WORD = 1.6
LONGEST_SYLLABLE = 0.27
SLOWEST_MORA = 0.25

LEAST_FAMILIARITY = 4  # of 5
WORDS = (Outcome.WORD, Outcome.CONFIRM)
QUESTIONED = (Outcome.CONFIRM, Outcome.AGAIN)


def fits(utterance: Utterance, expectation: Expectation) -> bool:
    if not expectation.starts:
        return bool(utterance.readings)
    return fitting_reading(utterance, expectation.starts) is not None


def patience(utterance: Utterance, expectation: Expectation, seconds: float) -> float:
    """The silence that ends an answer of so many `seconds` of speech."""
    if expectation.run:
        return UNFINISHED_AFTER if _is_fragment(utterance, expectation, seconds) else 0
    return WHOLE_AFTER if _is_whole(utterance, expectation, seconds) else UNFINISHED_AFTER


def _is_whole(utterance: Utterance, expectation: Expectation, seconds: float) -> bool:
    if seconds > LONGEST_WORD and not _is_lone_word(utterance):
        return False
    if utterance.outcome is Outcome.WORD:
        # A word that doesn't fit may be how a sentence begins.
        return fits(utterance, expectation) and not _is_fragment(utterance, expectation, seconds)
    if utterance.intent is Intent.YES:
        return expectation.yes_or_no  # otherwise ええ and うん are fillers
    return utterance.outcome is Outcome.COMMAND


def _is_lone_word(utterance: Utterance) -> bool:
    """As opposed to a word that was found in a sentence."""
    return utterance.outcome in WORDS and len(utterance.said) <= len(utterance.readings[0]) + 3


def _is_fragment(utterance: Utterance, expectation: Expectation, seconds: float) -> bool:
    """The recogniser makes a whole word of a lone か, so the length of the sound counts too."""
    if seconds <= LONGEST_SYLLABLE:
        return True
    if utterance.outcome not in WORDS:
        return utterance.outcome is Outcome.AGAIN and seconds <= LONGEST_WORD / 2
    sound = kana.sound(utterance.readings[0])
    return len(kana.morae(sound)) == 1 or sound in _unfinished(expectation.favoured)


def continues(before: Utterance, after: Utterance, added: float) -> bool:
    """Whether `added` seconds of speech could be the rest of the word, rather than a remark."""
    if after.outcome not in WORDS:
        return False
    if before.outcome not in WORDS:
        return True
    first, whole = (kana.morae(kana.sound(heard.readings[0])) for heard in (before, after))
    # The first part was heard by itself, and may have been rounded up to a word.
    return whole[0] == first[0] and added <= SLOWEST_MORA * (len(whole) - len(first) + 2)


def together(before: Utterance, after: Utterance, added: float) -> Utterance:
    """What an answer comes to, heard `before` and `after` so many seconds were `added` to it."""
    if before.outcome not in WORDS or after.intent or continues(before, after, added):
        return after
    if after.outcome in WORDS:
        is_stretched = after.readings[0] != before.readings[0] and _is_lone_word(after)
        return before if is_stretched and added > LONGEST_WORD / 2 else after
    if added <= LONGEST_WORD / 2:
        # What followed the word may have been a cough, or the rest of a longer word.
        return replace(before, outcome=Outcome.CONFIRM)
    return before if before.outcome is Outcome.WORD else after


def beside_prompt(
    utterance: Utterance, expectation: Expectation, speaking: bool, echoing: bool
) -> Utterance | None:
    """Speech that began over the device's own may be a remark, or have lost its first sound."""
    if utterance.intent:
        return utterance
    if utterance.outcome in WORDS and fits(utterance, expectation):
        is_sure_or_wanted = utterance.outcome is Outcome.WORD or not expectation.yes_or_no
        return utterance if is_sure_or_wanted or not speaking else None
    # What the canceller lets through is unclear too, and must not be answered.
    if speaking and not (utterance.outcome in QUESTIONED and not echoing and expectation.starts):
        return None
    if utterance.outcome in WORDS:
        return Utterance(Outcome.AGAIN, confidence=0, candidates=utterance.candidates)
    return utterance


@lru_cache(maxsize=4)
def _unfinished(favoured: frozenset[str]) -> frozenset[str]:
    """Beginnings of words that are likelier answers than the beginning is: さく, but not ねこ."""
    in_theme = set(map(kana.sound, favoured))
    return frozenset((everyday_beginnings() | _beginnings(in_theme)) - in_theme)


@cache
def everyday_beginnings() -> set[str]:
    """Blocks at the first call."""
    familiarity = {kana.sound(word.reading): word.familiarity for word in plain_words()}
    familiar = (sound for sound, known in familiarity.items() if known >= LEAST_FAMILIARITY)
    return _beginnings(familiar) - familiarity.keys()


def _beginnings(sounds: Iterable[str]) -> set[str]:
    return {sound[:length] for sound in sounds for length in range(1, len(sound))}
