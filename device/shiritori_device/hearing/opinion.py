"""What one model makes of one stretch of sound."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_device.audio import RATE, Samples
from shiritori_device.game.understanding import understand
from shiritori_device.game.utterance import Outcome, Utterance
from shiritori_device.hearing.whisper import Whisper

WRITING_BEAMS = 3
KANA_BEAMS = 5
LONGEST_WORD_SECONDS = 3.5  # spelling anything longer in kana is slow, and tells us nothing

# Whisper learnt from videos, and signs off like one when it hears nothing.
_INVENTED = re.compile("(最後まで)?ご(視聴|しちょう|覧).*|チャンネル登録.*|おやすみなさい")
_LOOP = re.compile(r"(.{2,}?)(、?\1)+.{0,4}")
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
    def is_wrapped(self) -> bool:
        """As in えーと、さくらです."""
        return self.meaning.outcome is Outcome.WORD and self.meaning.text != self.text


class Opinion:
    def __init__(self, whisper: Whisper, samples: Samples) -> None:
        self._whisper = whisper
        self._encoded = whisper.encode(samples)
        self._likelihoods: dict[str, float] = {}
        self.seconds = len(samples) / RATE
        self.written, self.no_speech = self._guesses(WRITING_BEAMS, kana_only=False)
        self.spelt = self.written
        if self.seconds <= LONGEST_WORD_SECONDS:
            self.spelt, _ = self._guesses(KANA_BEAMS, kana_only=True)

    @property
    def guesses(self) -> list[Guess]:
        return self.written + self.spelt

    def score(self, spellings: Iterable[str]) -> dict[str, float]:
        """The log probability of each spelling, and of any that were scored before."""
        if new := sorted(set(spellings) - self._likelihoods.keys()):
            scores = self._whisper.likelihoods(self._encoded, new)
            self._likelihoods.update(zip(new, scores, strict=True))
        return self._likelihoods

    def _guesses(self, beams: int, kana_only: bool) -> tuple[list[Guess], float]:
        texts, scores, no_speech = self._whisper.decode(
            self._encoded, self.seconds, beams, kana_only
        )
        shares = np.exp(scores - np.logaddexp.reduce(scores)).tolist()
        return list(map(guess_from, texts, scores, shares)), no_speech


def guess_from(transcript: str, log_probability: float, share: float) -> Guess:
    text = _INVENTED.sub("", transcript).replace("\ufffd", "").strip("、")
    meaning = understand(text)
    whole = _reading(text)
    readings = [whole, *meaning.readings]
    # A word said twice, by the resident or by a looping decoder. But いろいろ is one word.
    if loop := _LOOP.fullmatch(text):
        readings += [_reading(loop[1]), *understand(loop[1]).readings]
    return Guess(text, log_probability, share, meaning, whole, tuple(dict.fromkeys(readings)))


def _reading(text: str) -> str:
    return _NOT_KANA.sub("", kana.to_hiragana(analysed_reading(text)))
