"""Whisper's encoder, fine-tuned to say which phoneme the voice at the table is making."""

from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.feature_extractor import FeatureExtractor

from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.phonemes import Phonemes

WEIGHTS = Path(__file__).with_name("encoder.onnx")
PEAK_LEVEL = 0.5
STRIDE = 4  # the spectrogram's frames that the upper layers take as one
_MEL = FeatureExtractor()


def levelled(samples: Samples) -> Samples:
    """So that a quiet voice looks like any other."""
    return samples * np.float32(PEAK_LEVEL / max(float(np.abs(samples).max(initial=0)), 1e-4))


def spectrogram(samples: Samples) -> Samples:
    mel = _MEL(levelled(samples), padding=RATE // 10)
    return np.asarray(mel[:, : mel.shape[1] // STRIDE * STRIDE])


class Encoder:
    def __init__(self, threads: int, weights: Path = WEIGHTS) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # it would keep what the longest sentence needed
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._network = onnxruntime.InferenceSession(weights, options)

    def read(self, samples: Samples) -> Phonemes:
        (scores,) = self._network.run(None, {"spectrogram": spectrogram(samples)[None]})
        return Phonemes(scores[0])
