"""The evidence for each candidate, as named columns of numbers for the fitted weights.

Every column has a row for each candidate, and a last row for "none of these".
"""

import math
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shiritori_core.words import kana
from shiritori_device.hearing.candidates import Candidate
from shiritori_device.hearing.opinion import Guess, Opinion
from shiritori_device.hearing.phoneme_reader import Phonemes
from shiritori_device.hearing.phonemes import EARS, distances, phonemes
from shiritori_device.language.utterance import CALLS, Intent

Column = NDArray[np.float64]
Evidence = dict[str, Column]

SHARPNESS = 1.5  # how quickly a guess stops supporting a candidate, for each edit between them
FURTHEST = 6  # edits
LOWEST_LOG_PROBABILITY = -30.0
USUAL_HABIT = -20.0
USUAL_MORAE = 4


def from_guesses(
    candidates: Sequence[Candidate], glance: Phonemes, opinions: Mapping[str, Opinion]
) -> Evidence:
    """What costs no further work from the models."""
    sounds = [phonemes(candidate.reading) for candidate in candidates]
    evidence = _about_words(candidates, sounds)
    latest = [opinion.guesses[0] for opinion in opinions.values()][-1:]
    evidence |= _from_phonemes("glance", candidates, sounds, glance, latest)
    evidence["none.morae"] = _for_none(max(glance.morae - USUAL_MORAE, 0), candidates)
    evidence["none.wordless"] = _for_none(glance.morae < 2, candidates)
    for model, opinion in opinions.items():
        guesses = opinion.guesses
        for ear in EARS:
            evidence[f"{model}.written.{ear}"] = _for_each(_closeness(guesses, sounds, ear))
        evidence[f"{model}.meant"] = _for_each([_meant(guesses, c) for c in candidates])
        evidence |= _from_phonemes(model, candidates, sounds, opinion.phonemes, guesses[:1])
        doubt = min(-guesses[0].log_probability / opinion.seconds, 10)
        evidence[f"{model}.doubt"] = _for_none(doubt, candidates)
        talk = sum(guess.share for guess in guesses if guess.is_talk)
        evidence[f"{model}.talk"] = _for_none(talk, candidates)
        evidence[f"{model}.no_speech"] = _for_none(opinion.no_speech, candidates)
    evidence["none"] = _for_none(1, candidates)
    return evidence


def from_spellings(candidates: Sequence[Candidate], opinions: Mapping[str, Opinion]) -> Evidence:
    """How likely each model is to write each candidate, beside its own best guess.

    Whisper would rather write キス than きすう whatever it hears. The first model's habits
    measure that liking, so that the weights can take it out again.
    """
    spellings = [candidate.spellings[way] for way in (0, 1) for candidate in candidates]
    first = next(iter(opinions.values()))
    scores = {"surprise": USUAL_HABIT - np.array(first.habits(spellings))}
    for model, opinion in opinions.items():
        beside_best = np.array(opinion.likelihoods(spellings)) - opinion.guesses[0].log_probability
        scores[f"{model}.scored"] = np.maximum(beside_best, LOWEST_LOG_PROBABILITY)
    return {
        f"{name}.{script}": _for_each(half)
        for name, both in scores.items()
        for script, half in zip(("hiragana", "katakana"), np.split(both, 2), strict=True)
    }


def _from_phonemes(
    model: str,
    candidates: Sequence[Candidate],
    sounds: Sequence[str],
    read: Phonemes,
    guesses: Sequence[Guess],
) -> Evidence:
    """How well each fits the phonemes, alone or in a guess, beside the best and the guesses."""
    ways = [
        [alone, *(phonemes(guess.with_word(candidate.reading)) for guess in guesses)]
        for candidate, alone in zip(candidates, sounds, strict=True)
    ]
    written = [phonemes(guess.whole) for guess in guesses]
    distinct = list({*chain(*ways), *written, read.likeliest})
    score = dict(zip(distinct, read.log_likelihoods(distinct), strict=True))
    scores = np.array([max(score[way] for way in each) for each in ways])
    best = max([scores.max(), *(score[way] for way in written)])
    behind = np.minimum(best - scores, -LOWEST_LOG_PROBABILITY)
    misfit = max(score[read.likeliest] - scores.max(), 0)
    return {
        f"{model}.read": _for_each(-behind / (1 + read.blur)),
        # The reader is now and then sure and wrong, so far behind is little worse than behind.
        f"{model}.read.gently": _for_each(-np.log1p(behind)),
        f"{model}.misfit": _for_none(math.log1p(misfit), candidates),
        f"{model}.blur": _for_none(min(read.blur, 3), candidates),
    }


def _about_words(candidates: Sequence[Candidate], sounds: Sequence[str]) -> Evidence:
    return {
        "frequency": _for_each([c.frequency - 4 for c in candidates]),
        "rare": _for_each([not c.common for c in candidates]),
        "unlisted": _for_each([not c.listed and not c.intent for c in candidates]),
        "unlisted_phrase": _for_each([not c.listed and bool(c.intent) for c in candidates]),
        "morae": _for_each([min(len(kana.morae(c.reading)), 6) - 3 for c in candidates]),
        # Whisper tends to drop these three, so their absence from a guess says little.
        "long_vowels": _for_each([word.count(":") for word in sounds]),
        "glides": _for_each([sum(map(c.reading.count, "ゃゅょ")) for c in candidates]),
        "voicing": _for_each([sum(map(word.count, "gzjdb")) for word in sounds]),
        "call": _for_each([c.intent in CALLS for c in candidates]),
        "command": _for_each([c.intent not in (None, *CALLS) for c in candidates]),
        "filler": _for_each([c.intent is Intent.THINKING for c in candidates]),
    }


def _closeness(guesses: Sequence[Guess], sounds: Sequence[str], ear: str) -> Column:
    """About 0 when the guesses agree on the candidate, and 1 less for each edit."""
    heard = [phonemes(reading) for guess in guesses for reading in guess.readings]
    firsts = np.cumsum([0, *(len(guess.readings) for guess in guesses[:-1])])
    edits = np.minimum.reduceat(distances(heard, sounds, ear), firsts)
    support = np.exp(-SHARPNESS * np.minimum(edits, FURTHEST))
    return np.asarray(np.log(np.array([guess.share for guess in guesses]) @ support) / SHARPNESS)


def _meant(guesses: Sequence[Guess], candidate: Candidate) -> float:
    """The share of the guesses that the game would take for this word, or for its like."""
    if candidate.intent:
        return sum(guess.share for guess in guesses if guess.meaning.intent is candidate.intent)
    return sum(g.share for g in guesses if candidate.sound in map(kana.sound, g.meaning.readings))


def _for_each(values: ArrayLike) -> Column:
    return np.append(np.asarray(values, dtype=np.float64), 0.0)


def _for_none(value: float, candidates: Sequence[Candidate]) -> Column:
    return np.append(np.zeros(len(candidates)), value)
