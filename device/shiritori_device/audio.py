"""Sound as the device passes it around: 16 kHz mono, in floats from -1 to 1."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000

Samples = NDArray[np.float32]


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), dtype=np.float32)


def to_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).round().astype("<i2").tobytes()


def from_pcm(pcm: bytes | bytearray | memoryview) -> Samples:
    return np.frombuffer(pcm, dtype="<i2") / np.float32(32767)
