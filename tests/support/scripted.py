"""A recogniser and a voice that need no model, so that turn-taking tests are quick and exact."""

import asyncio
import time
from functools import cache

import numpy as np

from shiritori_core.words.themes import builtin_themes
from shiritori_device.audio import RATE
from shiritori_device.hearing.recogniser import Attempt
from shiritori_device.language.question import Question
from shiritori_device.language.speech import caption
from shiritori_device.language.utterance import Expectation, Outcome, Utterance, outcome_of
from shiritori_device.speaking.synthesiser import synthesise
from shiritori_device.voice import Listening

GATHERING = Expectation(question=Question(builtin_themes()["animals"], many=True))
FOUND_AT = 0.6  # the correlation of a sound with a piece of speech that is in it


@cache
def said(text):
    """In a voice a little higher than the device's, and about as loud as its full echo."""
    return synthesise(text, 0.95, 2) * np.float32(0.5)


def word(reading, outcome=Outcome.WORD):
    confidence = 0.99 if outcome is Outcome.WORD else 0.6
    return Utterance(outcome, (reading,), text=reading, confidence=confidence)


def unsure(reading):
    return word(reading, Outcome.CONFIRM)


def meaning(intent, text="…"):
    return Utterance(outcome_of(intent), intent=intent, text=text, said=text)


def talk(text):
    return Utterance(Outcome.NONE, text=text, said=text)


class Script:
    """Finds the pieces that were `said` in a sound, and looks them up, with spaces between.

    A line that has no utterance of its own is a sure word. Anything else isn't made out.
    """

    def __init__(self, *words, lines=None):
        self.lines = {**{text: word(text) for text in words}, **(lines or {})}
        self.heard = []  # each as (the line, its seconds)
        self.before_hearing = lambda: None

    def __call__(self, settings):
        return self

    def hear(self, samples, expectation, earlier=None):
        self.before_hearing()
        pieces = {piece for line in self.lines for piece in line.split()}
        places = {piece: _place(said(piece), samples) for piece in pieces}
        line = " ".join(sorted((p for p in pieces if places[p] is not None), key=places.get))
        self.heard.append((line, len(samples) / RATE))
        return Attempt(self.lines.get(line, Utterance(Outcome.AGAIN, confidence=0)))


def _place(piece, samples):
    samples = np.pad(samples, len(piece) // 4)
    if len(samples) < len(piece):
        return None
    size = 1 << len(samples).bit_length()
    spectrum = np.fft.rfft(samples, size) * np.fft.rfft(piece, size).conj()
    products = np.fft.irfft(spectrum)[: len(samples) - len(piece) + 1]
    place = int(products.argmax())
    scale = np.linalg.norm(piece) * np.linalg.norm(samples[place:][: len(piece)]) + 1e-9
    return place if products[place] / scale > FOUND_AT else None


class Ear:
    def __init__(self):
        self.open = 0
        self.utterances = asyncio.Queue()
        self.shown = []
        self.show = self.shown.append

    def speech_began(self):
        self.open += 1
        return Listening(0, Expectation(starts=("さ",)), time.monotonic())

    def heard(self, listening, utterance):
        self.open -= 1
        self.utterances.put_nowait(utterance)


class Hisser:
    """Hisses each sentence, for about as long as it would take to say."""

    def __init__(self, letters_a_second=8):
        self._pace = letters_a_second

    def read(self, speech, style):
        for sentence in speech:
            # A pure tone would pass for an echo of itself in any voice of its pitch.
            noise = np.random.default_rng(0).normal(
                size=len(caption((sentence,))) * RATE // self._pace
            )
            yield (0.1 * style.volume * noise).astype(np.float32)
