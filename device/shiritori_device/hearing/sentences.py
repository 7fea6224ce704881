"""A sentence means what its transcript does, once the offered word is spelt right.

Whisper doesn't know that a word with one kana is wanted, so it writes こけし as 小消し, or まくら
for さくら. Likely words are tried in each place that sounds like them, and the phonemes judge.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shiritori_core.words import kana
from shiritori_core.words.analyser import tokens
from shiritori_core.words.themes import plain_words
from shiritori_device.hearing.candidates import load_vocabulary
from shiritori_device.hearing.opinion import Opinion, meaning_in
from shiritori_device.hearing.phonemes import distances, phonemes
from shiritori_device.language.utterance import (
    Expectation,
    Means,
    Outcome,
    Utterance,
    fitting_reading,
)

SENTENCE_BEAMS = 2
LONGEST_PLACE = 12  # characters
MOST_EDITS_A_PHONEME = 0.4
MOST_PLACES = 48  # that the phonemes judge
MOST_RESPELLINGS = 4  # that are then understood
# In natural logarithms of odds.
COST_OF_AN_EDIT = 1.5
UNCOMMON = 2.5
LEAST_GAIN = -4.0
MAY_HIDE_AN_ANSWER = (Means.ANSWER, Means.TALK, Means.UNKNOWN, Means.THINKING, Means.QUESTION)


class Respelling(NamedTuple):
    text: str
    word: str
    gain: float  # how much better it explains the sound than the transcript does


def as_a_sentence(opinion: Opinion, expectation: Expectation) -> Utterance:
    best = opinion.guesses[0]
    if opinion.is_noise or not best.text:
        return Utterance(Outcome.NONE)
    meanings = [guess.meaning for guess in opinion.guesses]
    calls = [meaning for meaning in meanings if meaning.outcome is Outcome.HELP]
    # A miswritten sentence often looks a little like a call, but seldom in every transcript.
    if len(calls) == len(meanings) or not all(call.doubtful for call in calls):
        is_sure = len(calls) == len(meanings) and not any(call.doubtful for call in calls)
        return replace(calls[0], doubtful=not is_sure or best.may_be_miswritten)
    meaning = next(meaning for meaning in meanings if meaning not in calls)
    if meaning.means in MAY_HIDE_AN_ANSWER and expectation.starts:
        meaning = _with_offered_word(meaning, opinion, expectation)
    if meaning.outcome not in (Outcome.WORD, Outcome.CONFIRM):
        return meaning
    refused = set(map(kana.sound, expectation.refused))
    if not meaning.known or refused.intersection(map(kana.sound, meaning.readings)):
        return Utterance(Outcome.AGAIN, text=best.text, confidence=0.0, said=best.text)
    if expectation.starts and not fitting_reading(meaning, expectation.starts):
        # Whisper may have lost its first sound, as in 鍵 for 木陰.
        return replace(meaning, outcome=Outcome.CONFIRM, confidence=0.5)
    return meaning


def _with_offered_word(written: Utterance, opinion: Opinion, expectation: Expectation) -> Utterance:
    """A word that Whisper and the phonemes agree on is taken. Any other is asked about."""
    fitting = written.means is Means.ANSWER and fitting_reading(written, expectation.starts)
    for respelling in _respellings(opinion, expectation):
        if fitting and respelling.gain <= 0:
            break
        meaning = meaning_in(respelling.text, expectation)
        offered = map(kana.sound, meaning.readings if meaning.means is Means.ANSWER else ())
        if kana.sound(respelling.word) in offered:
            if fitting and kana.sound(fitting) == kana.sound(respelling.word):
                break
            return replace(
                meaning, outcome=Outcome.CONFIRM, readings=(respelling.word,), confidence=0.5
            )
    return written


def _respellings(opinion: Opinion, expectation: Expectation) -> list[Respelling]:
    """The likeliest first."""
    text = opinion.guesses[0].text
    cuts, readings = _pieces(text)
    places = [
        (first, stop)
        for first in range(len(readings))
        for stop in range(first + 1, len(cuts))
        if cuts[stop] - cuts[first] <= LONGEST_PLACE and all(readings[first:stop])
    ]
    words = _likely_words(expectation.starts, expectation.favoured)
    if not places or not words:
        return []
    sounds = [phonemes(word) for word in words]
    heard = [phonemes("".join(readings[first:stop])) for first, stop in places]
    edits = (distances(heard, sounds, "exact") + distances(heard, sounds, "voicing_blind")) / 2
    unlikeness = (edits + 0.5) / np.array(list(map(len, sounds)))
    nearest = np.argsort(unlikeness, axis=None, kind="stable")[:MOST_PLACES]
    pairs = [
        (places[row], list(words)[column], float(edits[row, column]))
        for row, column in zip(*np.unravel_index(nearest, edits.shape), strict=True)
        if unlikeness[row, column] <= MOST_EDITS_A_PHONEME
    ]
    respoken = ([*readings[:first], word, *readings[stop:]] for (first, stop), word, _ in pairs)
    ways = [phonemes("".join(way)) for way in (readings, *respoken)]
    as_written, *scores = opinion.phonemes.log_likelihoods(ways).tolist()
    found = [
        Respelling(
            text[: cuts[first]] + kana.to_katakana(word) + text[cuts[stop] :],
            word,
            score - as_written - COST_OF_AN_EDIT * count - words[word],
        )
        for ((first, stop), word, count), score in zip(pairs, scores, strict=True)
    ]
    found.sort(key=lambda each: (-round(each.gain), -len(each.word)))
    return [each for each in found if each.gain >= LEAST_GAIN][:MOST_RESPELLINGS]


def _pieces(text: str) -> tuple[list[int], list[str]]:
    """Where a word could begin or end, and the reading between each two such cuts."""
    cuts, readings = [0], []
    for written, reading in _units(text):
        cuts.append(cuts[-1] + len(written))
        readings.append(reading if kana.is_reading(f"あ{reading}") else "")
    return cuts, readings


def _units(text: str) -> Iterator[tuple[str, str]]:
    for token in tokens(text):
        if token.written == "は" and token.part[0] == "助詞":
            yield token.written, "わ"
        elif kana.to_hiragana(token.written) == token.reading:
            yield from zip(kana.morae(token.reading), kana.morae(token.reading), strict=True)
        else:
            yield token.written, token.reading


@lru_cache(maxsize=4)
def _likely_words(starts: tuple[str, ...], favoured: frozenset[str]) -> dict[str, float]:
    """The words that would continue the chain, each with its cost."""
    everyday = [*favoured, *(word.reading for word in plain_words())]
    costs = dict.fromkeys(load_vocabulary().common(starts), UNCOMMON) | dict.fromkeys(everyday, 0.0)
    return {word: cost for word, cost in costs.items() if kana.modern(word).startswith(starts)}
