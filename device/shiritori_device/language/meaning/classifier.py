"""Logistic regression on n-grams: what kind of sentence this is, and which noun it offers."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from shiritori_device.language.meaning.labels import LABELS
from shiritori_device.language.meaning.mentions import Mention, features_of, unlisted_in
from shiritori_device.language.meaning.sentence import Parsed

WEIGHTS = Path(__file__).with_name("weights")
KINDS_FILE = "kinds.safetensors"
OFFERS_FILE = "offers.safetensors"
SEEMS_OFFERED = -1.0  # log-odds

Floats = NDArray[np.float32]


class Opinion(NamedTuple):
    kinds: dict[str, float]  # the probability of each label
    offers: dict[Mention, float]  # the log-odds that each noun is offered
    offered_sound: str  # of the stretch that seems to be offered, whether or not it is a word


def keys_of(features: Iterable[str]) -> NDArray[np.uint32]:
    return np.unique(np.fromiter((crc32(f.encode()) for f in features), dtype=np.uint32))


class Linear:
    """Logistic regression over named features. Few of a feature's weights matter, so each is
    stored with its output and the feature's checksum, in the order of the checksums."""

    def __init__(self, path: Path) -> None:
        stored = load_file(path)
        self._keys, self._outputs = stored["keys"], stored["outputs"]
        self._weights, self._scale, self._bias = stored["weights"], stored["scale"], stored["bias"]

    def logits(self, features: Iterable[str]) -> Floats:
        keys = keys_of(features)
        firsts, stops = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        rows = np.concatenate(list(map(np.arange, firsts, stops)))
        total = np.bincount(self._outputs[rows], self._weights[rows], len(self._bias))
        return np.asarray(total * self._scale / np.sqrt(len(keys)) + self._bias, np.float32)


class Classifier:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._kinds, self._offers = Linear(folder / KINDS_FILE), Linear(folder / OFFERS_FILE)

    def opinion(self, sentence: Parsed, mentions: list[Mention]) -> Opinion:
        logits = self._kinds.logits(sentence.features())
        odds = np.exp(logits - logits.max())
        kinds = dict(zip(LABELS, (odds / odds.sum()).tolist(), strict=True))
        offers = {
            mention: float(self._offers.logits(features_of(sentence, mention, mentions))[0])
            for mention in (*mentions, *unlisted_in(sentence, mentions))
        }
        best = max(offers, key=offers.__getitem__, default=None)
        sound = best.sound if best and offers[best] > SEEMS_OFFERED else ""
        return Opinion(kinds, {mention: offers[mention] for mention in mentions}, sound)


@cache
def load_classifier() -> Classifier:
    return Classifier()
