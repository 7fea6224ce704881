"""Silero's judgement of each window of sound, from the microphone or from a recording."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from livekit.plugins.silero import onnx_model

from shiritori_device.audio import RATE, WINDOW, Samples, silence
from shiritori_device.sound.line import Line
from shiritori_device.sound.segments import LEAD_IN, PAUSE, Segmenter, joined

SMOOTHING = 0.35  # as in the plugin's own stream


@cache
def detector() -> Any:
    """Blocks while the model loads."""
    return onnx_model.new_inference_session(force_cpu=True)


class Silero:
    """What the plugin's stream would give, on the caller's thread. docs/voice.md says why."""

    def __init__(self) -> None:
        self._model = onnx_model.OnnxModel(onnx_session=detector(), sample_rate=RATE)
        self._probability = 0.0
        self._left = silence(0)

    def judged(self, samples: Samples) -> Iterator[tuple[Samples, float]]:
        """Each window that these samples complete, with the probability that it is speech."""
        sound = np.concatenate([self._left, samples])
        whole, self._left = np.split(sound, [len(sound) // WINDOW * WINDOW])
        for window in whole.reshape(-1, WINDOW):
            self._probability += (1 - SMOOTHING) * (self._model(window) - self._probability)
            yield window, self._probability


def speech_in(recording: Samples) -> Samples | None:
    """As one answer. A recording is too short to learn a room from, so every voice is followed."""
    segmenter = Segmenter(Line(microphone=True), learns_the_room=False)
    windows = Silero().judged(np.concatenate([silence(LEAD_IN), recording, silence(2 * PAUSE)]))
    found = [began for each in windows if (began := segmenter.take(*each))]
    return joined(found) if found else None
