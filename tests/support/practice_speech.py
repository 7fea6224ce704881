"""Made-up speech in made-up rooms, for the phoneme readers to learn from.

Nothing here is recorded, so every real voice and room is new to them.
"""

from collections import deque

import numpy as np
import pyopenjtalk
from pyopenjtalk.htsengine import HTSEngine

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import plain_words
from shiritori_device.audio import RATE
from shiritori_device.speaking.pronunciation import DEVOICED
from shiritori_device.speaking.synthesiser import analyse
from support.kokoro_voice import KOKORO_RATE, Kokoro

OPENINGS = ("えーと、", "あの、", "もう", "ちょっと", "じゃあ、", "うーん、", "お")
ENDINGS = ("です", "かな", "したい", "して", "がない", "します", "だよ", "にいく", "をください")
MOST_MORAE = 16
# The ranges of a voice's size (larger is deeper) and of its pitch in semitones.
WOMAN = ((0.9, 1.22), (-6, 2))
MAN = ((0.82, 1.1), (-3, 5))
KOKORO_VOICES = ("jf_alpha", "jf_gongitsune", "jf_tebukuro", "jm_kumo")
UNPRACTISED_VOICE = "jf_nezumi"
KOKORO_SPEEDS = (0.98, 1.2)  # any slower, and it adds sounds of its own
KOKORO_ROOMS = 3  # it is slow, so each utterance is used again


def pronounced(words):
    said = "".join(word["pron"] for word in words if word["mora_size"])
    return kana.to_hiragana(said.replace(DEVOICED, ""))


