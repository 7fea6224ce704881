"""What one model makes of one stretch of sound."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.lexicon import load_lexicon
from shiritori_device.audio import RATE, Samples
from shiritori_device.game.intents import intent_of
from shiritori_device.game.understanding import understand
from shiritori_device.game.utterance import Outcome, Utterance
from shiritori_device.hearing.whisper import Whisper

WRITING_BEAMS = 3
KANA_BEAMS = 5
LONGEST_WORD_MORAE = 9
LONGEST_WORD_SECONDS = 3.5  # spelling anything longer in kana is slow, and tells us nothing
NO_SPEECH = 0.5  # Whisper's own estimate: spoken words stay well below it

# Whisper learnt from videos, and signs off like one when it hears nothing.
_INVENTED = re.compile("(最後まで)?ご(視聴|しちょう|覧).*|チャンネル登録.*|おやすみなさい")
_LOOP = re.compile(r"(?P<unit>.{2,}?|[一-鿿])(、?(?P=unit))+、?(?P<rest>.*)")
_NOT_KANA = re.compile("[^ぁ-ゖー]")


@dataclass(frozen=True)
class Guess:
    text: str
    log_probability: float
    share: float  # of the probability of all the guesses of its decoding
    meaning: Utterance
    whole: str  # the reading of all of it
    readings: tuple[str, ...]  # that, and the word that may be inside it

    @property
    def is_talk(self) -> bool:
        return self.meaning.outcome is Outcome.NONE and self.meaning.intent is None

    @property
    def is_phrase(self) -> bool:
        """A sentence, or a word with more around it, as in えーと、さくらです."""
        is_word = self.meaning.outcome is Outcome.WORD
        is_wrapped = is_word and len(self.text) - len(self.meaning.text) > 1
        return is_wrapped or len(kana.morae(self.whole)) > LONGEST_WORD_MORAE


class Opinion:
    def __init__(self, whisper: Whisper, samples: Samples) -> None:
        self._whisper = whisper
        self._encoded = whisper.encode(samples)
        self._habits: dict[str, float] = {}
        self.samples = samples
        self.seconds = len(samples) / RATE
        self.written, self.no_speech = self._guesses(WRITING_BEAMS, kana_only=False)
        self.spelt = self.written
        if self.seconds <= LONGEST_WORD_SECONDS:
            self.spelt, _ = self._guesses(KANA_BEAMS, kana_only=True)

    @property
    def guesses(self) -> list[Guess]:
        return self.written + self.spelt

    def likelihoods(self, spellings: Sequence[str]) -> list[float]:
        return self._whisper.likelihoods(self._encoded, spellings)

    def habits(self, spellings: Sequence[str]) -> list[float]:
        if new := [spelling for spelling in spellings if spelling not in self._habits]:
            self._habits.update(zip(new, self._whisper.habits(new), strict=True))
        return [self._habits[spelling] for spelling in spellings]

    def _guesses(self, beams: int, kana_only: bool) -> tuple[list[Guess], float]:
        texts, scores, no_speech = self._whisper.decode(
            self._encoded, self.seconds, beams, kana_only
        )
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        return list(map(guess_from, texts, scores, shares)), no_speech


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
