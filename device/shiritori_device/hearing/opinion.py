"""What one model makes of one stretch of sound."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.lexicon import load_lexicon
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.acoustics import voicing
from shiritori_device.hearing.phoneme_reader import SAMPLES_A_FRAME, PhonemeReader
from shiritori_device.hearing.phonemes import spelt
from shiritori_device.hearing.whisper import Whisper
from shiritori_device.language.intents import intent_of
from shiritori_device.language.understanding import understand_text
from shiritori_device.language.utterance import Expectation, Means, Outcome, Utterance

BEAMS = 3
LONGEST_WORD_MORAE = 9
SHORTEST_SENTENCE_MORAE = 6
LONGEST_WORD_SECONDS = 3.5
NO_SPEECH = 0.5  # Whisper's own estimate: spoken words stay well below it
INDISTINCT = -2.5  # the log probability of the best guess
BREATHY = 0.7

# Whisper learnt from videos, and signs off like one when it hears nothing.
_INVENTED = re.compile("(最後まで)?ご(視聴|しちょう|覧).*|チャンネル登録.*|おやすみなさい")
_LOOP = re.compile(r"(?P<unit>.{2,}?|[一-鿿])(、?(?P=unit))+、?(?P<rest>.*)")
_NOT_KANA = re.compile("[^ぁ-ゖー]")


@dataclass(frozen=True)
class Guess:
    text: str
    log_probability: float
    share: float  # of the probability of all the model's guesses
    meaning: Utterance
    whole: str  # the reading of all of it
    readings: tuple[str, ...]  # as written, said once, and of the word that may be inside it

    def with_word(self, reading: str) -> str:
        """What was said, had its word been this one: えーと、まくらです for えーと、さくらです."""
        as_written, *inside = self.readings
        word = next((word for word in reversed(inside) if word and word in as_written), None)
        return as_written.replace(word, reading) if word else reading

    @property
    def is_talk(self) -> bool:
        return self.meaning.outcome is Outcome.NONE and self.meaning.intent is None

    @property
    def may_be_miswritten(self) -> bool:
        """One wrong word can make a call of any sentence, though seldom a plain one."""
        return self.log_probability < INDISTINCT and intent_of(self.text) is None

    @property
    def is_listed(self) -> bool:
        """It names a command, a call or a word of the lexicon."""
        return bool(self.meaning.intent) or any(r in load_lexicon() for r in self.meaning.readings)

    @property
    def is_wrapped(self) -> bool:
        """A word with more around it, as in えーと、さくらです."""
        return self.meaning.means is Means.ANSWER and len(self.text) - len(self.meaning.text) > 1

    @property
    def is_sentence(self) -> bool:
        """Long enough to be believed, and more than a noun."""
        is_noun = self.meaning.outcome is Outcome.WORD and not self.is_wrapped
        return not is_noun and len(kana.morae(self.whole)) >= SHORTEST_SENTENCE_MORAE

    @property
    def is_phrase(self) -> bool:
        return self.is_wrapped or len(kana.morae(self.whole)) > LONGEST_WORD_MORAE


class Opinion:
    def __init__(
        self,
        whisper: Whisper,
        reader: PhonemeReader,
        samples: Samples,
        expectation: Expectation,
        beams: int = BEAMS,
    ) -> None:
        self._whisper = whisper
        self._encoded = whisper.encode(samples)
        self._habits: dict[str, float] = {}
        self.samples = samples
        self.seconds = len(samples) / RATE
        self.phonemes = reader.read(self._encoded[0, : len(samples) // SAMPLES_A_FRAME + 1])
        texts, scores, self.no_speech = whisper.decode(self._encoded, self.seconds, beams)
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        self.guesses = [
            guess_from(*each, expectation) for each in zip(texts, scores, shares, strict=True)
        ]
        # With no pause after a filler, Whisper writes えーとさくらです as 江戸桜です.
        if not any(guess.is_listed for guess in self.guesses):
            read = guess_from(spelt(self.phonemes.likeliest), scores[0], 1.0, expectation)
            if read.is_wrapped and read.is_listed and self.phonemes.morae <= LONGEST_WORD_MORAE:
                self.guesses = [replace(g, share=g.share / 2) for g in (read, *self.guesses)]

    @property
    def is_noise(self) -> bool:
        """A sneeze or a cough is both breathy and indistinct. A hoarse はい is only breathy."""
        if self.no_speech >= NO_SPEECH:
            return True
        is_indistinct = self.guesses[0].log_probability < INDISTINCT
        is_short = self.phonemes.morae <= LONGEST_WORD_MORAE
        return is_indistinct and is_short and voicing(self.samples) < BREATHY

    def likelihoods(self, spellings: Sequence[str]) -> list[float]:
        return self._whisper.likelihoods(self._encoded, spellings)

    def habits(self, spellings: Sequence[str]) -> list[float]:
        if new := [spelling for spelling in spellings if spelling not in self._habits]:
            self._habits.update(zip(new, self._whisper.habits(new), strict=True))
        return [self._habits[spelling] for spelling in spellings]


def meaning_in(text: str, expectation: Expectation) -> Utterance:
    extra = _unlisted(expectation.favoured)
    return understand_text(text, expectation, extra)


@lru_cache(maxsize=4)
def _unlisted(favoured: frozenset[str]) -> Mapping[str, str]:
    return {reading: reading for reading in favoured if reading not in load_lexicon()}


def guess_from(
    transcript: str, log_probability: float, share: float, expectation: Expectation
) -> Guess:
    text = _INVENTED.sub("", transcript).replace("\ufffd", "").strip("、")
    as_written = reading_of(text)
    once = _said_once(text)
    if not (as_written in load_lexicon() or intent_of(text)):  # いろいろ is one word
        text = once
    meaning = meaning_in(text, expectation)
    readings = dict.fromkeys([as_written, reading_of(once), *meaning.readings])
    return Guess(text, log_probability, share, meaning, reading_of(text), tuple(readings))


def _said_once(text: str) -> str:
    """A resident may repeat a word, and so may a looping decoder."""
    loop = _LOOP.fullmatch(text)
    return loop["unit"] if loop and loop["unit"].startswith(loop["rest"]) else text


def reading_of(text: str) -> str:
    return _NOT_KANA.sub("", kana.to_hiragana(analysed_reading(text)))