def in_a_new_voice(kokoro, text):
    wave = kokoro.say(pronounced(analyse(text)), {UNPRACTISED_VOICE: 1}, speed=1)
    return np.fft.irfft(np.fft.rfft(wave), len(wave) * RATE // KOKORO_RATE).astype(np.float32)


class Practice:
    def __init__(self, seed):
        self._random = np.random.default_rng(seed)
        common = [entry.written for entry in load_lexicon() if entry.common]
        self._words = common + [word.written for word in plain_words()] * 2
        self._earlier = deque(maxlen=40)

    def example(self):
        """Samples, and the reading of what is said in them, which may be nothing."""
        wave, rate, reading = self._utterance()
        speech = self._roughened(wave, rate)
        self._earlier.append(speech)
        if self._chance(0.02):
            return self._noise(len(speech) + RATE).astype(np.float32), ""
        return self._in_a_room(speech).astype(np.float32), reading

    def _utterance(self):
        """A wave, the rate to play it at, and its reading."""
        raise NotImplementedError

    def _text(self):
        while True:
            text = "".join(self._one_of(self._words) for _ in range(self._one_of((1, 1, 2, 3, 4))))
            text = self._one_of(OPENINGS) * self._chance(0.1) + text
            words = analyse(text + self._one_of(ENDINGS) * self._chance(0.15))
            if self._chance(0.5):  # careful speakers whisper no vowels
                for word in words:
                    word["pron"] = word["pron"].replace(DEVOICED, "")
            reading = pronounced(words)
            if kana.is_reading(reading) and len(kana.morae(reading)) <= MOST_MORAE:
                return words, reading

    def _roughened(self, wave, rate):
        between = self._random.uniform
        count = _padded(len(wave))
        stretched = round(count * RATE / rate / 64) * 64
        wave = np.fft.irfft(np.fft.rfft(wave, count), stretched)
        audible = np.flatnonzero(np.abs(wave) > 0.02 * np.abs(wave).max())
        wave = wave[max(audible[0] - 400, 0) : audible[-1] + 400]
        if self._chance(0.3):  # hoarse
            wave = wave * (1 + between(0, 0.4) * self._random.normal(size=len(wave)))
        # A real voice swells and fades.
        wave = wave * self._wandering(len(wave), 3 + len(wave) // 3000, 3)
        return wave / wave.std()

    def _in_a_room(self, speech):
        between = self._random.uniform
        is_far = self._chance(0.55)
        margins = between(0.15, 0.8 if is_far else 0.4, 2) * RATE
        sound = np.pad(speech, margins.astype(int))
        if is_far or self._chance(0.15):
            sound = self._echoing(sound)
        sound = self._coloured(sound, 4)
        sound /= sound[int(margins[0]) :][: len(speech)].std()
        below = between(7, 24) if is_far else between(20, 75)
        sound += self._noise(len(sound)) * 10 ** (-below / 20)
        if self._chance(0.3):  # a noise gate opens and closes
            sound[: int(between(0, margins[0]))] = 0
            sound[len(sound) - int(between(0, margins[1])) :] = 0
        return sound

    def _echoing(self, sound):
        between = self._random.uniform
        seconds = between(0.2, 1.0)
        time = np.arange(int(seconds * RATE)) / RATE
        response = self._coloured(self._random.normal(size=len(time)), 4)
        response[self._random.integers(40, 600, 8)] *= 6  # the nearest walls
        response *= 10 ** (-3 * time / seconds)
        response[: self._random.integers(30, 160)] = 0
        response *= 10 ** (-between(-3, 10) / 20) / np.linalg.norm(response)
        response[0] = 1
        count = _padded(len(sound) + len(response))
        return np.fft.irfft(np.fft.rfft(sound, count) * np.fft.rfft(response, count))[: len(sound)]

    def _noise(self, length):
        kinds = (self._hum, self._chatter, self._clatter)
        mix = self._random.dirichlet([0.5] * len(kinds)) + 0.02
        noises = (kind(length) for kind in kinds)
        noise = sum(share * noise / noise.std() for share, noise in zip(mix, noises, strict=True))
        return noise / noise.std()

    def _hum(self, length):
        dull = self._random.uniform(0, 0.98) ** np.arange(60)
        return self._coloured(np.convolve(self._random.normal(size=length), dull, "same"), 8)

    def _chatter(self, length):
        voices = (self._one_of(self._earlier)[::-1] for _ in range(self._random.integers(5, 16)))
        rolled = (np.roll(np.resize(v, length), self._random.integers(length)) for v in voices)
        return self._coloured(self._echoing(sum(rolled)), 5)

    def _clatter(self, length):
        between = self._random.uniform
        sound = np.zeros(length)
        for start in self._random.integers(length - 100, size=self._random.integers(2, 10)):
            time = np.arange(min(length - start, RATE // 4)) / RATE
            ring = np.sin(2 * np.pi * np.outer(between(500, 7000, 4), time)).sum(axis=0)
            knock = ring * between(0, 1) + self._random.normal(size=len(time))
            sound[start:][: len(time)] += knock * between(0.1, 1) * np.exp(-time * between(15, 150))
        return self._coloured(sound, 6)

    def _coloured(self, sound, decibels):
        spectrum = np.fft.rfft(sound, _padded(len(sound)))
        gains = self._wandering(len(spectrum), 10, decibels, skew=0.5)
        return np.fft.irfft(spectrum * gains)[: len(sound)]

    def _wandering(self, length, turns, decibels, skew=1):
        levels = self._random.normal(0, decibels, turns)
        places = np.linspace(0, 1, length) ** skew
        return 10 ** (np.interp(places, np.linspace(0, 1, turns), levels) / 20)

    def _chance(self, probability):
        return self._random.random() < probability

    def _one_of(self, things):
        return things[self._random.integers(len(things))]


class OpenJTalkPractice(Practice):
    def __init__(self, mans_voice, seed):
        super().__init__(seed)
        self._voices = [
            (HTSEngine(pyopenjtalk.DEFAULT_HTS_VOICE), *WOMAN),
            (HTSEngine(bytes(mans_voice)), *MAN),
        ]

    def _utterance(self):
        between = self._random.uniform
        words, reading = self._text()
        engine, sizes, pitches = self._one_of(self._voices)
        size = between(*sizes)
        engine.set_speed(between(0.5, 1.15) * size)
        engine.add_half_tone(between(*pitches))
        wave = engine.synthesize(pyopenjtalk.make_label(words))
        return wave, engine.get_sampling_frequency() / size, reading


class KokoroPractice(Practice):
    def __init__(self, voices, seed):
        super().__init__(seed)
        self._kokoro = Kokoro(voices)
        self._ready = []

    def _utterance(self):
        between = self._random.uniform
        if not self._ready:
            _, reading = self._text()
            shares = self._random.dirichlet([0.3] * len(KOKORO_VOICES))
            blend = dict(zip(KOKORO_VOICES, shares, strict=True))
            wave = self._kokoro.say(reading, blend, between(*KOKORO_SPEEDS))
            self._ready = [(wave, reading)] * KOKORO_ROOMS
        wave, reading = self._ready.pop()
        return wave, KOKORO_RATE / between(0.92, 1.25), reading


def _padded(length):
    return 1 << length.bit_length()
