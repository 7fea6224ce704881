"""Made-up day rooms, so that every real one is new to the encoder."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shiritori_device.audio import RATE, Samples, speech_level

Sound = NDArray[np.floating]
LONGEST_GATE = 0.35 * RATE


class Rooms:
    def __init__(
        self, random: np.random.Generator, talkers: Sequence[Samples], music: Sequence[Samples]
    ) -> None:
        """The television is made of `talkers` and `music`."""
        self._random, self._talkers, self._music = random, talkers, music

    def around(self, speech: Sound) -> Samples:
        """The speech as a microphone would get it, cut as loosely as a listener cuts it."""
        between = self._random.uniform
        voice = self._roughened(speech)
        has_talk = self._chance(0.48)
        is_far = self._chance(0.8 if has_talk else 0.55)
        loosest = 1.7 if has_talk and self._chance(0.35) else 0.4 if has_talk or is_far else 0.25
        before, after = (between(0.02, loosest, 2) * RATE).astype(int)
        sound: Sound = np.pad(voice, (before, after))
        if is_far:
            sound = self._echoing(sound, direct=between(-5, 12))
        sound = self._coloured(sound, 4)
        sound /= speech_level(sound.astype(np.float32))
        if has_talk:
            sound += self._television(len(sound)) * _below(self._random.triangular(4, 10, 24))
        is_noisy = self._chance(0.15 if has_talk else 0.65 if is_far else 0.15)
        sound += self._noise(len(sound)) * _below(between(8, 24) if is_noisy else between(24, 80))
        if self._chance(0.3):  # a noise gate opens and closes, or a recording begins and ends
            sound[: int(between(0, min(before, LONGEST_GATE)))] = 0
            sound[len(sound) - int(between(0, min(after, LONGEST_GATE))) :] = 0
        if self._chance(0.15):
            sound = self._muffled(sound)
        return sound.astype(np.float32)

    def nobody(self) -> Samples:
        """A television alone, noise, or a cough or a laugh at the table."""
        length = round(self._random.uniform(0.7, 2.4) * RATE)
        if self._chance(0.4):
            return self.around(self._laugh() if self._chance(0.25) else self._cough())
        sound = self._noise(length)
        if self._chance(0.7):
            sound = self._television(length) + sound * _below(self._random.uniform(10, 50))
        return sound.astype(np.float32)

    def _noise(self, length: int) -> Sound:
        kinds = (self._hum, self._babble, self._clatter)
        shares = self._random.dirichlet([0.5] * len(kinds))
        mix = [s * _level(kind(length)) for s, kind in zip(shares, kinds, strict=True) if s > 0.15]
        return _level(np.sum(mix, axis=0) + 0.02 * self._random.normal(size=length))

    def _roughened(self, wave: Sound) -> Sound:
        if self._chance(0.15):  # hoarse
            wave = wave * (1 + self._random.uniform(0, 0.4) * self._random.normal(size=len(wave)))
        # A real voice swells and fades.
        return _level(wave * self._wandering(len(wave), 3 + len(wave) // 4000, 2))

    def _television(self, length: int) -> Sound:
        """One voice after another from across the room, with now and then a pause."""
        between, whole = self._random.uniform, length + RATE // 2
        pieces: list[Sound] = []
        while sum(map(len, pieces)) < whole:
            said = at_pace(self._stretch_of(self._talkers, whole)[600:-600], between(0.8, 1.25))
            pause = np.zeros(int(self._chance(0.25) * between(0, 0.5) * RATE))
            pieces += [_level(said) * _below(self._random.normal(0, 2)), pause]
        talk = np.concatenate(pieces)[:whole]
        if self._chance(0.12):
            talk += _level(self._stretch_of(self._music, whole)) * _below(between(-6, 15))
        talk = self._coloured(self._echoing(talk, between(-10, 8)), 4)
        if self._chance(0.12):  # what a canceller leaves of the table's own voice comes in scraps
            talk *= self._wandering(whole, whole // 1000, 8)
        return _level(talk[-length:])

    def _cough(self) -> Sound:
        """Gusts through a throat's resonances, which may end in a grunt."""
        between, gusts = self._random.uniform, []
        for _ in range(self._random.integers(1, 4)):
            time = np.arange(int(between(0.15, 0.5) * RATE)) / RATE
            vowel = self._vowel(len(time))
            breath = self._breathed(vowel) if self._chance(0.7) else self._hum(len(time))
            gust = _level(breath) + vowel * between(0, 1.2) * (time > between(0, 0.2))
            swell = np.minimum(time / between(0.003, 0.05), 1) * np.exp(-time * between(4, 18))
            gusts += [gust * swell * between(0.4, 1), np.zeros(int(between(0, 0.2) * RATE))]
        return np.concatenate(gusts)

    def _laugh(self) -> Sound:
        between = self._random.uniform
        vowel = self._vowel(int(between(0.12, 0.22) * RATE))
        beat = vowel * np.hanning(len(vowel)) ** 3 + self._breathed(vowel) * between(0.1, 0.5)
        pace, fading = between(1, 1.4), between(0.75, 1)
        beats = range(self._random.integers(3, 8))
        return np.concatenate([at_pace(beat, pace * 0.96**n) * fading**n for n in beats])

    def _vowel(self, length: int) -> Sound:
        said = self._stretch_of(self._talkers, RATE)
        return _level(np.resize(said[max(np.abs(said).argmax() - 600, 0) :][:1600], length))

    def _breathed(self, sound: Sound) -> Sound:
        shape = np.convolve(np.abs(np.fft.rfft(sound)), np.hanning(len(sound) // 30), "same")
        hiss = np.fft.rfft(self._random.normal(size=len(sound)))
        return _level(np.fft.irfft(hiss * shape ** self._random.uniform(0.3, 0.9), len(sound)))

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
        voices = (
            self._stretch_of(self._talkers, length) for _ in range(self._random.integers(5, 16))
        )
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

    def _stretch_of(self, sounds: Sequence[Samples], longest: int) -> Sound:
        sound = sounds[int(self._random.integers(len(sounds)))]
        return sound[self._random.integers(max(len(sound) - longest, 1)) :][:longest]


def at_pace(sound: Sound, pace: float) -> Sound:
    """Slower is also lower, as a larger throat is."""
    return np.asarray(np.interp(np.arange(0, len(sound) - 1, pace), np.arange(len(sound)), sound))


def _below(decibels: float) -> float:
    return float(10 ** (-decibels / 20))


def _level(sound: Sound) -> Sound:
    return np.asarray(sound / (sound.std() + 1e-9))


def _padded(length: int) -> int:
    """A length that is quick to transform."""
    power = 1 << length.bit_length()
    return power * 3 // 4 if power * 3 // 4 >= length else power
