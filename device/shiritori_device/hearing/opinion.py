"""What one model makes of one stretch of sound."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.lexicon import load_lexicon
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.phoneme_reader import SAMPLES_A_FRAME, PhonemeReader
from shiritori_device.hearing.phonemes import spelt
from shiritori_device.hearing.whisper import Whisper
from shiritori_device.language.intents import intent_of
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Outcome, Utterance

BEAMS = 3
LONGEST_WORD_MORAE = 9
LONGEST_WORD_SECONDS = 3.5
NO_SPEECH = 0.5  # Whisper's own estimate: spoken words stay well below it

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
    def is_listed(self) -> bool:
        """It names a command, a call or a word of the lexicon."""
        return bool(self.meaning.intent) or any(r in load_lexicon() for r in self.meaning.readings)

    @property
    def is_wrapped(self) -> bool:
        """A word with more around it, as in えーと、さくらです."""
        return self.meaning.outcome is Outcome.WORD and len(self.text) - len(self.meaning.text) > 1

    @property
    def is_phrase(self) -> bool:
        return self.is_wrapped or len(kana.morae(self.whole)) > LONGEST_WORD_MORAE


class Opinion:
    def __init__(self, whisper: Whisper, reader: PhonemeReader, samples: Samples) -> None:
        self._whisper = whisper
        self._encoded = whisper.encode(samples)
        self._habits: dict[str, float] = {}
        self.samples = samples
        self.seconds = len(samples) / RATE
        self.phonemes = reader.read(self._encoded[0, : len(samples) // SAMPLES_A_FRAME + 1])
        texts, scores, self.no_speech = whisper.decode(self._encoded, self.seconds, BEAMS)
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        self.guesses = list(map(guess_from, texts, scores, shares))
        # With no pause after a filler, Whisper writes えーとさくらです as 江戸桜です.
        if not any(guess.is_listed for guess in self.guesses):
            read = guess_from(spelt(self.phonemes.likeliest), scores[0], 1.0)
            if read.is_wrapped and read.is_listed:
                self.guesses = [replace(g, share=g.share / 2) for g in (read, *self.guesses)]

    def likelihoods(self, spellings: Sequence[str]) -> list[float]:
        return self._whisper.likelihoods(self._encoded, spellings)

    def habits(self, spellings: Sequence[str]) -> list[float]:
        if new := [spelling for spelling in spellings if spelling not in self._habits]:
            self._habits.update(zip(new, self._whisper.habits(new), strict=True))
        return [self._habits[spelling] for spelling in spellings]


def guess_from(transcript: str, log_probability: float, share: float) -> Guess:
    text = _INVENTED.sub("", transcript).replace("\ufffd", "").strip("、")
    as_written = _reading(text)
    once = _said_once(text)
    if not (as_written in load_lexicon() or intent_of(text)):  # いろいろ is one word
        text = once
    meaning = understand(text)
    readings = dict.fromkeys([as_written, _reading(once), *meaning.readings])
    return Guess(text, log_probability, share, meaning, _reading(text), tuple(readings))


def _said_once(text: str) -> str:
    """A resident may repeat a word, and so may a looping decoder."""
    loop = _LOOP.fullmatch(text)
    return loop["unit"] if loop and loop["unit"].startswith(loop["rest"]) else text


def _reading(text: str) -> str:
    return _NOT_KANA.sub("", kana.to_hiragana(analysed_reading(text)))
