"""Keeps the device from hearing itself."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shiritori_device.audio import BLOCK, RATE, Samples, levels, silence
from shiritori_device.sound.canceller import Canceller, Suppress

REMEMBERED_BLOCKS = 25 * RATE // BLOCK  # the longest segment, and its echo's delay
LATEST_ECHO = RATE  # samples; a wireless speaker or a tablet can be this late
JITTER = RATE // 5  # the microphone and the speaker each deliver in bursts
# What is left after the canceller took away more than 14 dB is residue, and no voice.
RESIDUE = 0.2
# A half-cancelled echo no longer sounds like what was played, so the raw sound is compared.
MANGLED = 0.7
# Above this likeness to what was played, a sound is an echo that the canceller missed.
SAME_SOUND = 0.45
SPECTRUM = 512
SPEECH_BINS = slice(6, 110)  # about 200 to 3400 Hz, which the smallest speaker passes


class EchoGuard:
    """Cancels the echo, and checks what gets past. Positions count samples heard."""

    def __init__(self, suppress: Suppress) -> None:
        self._canceller = Canceller(suppress)
        self._played: deque[Samples] = deque(maxlen=REMEMBERED_BLOCKS)
        self._heard: deque[Samples] = deque(maxlen=REMEMBERED_BLOCKS)
        self.position = 0

    @property
    def is_cancelling(self) -> bool:
        return self._canceller.at_work

    def played(self, block: Samples) -> None:
        self._played.append(block)
        self._canceller.played(block)

    def cleaned(self, block: Samples) -> Samples:
        self._heard.append(block)
        self.position += BLOCK
        return self._canceller.cleaned(block)

    def was_playing(self, start: int, end: int) -> bool:
        return bool(self._recall(self._played, start, end).any())

    def is_echo(self, cleaned: Samples, end: int) -> bool:
        start = end - len(cleaned)
        played = self._recall(self._played, start - LATEST_ECHO, end + JITTER)
        if not played.any():
            return False
        raw = self._recall(self._heard, start, end)
        left = _share_left(cleaned, raw)
        return left < RESIDUE or likeness(raw if left < MANGLED else cleaned, played) > SAME_SOUND

    def _recall(self, history: deque[Samples], start: int, end: int) -> Samples:
        known = np.concatenate([silence(0), *history])
        first = self.position - len(known)
        padded = np.pad(known, (max(first - start, 0), max(end - self.position, 0)))
        return padded[max(start - first, 0) :][: end - start]


def _share_left(cleaned: Samples, raw: Samples) -> float:
    """How much of the microphone's level survived, where the sound is loudest."""
    after, before = levels(cleaned), levels(raw)
    loud = after >= after.max() / 3
    return float(np.quantile(after[loud] / (before[loud] + 1e-9), 0.75))


def likeness(sound: Samples, played: Samples) -> float:
    """The correlation of their spectrograms, at the delay where it is highest."""
    part, whole = _spectrogram(sound), _spectrogram(played)
    best = 0.0
    for delay in range(len(whole) - len(part) + 1):
        other = whole[delay : delay + len(part)]
        scale = np.linalg.norm(part) * np.linalg.norm(other) + 1e-9
        best = max(best, float(np.vdot(part, other) / scale))
    return best


def _spectrogram(samples: Samples) -> Samples:
    """Keeps the fine structure that tells two voices apart, and drops loudness and timbre."""
    frames = sliding_window_view(samples, SPECTRUM)[::BLOCK] * np.hanning(SPECTRUM)
    spectra = np.sqrt(np.abs(np.fft.rfft(frames)))[:, SPEECH_BINS]
    return np.asarray(spectra[:, 2:] - spectra[:, :-2], dtype=np.float32)
