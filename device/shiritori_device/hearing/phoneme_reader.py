"""Reads phonemes straight off Whisper's encoder, with a small network of our own.

Whisper's decoder writes what people usually say, and so turns おうじ into おじ. This has no such
habits, and scores a hundred words in less time than the decoder needs for one.
"""

from collections.abc import Container, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from safetensors.numpy import load_file

Array = NDArray[np.float32]

ALPHABET = "_aiueo:NQkgszSjtdCcnhbpmyrw"  # the first is CTC's blank: no new sound in this frame
SAMPLES_A_FRAME = 320
DILATIONS = (1, 2, 4, 1)  # of the convolutions between the first layer and the last
# However sure the network is, a phoneme that it missed costs a word no more than this.
FAINTEST = 1e-5


def reader_file(size: str) -> Path:
    return Path(__file__).with_name(f"phonemes-{size}.safetensors")


def dilations_of(weights: Container[str]) -> list[int]:
    return [step for layer, step in enumerate(DILATIONS) if f"middle.{layer}.weight" in weights]


def labels(sounds: str) -> list[int]:
    return [ALPHABET.index(sound) for sound in sounds if sound in ALPHABET]


class Phonemes:
    """How probable each phoneme is in each frame."""

    def __init__(self, probabilities: Array) -> None:
        self._frames = np.maximum(probabilities.astype(np.float64), FAINTEST)
        path = groupby(probabilities.argmax(axis=1).tolist())
        self.likeliest = "".join(ALPHABET[label] for label, _ in path if label)

    @property
    def morae(self) -> int:
        return sum(sound in "aiueo:NQ" for sound in self.likeliest)

    @property
    def blur(self) -> float:
        """The entropy for each phoneme: near 0 for clear speech, and more in noise."""
        entropy = -(self._frames * np.log(self._frames)).sum()
        return float(entropy) / (len(self.likeliest) + 1)

    def log_likelihoods(self, words: Sequence[str]) -> NDArray[np.float64]:
        """CTC's forward algorithm, for all the words at once."""
        spelt = list(map(labels, words))
        ends = 2 * np.array(list(map(len, spelt)))
        states = np.zeros((len(words), ends.max() + 1), int)  # a blank around each phoneme
        for row, word in zip(states, spelt, strict=True):
            row[1 : 2 * len(word) : 2] = word
        may_skip = states[:, 2:] != states[:, :-2]
        is_used = np.arange(states.shape[1]) <= ends[:, None]
        forward, total = np.zeros(states.shape), np.zeros(len(words))
        forward[:, 0] = 1
        for frame in self._frames:
            reached = forward.copy()
            reached[:, 1:] += forward[:, :-1]
            reached[:, 2:] += forward[:, :-2] * may_skip
            reached *= frame[states] * is_used
            scale = reached.sum(axis=1)
            forward, total = reached / scale[:, None], total + np.log(scale)
        finished = (forward * (np.arange(states.shape[1]) >= ends[:, None] - 1)).sum(axis=1)
        return np.asarray(total + np.log(np.maximum(finished, np.finfo(float).tiny)))


class PhonemeReader:
    def __init__(self, weights: dict[str, Array]) -> None:
        self._weights = {name: values.astype(np.float32) for name, values in weights.items()}

    def read(self, encoded: Array) -> Phonemes:
        """`encoded` has a row for each frame of the speech."""
        hidden = np.maximum(self._layer("first", encoded), 0)
        for number, dilation in enumerate(dilations_of(self._weights)):
            hidden += np.maximum(self._layer(f"middle.{number}", hidden, dilation), 0)
        scores = self._layer("last", hidden)
        return Phonemes(np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)))

    def _layer(self, name: str, frames: Array, dilation: int = 1) -> Array:
        kernel, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        reach = kernel.shape[2] // 2 * dilation
        padded = np.pad(frames, ((reach, reach), (0, 0)))
        windows = sliding_window_view(padded, 2 * reach + 1, axis=0)[:, :, ::dilation]
        return np.asarray(np.tensordot(windows, kernel, ((1, 2), (1, 2))) + bias)


@cache
def load_reader(size: str) -> PhonemeReader:
    return PhonemeReader(load_file(reader_file(size)))
