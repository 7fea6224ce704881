"""Everything that may have been said, and which of it is worth scoring."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import plain_words
from shiritori_device.hearing.phonemes import phonemes
from shiritori_device.language.intents import SPOKEN_FORMS
from shiritori_device.language.utterance import CALLS, Expectation, Intent

MOST_WORDS, MOST_EXPECTED, MOST_PHRASES, MOST_CALLS = 220, 20, 8, 4
# Rough, since the shortlist need only hold the word. All are in steps of Zipf frequency.
COST_OF_AN_EDIT, ON_CHAIN_WORTH, COMMON_WORTH = 4.0, 4.0, 1.5
USUAL_FREQUENCY = 4.0  # given to commands, and less one to words that the lexicon lacks
BATCH = 2000
_LENGTH_BLIND = str.maketrans("", "", ":Q")


class Candidate(NamedTuple):
    reading: str
    written: str
    frequency: float
    common: bool = True
    everyday: bool = False
    intent: Intent | None = None


class _Shelf:
    """Readings that can be searched by how they sound."""

    def __init__(self, worths: Iterable[tuple[str, float]]) -> None:
        self._sounds: list[str] = []
        readings, values, rest = [np.array([], str)], [np.zeros(0, np.float32)], iter(worths)
        # One by one is slow, and all at once leaves tens of megabytes that are never given back.
        while batch := dict(islice(rest, BATCH)):
            self._sounds += phonemes("\n".join(batch)).translate(_LENGTH_BLIND).splitlines()
            readings.append(np.array(list(batch), np.dtypes.StringDType()))
            values.append(np.fromiter(batch.values(), np.float32))
        self._readings, self._worths = np.concatenate(readings), np.concatenate(values)
        self._openings = self._readings.astype("U1")

    def nearest(self, heard: Iterable[str], count: int, starts: Sequence[str] = ()) -> list[str]:
        if len(self._sounds) <= count:
            return list(self._readings)
        queries = list({sounds.translate(_LENGTH_BLIND) for sounds in heard})
        edits = cdist(queries, self._sounds, scorer=Levenshtein.distance, dtype=np.float32)
        scores = self._worths - COST_OF_AN_EDIT * edits.min(axis=0)
        scores += ON_CHAIN_WORTH * np.isin(self._openings, [start[0] for start in starts])
        return list(self._readings[np.argpartition(-scores, count)[:count]])


class Vocabulary:
    def __init__(self) -> None:
        self._lexicon = load_lexicon()
        spoken = {form: intent for intent, forms in SPOKEN_FORMS.items() for form in forms}
        self._intents = {kana.sound(form): intent for form, intent in spoken.items()}
        self._everyday = {kana.sound(word.reading): word for word in plain_words()}
        everyday = {w.reading: USUAL_FREQUENCY + COMMON_WORTH for w in self._everyday.values()}
        others = (entry for entry in self._lexicon if entry.reading not in everyday)
        worths = ((each.reading, each.frequency + COMMON_WORTH * each.common) for each in others)
        self._words = _Shelf(chain(everyday.items(), worths))
        self._phrases = _shelf_of(frozenset(spoken))
        self._calls = _shelf_of(frozenset(form for form in spoken if spoken[form] in CALLS))

    def shortlist(
        self, heard: Sequence[str], expectation: Expectation, also: Iterable[str] = ()
    ) -> list[Candidate]:
        """`heard` holds the phonemes that it sounded like."""
        listed = [
            *self._words.nearest(heard, MOST_WORDS, expectation.starts),
            *self._phrases.nearest(heard, MOST_PHRASES),
            *self._calls.nearest(heard, MOST_CALLS),  # however many nouns crowd round
            *also,
        ]
        expected = [
            *_shelf_of(expectation.favoured).nearest(heard, MOST_EXPECTED, expectation.starts),
            *expectation.choices,
            *filter(None, [expectation.suggested]),
        ]
        # Of two spellings with one sound, such as こおり and こうり, the likelier stays.
        ordered = sorted(map(self._candidate, listed), key=lambda c: (c.common, c.frequency))
        ordered += [self._candidate(each)._replace(reading=each, common=True) for each in expected]
        return list({kana.sound(each.reading): each for each in ordered}.values())

    def within(self, sounded: str, expectation: Expectation) -> list[Candidate]:
        """The everyday and favoured words with the wanted kana that are in it, longest first."""
        sound = kana.sound(sounded)
        likely = [*self._everyday, *map(kana.sound, expectation.favoured)]
        found = (each for each in likely if each.startswith(expectation.starts) and each in sound)
        return list(map(self._candidate, sorted(found, key=len, reverse=True)))

    def _candidate(self, reading: str) -> Candidate:
        sound, entry = kana.sound(reading), self._lexicon.entry(reading)
        if intent := self._intents.get(sound):
            written = entry.written if entry and entry.common else reading
            return Candidate(reading, written, USUAL_FREQUENCY, intent=intent)
        frequency = entry.frequency if entry else USUAL_FREQUENCY - 1
        if word := self._everyday.get(sound):
            return Candidate(word.reading, word.written, frequency, everyday=True)
        if entry:
            return Candidate(entry.reading, entry.written, frequency, entry.common)
        return Candidate(reading, reading, frequency, common=False)


@cache
def load_vocabulary() -> Vocabulary:
    return Vocabulary()


@lru_cache(maxsize=4)
def _shelf_of(readings: frozenset[str]) -> _Shelf:
    return _Shelf((reading, USUAL_FREQUENCY) for reading in sorted(readings))
