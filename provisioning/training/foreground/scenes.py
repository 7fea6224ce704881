"""Made-up day rooms: talk or music across the room, and now and then a voice at the table."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from shiritori_device.audio import RATE, WINDOW, Samples, levels, silence, speech_level
from shiritori_device.sound.foreground import HOP, LATE, Profile, measured

LENGTH = 2**19 + 2**18  # samples, a size that the FFT likes: about 49 s
LEARNT_AFTER = 96  # windows of background before the first that is judged
PROFILE_EVERY = 32
FREQUENCIES = np.fft.rfftfreq(LENGTH, 1 / RATE).astype(np.float32)


@dataclass(frozen=True)
class Sources:
    words: list[Samples]
    short_prompts: list[Samples]
    sentences: list[Samples]
    music: list[Samples]


def scene(sources: Sources, random: Generator) -> tuple[Samples, Samples]:
    """The network's input for each window, and whether a voice at the table was in it."""
    decay = random.uniform(0.2, 1.0)
    # A few televisions stand close by, and a few residents sit well back.
    far = random.uniform(-14, 1) if random.random() < 0.8 else random.uniform(1, 25)
    near = 40 if random.random() < 0.3 else random.uniform(min(max(far + 3, -1), 10), 18)
    behind = _in_room(_background(sources, random), decay, far, random)
    behind /= behind.std()
    hum = _coloured(random.standard_normal(LENGTH, np.float32), random.uniform(-6, 0))
    behind += hum / hum.std() * _gain(random.uniform(-45, -8))
    behind += _clatter(random)
    voice, speaking = _foreground(sources, random)
    heard = _in_room(voice, decay, near, random)
    heard *= voice.std() / heard.std()

    alone, mixed = (measured(np.pad(s / 50, (HOP, 0))) for s in (behind, behind + heard))
    memory = random.integers(LEARNT_AFTER, 900)
    inputs = [
        Profile(alone[max(at - memory, 0) : at]).compared(mixed[at : at + PROFILE_EVERY])
        for at in range(LEARNT_AFTER, len(mixed), PROFILE_EVERY)
    ]
    return np.concatenate(inputs), speaking[LEARNT_AFTER - LATE : -LATE]


