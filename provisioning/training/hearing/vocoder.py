"""Makes many speakers out of a few, some of them old, with the WORLD vocoder."""

from dataclasses import dataclass

import numpy as np
import pyworld
from numpy.typing import NDArray

from shiritori_device.audio import RATE, Samples

FRAME_MS = 8.0
Frames = NDArray[np.floating]


@dataclass(frozen=True)
class Analysis:
    pitch: Frames
    envelope: Frames  # its logarithm
    breath: Frames


def analysed(samples: Samples) -> Analysis:
    wave = samples.astype(np.float64)
    pitch, times = pyworld.dio(wave, RATE, frame_period=FRAME_MS, allowed_range=0.2)
    pitch = pyworld.stonemask(wave, pitch, times, RATE)
    envelope = pyworld.cheaptrick(wave, pitch, times, RATE, fft_size=512)
    breath = pyworld.d4c(wave, pitch, times, RATE, threshold=0.5, fft_size=512)
    return Analysis(pitch, np.log(envelope).astype(np.float16), breath.astype(np.float16))


def usual_pitch(samples: Samples) -> float:
    pitch, _ = pyworld.dio(samples.astype(np.float64), RATE, frame_period=FRAME_MS)
    return _usual(pitch)


def revoiced(speech: Analysis, random: np.random.Generator, frailty: float) -> Samples:
    """`frailty` runs from 0 to 1: slower, shakier, breathier and more slurred."""
    between = random.uniform
    slowness = between(0.75, 1.1) + frailty * between(0.1, 0.7)
    count = max(round(len(speech.pitch) * slowness), 2)
    steps = np.exp(_wandering(random, count, 2 + count // 20, 0.2)).cumsum()
    frames = (steps / steps[-1] * (len(speech.pitch) - 1)).round().astype(int)

    pitch = speech.pitch[frames]
    usual = _usual(pitch)
    wanted = np.exp(between(np.log(100), np.log(270)))
    tremor = np.sin(2 * np.pi * between(4, 7) * np.arange(count) * FRAME_MS / 1000 + between(0, 7))
    shake = frailty * (between(0, 0.07) * tremor + random.normal(0, between(0, 0.03), count))
    tune = _wandering(random, count, 2 + count // 25, 0.08)
    pitch = wanted * (pitch / usual) ** between(0.4, 1.3) * np.exp(tune + shake)

    # A higher voice tends to have a shorter throat, and no two have their resonances in step.
    size = (usual / wanted) ** 0.18 * np.exp(random.normal(0, 0.05))
    last = speech.envelope.shape[1] - 1
    bins = np.arange(last + 1) * size * np.exp(_wandering(random, last + 1, 8, 0.03))
    bins = np.minimum(bins.round().astype(int), last)
    envelope = speech.envelope[frames][:, bins].astype(np.float64)
    envelope = _smoothed(envelope, round(frailty * between(0, 4.5)))
    envelope += (frailty * between(0, 0.5) * tremor)[:, None]
    envelope -= frailty * between(0, 2.5) * np.linspace(0, 1, last + 1)
    breath = speech.breath[frames].astype(np.float64)
    breath += (1 - breath) * frailty * between(0, 0.55)

    parts = map(np.ascontiguousarray, (pitch, np.exp(envelope), breath))
    return np.asarray(pyworld.synthesize(*parts, RATE, FRAME_MS), np.float32)


def _usual(pitch: Frames) -> float:
    return float(np.median(pitch[pitch > 0])) if pitch.any() else 150.0


def _smoothed(frames: Frames, reach: int) -> Frames:
    padded = np.pad(frames, ((reach, reach), (0, 0)), "edge")
    return np.asarray(np.mean([padded[n : n + len(frames)] for n in range(2 * reach + 1)], axis=0))


def _wandering(random: np.random.Generator, length: int, turns: int, spread: float) -> Frames:
    places = np.linspace(0, turns - 1, length)
    return np.asarray(np.interp(places, np.arange(turns), random.normal(0, spread, turns)))
