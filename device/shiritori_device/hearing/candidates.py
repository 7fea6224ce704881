"""Everything that may have been said, and which of it sounds like the models' guesses."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import plain_words
from shiritori_device.hearing.opinion import Guess, Opinion
from shiritori_device.hearing.phoneme_reader import Phonemes
from shiritori_device.hearing.phonemes import EARS, phonemes
from shiritori_device.language.intents import SPOKEN_FORMS
from shiritori_device.language.utterance import CALLS, Expectation, Intent

SEARCH_EAR = EARS["length_blind"]
MOST_LIKELY_WORDS = 60
MOST_RARE_WORDS = 15
MOST_CALLS = 3
# Rough, since the shortlist need only hold the word. Both are in steps of Zipf frequency.
COST_OF_AN_EDIT = 4.0
ON_CHAIN_WORTH = 6.0
# The Zipf frequency given to commands, and to a theme's words that the lexicon lacks.
USUAL_FREQUENCY = 4.0
LOWEST_FREQUENCY = 1.0
# Whisper all but never writes these calls in kana, so in kana any noun would outscore them.
CALLS_IN_KANJI = {
    "くるしい": "苦しい", "いきがくるしい": "息が苦しい", "むねがくるしい": "胸が苦しい",
    "いたい": "痛い", "いたいです": "痛いです", "いたいよ": "痛いよ", "いたいいたい": "痛い痛い",
    "あしがいたい": "足が痛い", "こしがいたい": "腰が痛い", "あたまがいたい": "頭が痛い",
    "おなかがいたい": "お腹が痛い", "むねがいたい": "胸が痛い", "ひざがいたい": "膝が痛い",
    "きもちわるい": "気持ち悪い", "きぶんがわるい": "気分が悪い", "ぐあいがわるい": "具合が悪い",
    "はきそう": "吐きそう", "もれそう": "漏れそう", "おてあらい": "お手洗い",
    "かえりたい": "帰りたい", "かえります": "帰ります",
    "たすけて": "助けて", "だれか": "誰か", "だれかきて": "誰か来て",
}  # fmt: skip


@dataclass(frozen=True)
class Candidate:
    reading: str
    written: str
    frequency: float
    common: bool
    intent: Intent | None = None
    listed: bool = True

    @property
    def sound(self) -> str:
        return kana.sound(self.reading)

    @property
    def spellings(self) -> tuple[str, str]:
        """The two ways in which it is put to the models."""
        if written := CALLS_IN_KANJI.get(self.reading):
            return written, written
        return self.reading, kana.to_katakana(self.reading)


class _Shelf:
    """Readings that can be searched by how they sound."""

    def __init__(self, frequencies: dict[str, float]) -> None:
        # All at once, and kept in arrays: there are a hundred thousand of them.
        searchable = _searchable("\n".join(frequencies)).splitlines()
        self._readings = np.array(list(frequencies), StringDType())
        self._sounds = np.array(searchable, StringDType())
        self._frequencies = np.fromiter(frequencies.values(), np.float32)
        self._openings = np.array([reading[0] for reading in frequencies], "U1")
        self._vowels = np.array([hash(_vowels(sounds)) for sounds in searchable])

    def opening_with(self, starts: Sequence[str]) -> list[str]:
        return list(self._readings[np.isin(self._openings, [start[0] for start in starts])])

    def nearest(self, heard: dict[str, float], starts: Sequence[str], count: int) -> list[str]:
        """`heard` maps the sounds of each guess to its log share."""
        return self._nearest_among(np.arange(len(self._sounds)), heard, starts, count)

    def nearest_with_same_vowels(
        self, heard: dict[str, float], starts: Sequence[str], count: int
    ) -> list[str]:
        """Many times quicker, and vowels are seldom misheard."""
        alike = np.isin(self._vowels, list({hash(_vowels(sounds)) for sounds in heard}))
        return self._nearest_among(np.flatnonzero(alike), heard, starts, count)

    def _nearest_among(
        self, places: NDArray[np.intp], heard: dict[str, float], starts: Sequence[str], count: int
    ) -> list[str]:
        if len(places) > count:
            sounds = self._sounds[places].tolist()
            edits = cdist(list(heard), sounds, scorer=Levenshtein.distance, dtype=np.float32)
            shares = np.fromiter(heard.values(), np.float32)[:, None]
            scores = (shares - COST_OF_AN_EDIT * edits).max(axis=0) + self._frequencies[places]
            on_chain = np.isin(self._openings[places], [start[0] for start in starts])
            scores += ON_CHAIN_WORTH * on_chain
            places = places[np.argpartition(-scores, count)[:count]]
        return list(self._readings[places])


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
        calls = [form for intent in sorted(CALLS) for form in SPOKEN_FORMS[intent]]
        self._calls = _Shelf(dict.fromkeys(calls, USUAL_FREQUENCY))

    def is_everyday(self, candidate: Candidate) -> bool:
        return candidate.sound in self._everyday

    def common(self, starts: Sequence[str]) -> list[str]:
        return self._likely.opening_with(starts)

    def shortlist(
        self,
        glance: Phonemes,
        opinions: Collection[Opinion],
        expectation: Expectation,
        also: Iterable[str] = (),
    ) -> list[Candidate]:
        guesses = [guess for opinion in opinions for guess in opinion.guesses]
        readers = (glance, *(opinion.phonemes for opinion in opinions))
        read = (each.likeliest.translate(SEARCH_EAR) for each in readers)
        heard = _log_shares(guesses) | dict.fromkeys(read, 0.0)
        expected = [
            *_theme_shelf(expectation.favoured).nearest(heard, expectation.starts, MOST_RARE_WORDS),
            *expectation.choices,
            *filter(None, [expectation.suggested]),
        ]
        readings = [
            *self._likely.nearest(heard, expectation.starts, MOST_LIKELY_WORDS),
            *self._rare.nearest_with_same_vowels(heard, expectation.starts, MOST_RARE_WORDS),
            *self._calls.nearest(heard, (), MOST_CALLS),  # however many nouns crowd round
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
            return [
                Candidate(guess.whole, guess.text, USUAL_FREQUENCY, True, meaning.intent, False)
            ]
        return [
            self._candidate(reading)
            if reading in self._lexicon
            else Candidate(reading, meaning.text, LOWEST_FREQUENCY, False, listed=False)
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


def _vowels(sounds: str) -> str:
    return sounds.translate(EARS["vowels_only"]).replace("N", "")


def _log_shares(guesses: Sequence[Guess]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for guess in guesses:
        for sounds in set(map(_searchable, guess.readings)):
            shares[sounds] = shares.get(sounds, 1e-9) + guess.share
    return {sounds: math.log(share) for sounds, share in shares.items()}