def _background(sources: Sources, random: Generator) -> Samples:
    talkers = random.choice([0, 1, 2, 5], p=[0.04, 0.8, 0.08, 0.08])
    sound = np.zeros(LENGTH, np.float32)
    for _ in range(talkers):
        sound += _talk(sources, random)
    if not talkers or random.random() < 0.15:
        tune = _pick(sources.music, random)
        tune = np.resize(_at_pace(tune[random.integers(len(tune) // 2) :][:LENGTH], random), LENGTH)
        sound += tune / tune.std() * _gain(random.uniform(-18, 0))
    return sound


def _talk(sources: Sources, random: Generator) -> Samples:
    """Its speakers change, and so does their loudness."""
    unevenness, longest_gap = random.uniform(1, 5), random.choice([0.3, 0.8, 2.5])
    parts: list[Samples] = []
    while sum(map(len, parts)) < LENGTH:
        if random.random() < 0.65:
            said = _pick(sources.sentences, random)[: 8 * RATE]
        else:
            said = np.concatenate(
                [_pick(sources.words, random) for _ in range(random.integers(1, 8))]
            )
        said = _tilted(_at_pace(said, random), random)
        # Most sentences start strongly and fade.
        fading = _gain(np.linspace(1, -1, len(said), dtype=np.float32) * random.uniform(-1, 6))
        parts.append(said * fading * _gain(random.normal(0, unevenness)) / speech_level(said))
        parts.append(silence(random.uniform(0, longest_gap)))
    return np.concatenate(parts, dtype=np.float32)[:LENGTH]


def _foreground(sources: Sources, random: Generator) -> tuple[Samples, Samples]:
    sound, speaking = np.zeros(LENGTH, np.float32), np.zeros(LENGTH // WINDOW, np.float32)
    at = LEARNT_AFTER
    while True:
        at += round(random.exponential(2.5) * RATE / WINDOW) + 8
        kinds = (sources.words, sources.short_prompts, sources.sentences)
        said = _pick(kinds[random.choice(3, p=[0.5, 0.33, 0.17])], random)[: 6 * RATE]
        said = _tilted(_at_pace(said, random), random)
        said = np.pad(said, (0, -len(said) % WINDOW))
        count = len(said) // WINDOW
        if at + count > len(speaking):
            return sound, speaking
        above = random.triangular(-1, 9, 26)
        sound[at * WINDOW :][: len(said)] = said / speech_level(said) * _gain(above)
        level = said.reshape(-1, WINDOW).std(axis=1)
        audible = np.flatnonzero(level > level.max() / 16)
        # The closure of a consonant is no pause.
        speaking[at + audible] = 1
        for this, following in pairwise(audible):
            speaking[at + this : at + following] += following - this <= 6
        np.minimum(speaking, 1, out=speaking)
        at += count


def _clatter(random: Generator) -> Samples:
    """Cups and knocks at the table are near, but no voice."""
    sound = np.zeros(LENGTH, np.float32)
    time = np.arange(RATE // 2) / RATE
    for _ in range(random.choice([0, 0, 4, 20])):
        rings = np.sin(2 * np.pi * random.uniform(300, 6000, (4, 1)) * time).sum(axis=0)
        knock = _coloured(random.standard_normal(len(time), np.float32), random.uniform(-6, 3))
        hit = rings * random.random() ** 2 + knock / knock.std() * random.random()
        hit *= np.exp(-time / random.uniform(0.005, 0.12)) * _gain(random.uniform(0, 22))
        sound[random.integers(LENGTH - len(hit)) :][: len(hit)] += hit
    return sound


def _in_room(sound: Samples, decay: float, direct: float, random: Generator) -> Samples:
    """`direct` is the direct sound's level over the reverberation's, in decibels."""
    time = np.arange(round(decay * RATE)) / RATE
    noise = random.standard_normal((2, len(time)), np.float32)
    dull = _coloured(noise[0], -4)
    tail = dull / dull.std() * _gain(-60 * time / decay) * random.random()
    tail += noise[1] * _gain(-60 * time / decay * random.uniform(1, 1.8))
    # The first reflections come one by one.
    tail *= (random.random(len(time)) < (time / random.uniform(0.005, 0.04)) ** 2) & (time > 0.002)
    response = tail / np.linalg.norm(tail) * _gain(-direct)
    response[0] = 1
    # Every loudspeaker, microphone and seat has a colour of its own.
    colour = np.interp(FREQUENCIES, np.geomspace(60, 8000, 9), random.normal(0, 3.5, 9))
    low, high = random.uniform(30, 250), random.uniform(3000, 12000)
    passed = 1 / (1 + (low / (FREQUENCIES + 1)) ** 2) / (1 + (FREQUENCIES / high) ** 6)
    spectrum = np.fft.rfft(sound) * np.fft.rfft(response.astype(np.float32), LENGTH)
    return np.asarray(np.fft.irfft(spectrum * (_gain(colour) * passed).astype(np.float32)))


def _coloured(noise: Samples, decibels_an_octave: float) -> Samples:
    octaves = np.log2(np.maximum(np.fft.rfftfreq(len(noise), 1 / RATE), 100) / 1000)
    slope = _gain(octaves * decibels_an_octave).astype(np.float32)
    return np.asarray(np.fft.irfft(np.fft.rfft(noise) * slope, len(noise)))


def _at_pace(sound: Samples, random: Generator) -> Samples:
    """Slower is also lower, so that a few speakers stand for many."""
    times = np.arange(0, len(sound) - 1, random.uniform(0.68, 1.22))
    return np.asarray(np.interp(times, np.arange(len(sound)), sound), np.float32)


def _tilted(sound: Samples, random: Generator) -> Samples:
    return np.convolve(sound, np.array([1, *random.normal(0, 0.4, 2)], np.float32), "same")


def trimmed(sound: Samples) -> Samples:
    level = levels(sound)
    audible = np.flatnonzero(level > level.max() / 50) * (RATE // 100)
    return sound[audible[0] : audible[-1] + RATE // 100]


def _pick(sounds: list[Samples], random: Generator) -> Samples:
    return sounds[random.integers(len(sounds))]


def _gain(decibels: "float | np.ndarray") -> np.ndarray:
    return np.asarray(np.exp(decibels * (np.log(10) / 20)), np.float32)
