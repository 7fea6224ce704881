"""Tells a voice at the table from the talk behind it.

Loudness won't do: a television's loudest syllables are as loud as a tired resident. A small
network also weighs how crisp a voice is, since a room smears whatever has crossed it, and how
it differs from the background. provisioning/training/foreground/ makes its weights.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file

from shiritori_device.audio import RATE, WINDOW, Samples

WEIGHTS = Path(__file__).with_name("foreground.safetensors")
LATE = 3  # its verdict is on the window so many before the one that it has just heard

HOP = WINDOW // 2
BANDS = 24
_TAPER = np.hanning(WINDOW).astype(np.float32)
_FLOOR = 1e-10


def _bands(count: int) -> Samples:
    """Averages a spectrum over bands of equal width in mels, from 90 to 6500 Hz."""
    mels = np.log1p(np.fft.rfftfreq(WINDOW, 1 / RATE) / 700)
    centres, step = np.linspace(np.log1p(90 / 700), np.log1p(6500 / 700), count, retstep=True)
    weights = np.maximum(1 - np.abs(mels[:, None] - centres) / step, 0)
    return np.asarray(weights / weights.sum(axis=0), np.float32)


_NARROW, _WIDE = _bands(BANDS), _bands(6)


def measured(samples: Samples) -> Samples:
    """For each half of each window: the bands' levels, the whole level, and signs of crispness.

    Levels are in bels. The first `HOP` samples only lead in.
    """
    frames = sliding_window_view(samples, WINDOW)[::HOP] * _TAPER
    power = np.abs(np.fft.rfft(frames)) ** 2 / (_TAPER @ _TAPER) + _FLOOR
    level = np.log10(power[:, 3:].mean(axis=1, keepdims=True))
    # Reverberation fills the valleys between harmonics, and blunts each pulse of the voice.
    valleys = np.log10(power @ _WIDE) - np.log10(power) @ _WIDE
    slopes = np.diff(frames) ** 2 + _FLOOR
    pulses = np.log10((slopes**2).mean(axis=1) / slopes.mean(axis=1) ** 2)
    halves = np.hstack([np.log10(power @ _NARROW), level, valleys, pulses[:, None]])
    return np.asarray(halves.reshape(-1, 2, halves.shape[1]), np.float32)


class Profile:
    """What the background is like, from the measures of its windows."""

    def __init__(self, measures: Samples) -> None:
        halves = measures.reshape(-1, measures.shape[-1])
        levels = np.log10(np.mean(10 ** halves[:, : BANDS + 1], axis=0))
        self.decibels = 10 * float(levels[BANDS])
        spread = np.quantile(halves[:, BANDS], [0.1, 0.5, 0.9, 0.98]) - levels[BANDS]
        louder = halves[halves[:, BANDS] >= spread[1] + levels[BANDS] - 1e-3]
        crispness = louder[:, BANDS + 1 :].mean(axis=0)
        self._usual = np.concatenate([levels, crispness])
        self._summary = np.concatenate([np.maximum(spread, -3), crispness])

    def compared(self, measures: Samples) -> Samples:
        """The network's input for each window, which the microphone's gain doesn't change."""
        differences = np.clip(measures - self._usual, -3, 3).reshape(len(measures), -1)
        summary = np.broadcast_to(self._summary, (len(measures), len(self._summary)))
        return np.asarray(np.hstack([differences, summary]), np.float32)


@cache
def load_weights() -> Mapping[str, Samples]:
    return load_file(WEIGHTS)


class Nearness:
    """A dense layer, an LSTM and a verdict, for one window after another."""

    def __init__(self) -> None:
        self._weights = load_weights()
        self._output = self._cell = np.zeros_like(self._weights["verdict.weight"][0])

    def __call__(self, compared: Samples) -> float:
        """The probability that someone at the table is speaking."""
        w = self._weights
        seen = np.maximum(w["dense.weight"] @ compared + w["dense.bias"], 0)
        gates = w["memory.weight_ih_l0"] @ seen + w["memory.weight_hh_l0"] @ self._output
        gates = (gates + w["memory.bias_ih_l0"] + w["memory.bias_hh_l0"]).reshape(4, -1)
        admit, keep, _, show = _sigmoid(gates)
        self._cell = keep * self._cell + admit * np.tanh(gates[2])
        self._output = show * np.tanh(self._cell)
        return float(_sigmoid(w["verdict.weight"] @ self._output + w["verdict.bias"])[0])


def _sigmoid(values: Samples) -> Samples:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))
