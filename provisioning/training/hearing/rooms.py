"""Made-up day rooms, so that every real one is new to the phoneme readers."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from shiritori_device.audio import RATE, Samples

Sound = NDArray[np.floating]


class Rooms:
    """What was said earlier comes back as other people's talk."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._earlier: deque[Sound] = deque(maxlen=60)

    def around(self, speech: Samples) -> Samples:
        """The speech as a microphone would get it, cut as loosely as a listener cuts it."""
        between = self._random.uniform
        voice = self._roughened(speech)
        has_talk = len(self._earlier) > 8 and self._chance(0.5)
        is_far = self._chance(0.8 if has_talk else 0.55)
        before, after = (between(0.08, 0.55 if has_talk or is_far else 0.35, 2) * RATE).astype(int)
        sound: Sound = np.pad(voice, (before, after))
        if is_far:
            sound = self._echoing(sound, direct=between(-3, 14))
        sound = self._coloured(sound, 4)
        sound /= sound[before:][: len(voice)].std()
        if has_talk:
            sound += self._talk(len(sound)) * _below(between(7, 19))
        is_noisy = self._chance(0.15 if has_talk else 0.6 if is_far else 0.15)
        sound += self.noise(len(sound)) * _below(between(8, 22) if is_noisy else between(24, 70))
        if self._chance(0.2):  # a noise gate opens and closes
            sound[: int(between(0, before))] = 0
            sound[len(sound) - int(between(0, after)) :] = 0
        if self._chance(0.12):
            sound = self._muffled(sound)
        self._earlier.append(voice)
        return sound.astype(np.float32)

    def noise(self, length: int) -> Sound:
        kinds = (self._hum, self._babble if self._earlier else self._hum, self._clatter)
        mix = self._random.dirichlet([0.5] * len(kinds)) + 0.02
        noise = np.sum([s * _level(kind(length)) for s, kind in zip(mix, kinds, strict=True)], 0)
        return _level(noise)

    def _roughened(self, wave: Sound) -> Sound:
        if self._chance(0.15):  # hoarse
            wave = wave * (1 + self._random.uniform(0, 0.4) * self._random.normal(size=len(wave)))
        # A real voice swells and fades.
        return _level(wave * self._wandering(len(wave), 3 + len(wave) // 4000, 2))

    def _talk(self, length: int) -> Sound:
        """One voice after another from across the room, with now and then a pause."""
        pieces: list[Sound] = []
        while sum(map(len, pieces)) < length + RATE:
            pause = np.zeros(int(self._chance(0.2) * self._random.uniform(0, 0.5) * RATE))
            pieces += [self._one_earlier()[600:-600], pause]
        talk = self._echoing(np.concatenate(pieces)[: length + RATE], self._random.uniform(-6, 10))
        return _level(self._coloured(talk, 4))[-length:]

    def _echoing(self, sound: Sound, direct: float) -> Sound:
        """`direct` is how many decibels the direct sound stands above its echoes."""
        seconds = self._random.uniform(0.2, 1.0)
        time = np.arange(int(seconds * RATE)) / RATE
        response = self._coloured(self._random.normal(size=len(time)), 4)
        response[self._random.integers(40, 600, 8)] *= 6  # the nearest walls
        response *= 10 ** (-3 * time / seconds)
        response[: self._random.integers(30, 160)] = 0
        response *= _below(direct) / np.linalg.norm(response)
        response[0] = 1
        count = _padded(len(sound) + len(response))
        return np.fft.irfft(np.fft.rfft(sound, count) * np.fft.rfft(response, count))[: len(sound)]

    def _hum(self, length: int) -> Sound:
        dull = self._random.uniform(0, 0.98) ** np.arange(60)
        return self._coloured(np.convolve(self._random.normal(size=length), dull, "same"), 8)

    def _babble(self, length: int) -> Sound:
        voices = (self._one_earlier()[::-1] for _ in range(self._random.integers(5, 16)))
        rolled = [np.roll(np.resize(v, length), self._random.integers(length)) for v in voices]
        return self._coloured(np.sum(rolled, axis=0), 5)

    def _clatter(self, length: int) -> Sound:
        between = self._random.uniform
        sound = np.zeros(length)
        for start in self._random.integers(length - 100, size=self._random.integers(2, 10)):
            time = np.arange(min(length - start, RATE // 6)) / RATE
            ring = np.sin(2 * np.pi * np.outer(between(500, 7000, 3), time)).sum(axis=0)
            knock = ring * between(0, 1) + self._random.normal(size=len(time))
            sound[start:][: len(time)] += knock * between(0.1, 1) * np.exp(-time * between(20, 150))
        return sound

    def _muffled(self, sound: Sound) -> Sound:
        """A poor microphone, or hard compression, loses the highest sounds."""
        count = _padded(len(sound))
        above = np.fft.rfftfreq(count, 1 / RATE) / self._random.uniform(3000, 7000)
        return np.fft.irfft(np.fft.rfft(sound, count) / (1 + above**24))[: len(sound)]

    def _coloured(self, sound: Sound, decibels: float) -> Sound:
        spectrum = np.fft.rfft(sound, _padded(len(sound)))
        gains = self._wandering(len(spectrum), 10, decibels, skew=0.5)
        return np.fft.irfft(spectrum * gains)[: len(sound)]

    def _wandering(self, length: int, turns: int, decibels: float, skew: float = 1) -> Sound:
        gains = 10 ** (self._random.normal(0, decibels, turns) / 20)
        places = np.linspace(0, 1, length) ** skew
        return np.asarray(np.interp(places, np.linspace(0, 1, turns), gains))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _one_earlier(self) -> Sound:
        return self._earlier[self._random.integers(len(self._earlier))]


def _below(decibels: float) -> float:
    return float(10 ** (-decibels / 20))


def _level(sound: Sound) -> Sound:
    return np.asarray(sound / (sound.std() + 1e-9))


def _padded(length: int) -> int:
    """A length that is quick to transform."""
    power = 1 << length.bit_length()
    return power * 3 // 4 if power * 3 // 4 >= length else power
