"""Sound as the device passes it around: 16 kHz mono, in floats from -1 to 1."""

import math

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
BLOCK = RATE // 100  # the 10 ms that the echo canceller works on
WINDOW = 512  # the samples that Silero judges at a time
SILENT_DB = -100.0

Samples = NDArray[np.float32]

QUIET: Samples = np.zeros(BLOCK, dtype=np.float32)


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), dtype=np.float32)


def to_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).round().astype("<i2").tobytes()


def from_pcm(pcm: bytes | bytearray | memoryview) -> Samples:
    return np.asarray(np.frombuffer(pcm, dtype="<i2") / np.float32(32767), np.float32)


def levels(samples: Samples) -> Samples:
    """The RMS of each whole block."""
    whole = samples[: len(samples) // BLOCK * BLOCK].reshape(-1, BLOCK)
    return np.asarray(np.sqrt(np.mean(whole**2, axis=1)))


def decibels(level: float) -> float:
    """Below full scale."""
    return 20 * math.log10(level) if level else SILENT_DB


def blocks(samples: Samples) -> list[Samples]:
    """The last one is filled up with silence."""
    return list(np.pad(samples, (0, -len(samples) % BLOCK)).reshape(-1, BLOCK))


def speech_level(samples: Samples) -> float:
    """The RMS of the blocks within 20 dB of the loudest, which leaves out the pauses."""
    level = levels(np.concatenate([samples, QUIET]))
    return float(np.sqrt(np.mean(level[level >= level.max() / 10] ** 2)))
