"""Everything that may have been said, and which of it sounds like the models' guesses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import plain_words
from shiritori_device.game.intents import SPOKEN_FORMS
from shiritori_device.game.utterance import Expectation, Intent
from shiritori_device.hearing.opinion import Guess
from shiritori_device.hearing.phonemes import EARS, phonemes

SEARCH_EAR = EARS["length_blind"]
MOST_LIKELY_WORDS = 60
MOST_RARE_WORDS = 15
RARE_WORD_GUESSES = 4  # there are 140,000 rare words, so only the best guesses look among them
COST_OF_AN_EDIT = 2.0
# The Zipf frequency given to commands, and to a theme's words that the lexicon lacks.
USUAL_FREQUENCY = 4.0


@dataclass(frozen=True)
class Candidate:
    reading: str
    written: str
    frequency: float
    common: bool
    intent: Intent | None = None

    @property
    def sound(self) -> str:
        return kana.sound(self.reading)

    @property
    def spellings(self) -> tuple[str, str]:
        """As a dictionary writes it, and in a script that is kana and not that."""
        other = kana.to_katakana(self.reading) if self.written == self.reading else self.reading
        return self.written, other


class _Shelf:
    """Readings that can be searched by how they sound."""

    def __init__(self, frequencies: dict[str, float]) -> None:
        self._readings = list(frequencies)
        self._sounds = [_searchable(reading) for reading in frequencies]
        self._frequencies = np.fromiter(frequencies.values(), np.float32)
        self._openings = np.array([kana.modern(reading[0]) for reading in frequencies], "U1")

    def nearest(self, guesses: dict[str, float], starts: Sequence[str], count: int) -> list[str]:
        """`guesses` maps what was heard to its log share."""
        if len(self._readings) <= count:
            return self._readings
        edits: NDArray[np.float32] = cdist(
            list(guesses), self._sounds, scorer=Levenshtein.distance, dtype=np.float32
        )
        shares = np.fromiter(guesses.values(), np.float32)[:, None]
        scores = (shares / 2 - COST_OF_AN_EDIT * edits).max(axis=0) + self._frequencies / 2
        scores[np.isin(self._openings, [start[0] for start in starts])] += COST_OF_AN_EDIT * 1.5
        return [self._readings[place] for place in np.argpartition(-scores, count)[:count]]


class Vocabulary:
    def __init__(self) -> None:
        self._lexicon = load_lexicon()
        self._intents = {kana.sound(f): i for i, forms in SPOKEN_FORMS.items() for f in forms}
        self._everyday = {kana.sound(word.reading): word for word in plain_words()}
        likely: dict[str, float] = {}
        rare: dict[str, float] = {}
        for entry in self._lexicon:
            (likely if entry.common else rare)[entry.reading] = entry.frequency
        spoken = [form for forms in SPOKEN_FORMS.values() for form in forms]
        likely |= dict.fromkeys([*spoken, *(w.reading for w in plain_words())], USUAL_FREQUENCY)
        self._likely, self._rare = _Shelf(likely), _Shelf(rare)

    def is_everyday(self, candidate: Candidate) -> bool:
        return candidate.sound in self._everyday

    def shortlist(
        self, guesses: Sequence[Guess], expectation: Expectation, also: Iterable[str] = ()
    ) -> list[Candidate]:
        heard = _log_shares(guesses)
        best = dict(list(heard.items())[:RARE_WORD_GUESSES])
        expected = [
            *_theme_shelf(expectation.favoured).nearest(heard, expectation.starts, MOST_RARE_WORDS),
            *expectation.choices,
            *filter(None, [expectation.suggested]),
        ]
        readings = [
            *self._likely.nearest(heard, expectation.starts, MOST_LIKELY_WORDS),
            *self._rare.nearest(best, expectation.starts, MOST_RARE_WORDS),
            *also,
        ]
        # Of two spellings with one sound, such as こおり and こうり, the more frequent stays.
        listed = sorted(map(self._candidate, readings), key=lambda c: (c.common, c.frequency))
        found = {candidate.sound: candidate for candidate in listed}
        for candidate in map(self._candidate, expected):
            found[candidate.sound] = replace(candidate, common=True)
        for guess in guesses:
            for candidate in self._named_by(guess):
                found.setdefault(candidate.sound, candidate)
        return list(found.values())

    def _candidate(self, reading: str) -> Candidate:
        sound = kana.sound(reading)
        entry = self._lexicon.entry(reading)
        if intent := self._intents.get(sound):
            written = entry.written if entry and entry.common else reading
            return Candidate(reading, written, USUAL_FREQUENCY, True, intent)
        if word := self._everyday.get(sound):
            frequency = entry.frequency if entry else USUAL_FREQUENCY - 1
            return Candidate(word.reading, word.written, frequency, True)
        if entry:
            return Candidate(entry.reading, entry.written, entry.frequency, entry.common)
        return Candidate(reading, reading, USUAL_FREQUENCY - 1, False)

    def _named_by(self, guess: Guess) -> list[Candidate]:
        """No list holds every phrase, or every compound noun that the analyser can read."""
        meaning = guess.meaning
        if meaning.intent and guess.whole:
            return [Candidate(guess.whole, guess.text, USUAL_FREQUENCY, True, meaning.intent)]
        return [
            self._candidate(reading)
            if reading in self._lexicon
            else Candidate(reading, meaning.text, 0.0, False)
            for reading in meaning.readings
            if meaning.known
        ]


@cache
def load_vocabulary() -> Vocabulary:
    return Vocabulary()


@lru_cache(maxsize=4)
def _theme_shelf(readings: frozenset[str]) -> _Shelf:
    return _Shelf(dict.fromkeys(sorted(readings), USUAL_FREQUENCY))


def _searchable(reading: str) -> str:
    return phonemes(reading).translate(SEARCH_EAR)


def _log_shares(guesses: Sequence[Guess]) -> dict[str, float]:
    """Each distinct sound among the guesses, likeliest first."""
    shares: dict[str, float] = {}
    for guess in guesses:
        for sounds in set(map(_searchable, guess.readings)):
            shares[sounds] = shares.get(sounds, 1e-9) + guess.share
    return {s: float(np.log(shares[s])) for s in sorted(shares, key=lambda s: -shares[s])}
