"""Finds speech in sound, in the same way for the microphone and for a recording."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from livekit.plugins.silero import onnx_model

from shiritori_device.audio import BLOCK, RATE, WINDOW, Samples, levels, silence

# Silero's usual 0.5 misses quiet one-mora words. The recogniser rejects the clatter that this
# lets in, whereas a missed answer is lost for good.
OPENS_AT = 0.25
CLOSES_AT = 0.15
SMOOTHING = 0.35  # as in LiveKit's own Silero stream
LEAD_IN = 0.3  # keeps a soft first sound, such as す or ふ
# Recognition starts after this much silence. Whether the answer is over is decided later.
PAUSE = 0.19


@cache
def detector() -> Any:
    """Blocks while the model loads."""
    return onnx_model.new_inference_session(force_cpu=True)


class Silero:
    """The probability of speech in one window after another.

    It runs on the caller's thread. The plugin's own stream gives each window to another, and on
    a busy board the two switches take longer than the window lasts.
    """

    def __init__(self) -> None:
        self._model = onnx_model.OnnxModel(onnx_session=detector(), sample_rate=RATE)
        self._probability = 0.0

    def __call__(self, window: Samples) -> float:
        self._probability = SMOOTHING * self._probability + (1 - SMOOTHING) * self._model(window)
        return self._probability


@dataclass(eq=False)
class Speech:
    """Speech with no pause in it. Positions count samples."""

    start: int
    windows: list[Samples]  # with the lead-in before it and the pause after it
    end: int | None = None

    @property
    def samples(self) -> Samples:
        return np.concatenate(self.windows)

    @property
    def spoken(self) -> Samples:
        """Without the lead-in and the pause, once it has ended."""
        assert self.end is not None
        return np.concatenate(self.windows[1:])[: self.end - self.start + WINDOW]

    @cached_property
    def seconds(self) -> float:
        """From its first sound to its last, which Silero overshoots."""
        level = levels(self.spoken)
        audible = np.flatnonzero(level >= level.max() / 10)
        return float(audible[-1] - audible[0] + 1) * BLOCK / RATE


class Cutter:
    def __init__(self) -> None:
        self.position = 0
        self.open: Speech | None = None
        self._before: deque[Samples] = deque(maxlen=int(LEAD_IN * RATE / WINDOW) + 1)
        self._quiet = 0

    def take(self, window: Samples, *, opens: bool, holds: bool) -> Speech | None:
        """Returns the speech that this window began or ended."""
        self.position += len(window)
        speech = self.open
        if speech is None and opens:
            lead_in = np.concatenate([silence(0), *self._before])[-round(LEAD_IN * RATE) :]
            self.open = Speech(self.position, [lead_in, window])
            self._before.clear()
            self._quiet = 0
            return self.open
        self._before.append(window)
        if speech is None:
            return None
        speech.windows.append(window)
        if holds:
            self._before.clear()
        self._quiet = 0 if holds else self._quiet + len(window)
        return self.cut() if self._quiet >= PAUSE * RATE else None

    def cut(self) -> Speech:
        speech, self.open = self.open, None
        assert speech is not None
        speech.end = self.position - self._quiet
        return speech


def joined(stretches: Sequence[Samples]) -> Samples:
    """One answer from its stretches of speech, with the pauses between them shortened."""
    *earlier, last = stretches
    return np.concatenate([*(stretch[: -round(PAUSE * RATE)] for stretch in earlier), last])


def speech_in(samples: Samples) -> Samples | None:
    """The speech in a recording, padded as it would be from the microphone. Blocks."""
    padded = np.concatenate([silence(LEAD_IN), samples, silence(PAUSE + 0.5)])
    silero, cutter, found = Silero(), Cutter(), []
    for window in padded[: len(padded) // WINDOW * WINDOW].reshape(-1, WINDOW):
        chance = silero(window)
        speech = cutter.take(window, opens=chance >= OPENS_AT, holds=chance > CLOSES_AT)
        if speech and speech.end is None:
            found.append(speech)
    return joined([speech.samples for speech in found]) if found else None
