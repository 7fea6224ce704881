"""The evidence for each candidate, as named columns of numbers for the fitted weights.

Every column has a row for each candidate, and a last row for "none of these".
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shiritori_core.words import kana
from shiritori_device.game.utterance import CALLS, Intent
from shiritori_device.hearing.candidates import Candidate
from shiritori_device.hearing.opinion import Guess, Opinion
from shiritori_device.hearing.phonemes import EARS, distances, phonemes

Column = NDArray[np.float64]
Evidence = dict[str, Column]

SHARPNESS = 1.5  # how quickly a guess stops supporting a candidate, for each edit between them
FURTHEST = 6  # edits
LOWEST_LOG_PROBABILITY = -30.0


def from_guesses(candidates: Sequence[Candidate], opinions: Mapping[str, Opinion]) -> Evidence:
    """What costs no further work from the models."""
    evidence = _about_words(candidates)
    sounds = [phonemes(candidate.reading) for candidate in candidates]
    for model, opinion in opinions.items():
        for decoding, guesses in (("written", opinion.written), ("spelt", opinion.spelt)):
            name = f"{model}.{decoding}"
            for ear in EARS:
                evidence[f"{name}.{ear}"] = _for_each(_closeness(guesses, sounds, ear))
            evidence[f"{name}.meant"] = _for_each([_meant(guesses, c) for c in candidates])
            doubt = min(-guesses[0].log_probability / opinion.seconds, 10)
            evidence[f"{name}.doubt"] = _for_none(doubt, candidates)
        talk = sum(guess.share for guess in opinion.written if guess.is_talk)
        evidence[f"{model}.talk"] = _for_none(talk, candidates)
        evidence[f"{model}.no_speech"] = _for_none(opinion.no_speech, candidates)
        evidence["none.seconds"] = _for_none(math.log(opinion.seconds), candidates)
    evidence["none"] = _for_none(1, candidates)
    return evidence


def from_spellings(candidates: Sequence[Candidate], opinions: Mapping[str, Opinion]) -> Evidence:
    """How likely each model is to write each candidate, beside its own best guess."""
    evidence = {}
    for model, opinion in opinions.items():
        scores = opinion.score(spelling for c in candidates for spelling in c.spellings)
        table = np.array([[scores[spelling] for spelling in c.spellings] for c in candidates])
        # The model may have chosen the kanji of another word with the same sound.
        table[:, 0] = np.maximum(table[:, 0], [_as_guessed(opinion.written, c) for c in candidates])
        table = np.maximum(table - opinion.written[0].log_probability, LOWEST_LOG_PROBABILITY)
        evidence[f"{model}.as_written"] = _for_each(table[:, 0])
        evidence[f"{model}.as_kana"] = _for_each(table[:, 1])
        evidence[f"{model}.as_either"] = _for_each(np.logaddexp(table[:, 0], table[:, 1]))
    return evidence


def _about_words(candidates: Sequence[Candidate]) -> Evidence:
    return {
        "frequency": _for_each([c.frequency - 4 for c in candidates]),
        "rare": _for_each([not c.common for c in candidates]),
        "unlisted": _for_each([c.frequency == 0 for c in candidates]),
        "morae": _for_each([min(len(kana.morae(c.reading)), 6) - 3 for c in candidates]),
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


def _as_guessed(guesses: Sequence[Guess], candidate: Candidate) -> float:
    same = (g.log_probability for g in guesses if kana.sound(g.whole) == candidate.sound)
    return max(same, default=-math.inf)


def _for_each(values: ArrayLike) -> Column:
    return np.append(np.asarray(values, dtype=np.float64), 0.0)


def _for_none(value: float, candidates: Sequence[Candidate]) -> Column:
    return np.append(np.zeros(len(candidates)), value)
