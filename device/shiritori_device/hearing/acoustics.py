"""What the sound says for itself, before any model hears it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shiritori_device.audio import BLOCK, RATE, Samples

FRAME = 4 * BLOCK
PITCH_PERIODS = np.arange(RATE // 500, RATE // 70)


def voicing(samples: Samples) -> float:
    """The share of the energy that repeats at a pitch: near 1 for a vowel, and less for a gust."""
    frames = sliding_window_view(np.pad(samples, (0, FRAME)), FRAME)[::BLOCK]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames, 1024)) ** 2)
    repeating = likeness[:, PITCH_PERIODS] / (1 - PITCH_PERIODS / FRAME)
    return float(repeating.max(axis=1).sum() / max(likeness[:, 0].sum(), 1e-12))
