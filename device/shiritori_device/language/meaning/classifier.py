"""Two models whose opinions are averaged: one of n-grams, and a small fine-tuned encoder.

Each says what kind of sentence this is, and which of its nouns is offered as an answer.
"""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from shiritori_device.language.meaning.labels import LABELS
from shiritori_device.language.meaning.mentions import Mention, features_of
from shiritori_device.language.meaning.sentence import PAUSE, Sentence

WEIGHTS = Path(__file__).with_name("weights")
KINDS_FILE = "kinds.safetensors"
OFFERS_FILE = "offers.safetensors"
ENCODER_FILE = "encoder.onnx"
HEADS_FILE = "heads.safetensors"
TOKENIZER_FILE = "tokenizer.json"
ENCODER_SHARE = 0.4

Floats = NDArray[np.float32]


class Opinion(NamedTuple):
    kinds: dict[str, float]  # the probability of each label
    offers: dict[Mention, float]  # the log-odds that each noun is offered
    offered_sound: str  # of the stretch that seems to be offered, whether or not it is a word


def keys_of(features: Iterable[str]) -> NDArray[np.uint32]:
    return np.unique(np.fromiter((crc32(f.encode()) for f in features), dtype=np.uint32))


class Linear:
    """Logistic regression over named features, stored as int8 under their sorted checksums."""

    def __init__(self, path: Path) -> None:
        stored = load_file(path)
        self._keys, self._weights = stored["keys"], stored["weights"]
        self._scale, self._bias = stored["scale"], stored["bias"]

    def logits(self, features: Iterable[str]) -> Floats:
        keys = keys_of(features)
        rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        total = self._weights[rows[self._keys[rows] == keys]].sum(axis=0)
        return np.asarray(total * self._scale / np.sqrt(len(keys)) + self._bias, np.float32)


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        # Prepacking keeps a second copy of the weights.
        options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = onnxruntime.InferenceSession(
            str(folder / ENCODER_FILE), options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._heads = load_file(folder / HEADS_FILE)

    def logits(self, text: str) -> tuple[Floats, Floats]:
        """For each label, and for each character's being part of the offered word."""
        encoded, heads = self._tokenizer.encode(text), self._heads
        states = self._session.run(None, {"ids": np.array([encoded.ids], np.int64)})[0][0]
        pooled = np.concatenate([states.mean(axis=0), states.max(axis=0)])
        by_token = states @ heads["offer.weight"][0] + heads["offer.bias"]
        by_letter = np.full(len(text), by_token.min(), np.float32)
        for (start, end), logit in zip(encoded.offsets, by_token, strict=True):
            by_letter[start:end] = logit
        return heads["kind.weight"] @ pooled + heads["kind.bias"], by_letter


class Classifier:
    def __init__(self, folder: Path = WEIGHTS, encoder_share: float = ENCODER_SHARE) -> None:
        self._kinds, self._offers = Linear(folder / KINDS_FILE), Linear(folder / OFFERS_FILE)
        self._encoder, self._share = Encoder(folder), encoder_share

    def opinion(self, sentence: Sentence, mentions: list[Mention]) -> Opinion:
        share, units = self._share, sentence.units
        by_label, by_letter = self._encoder.logits(sentence.text)
        logits = share * by_label + (1 - share) * self._kinds.logits(sentence.features())
        odds = np.exp(logits - logits.max())
        offers = {}
        for mention in mentions:
            letters = by_letter[units[mention.first].start : units[mention.stop - 1].end]
            linear = self._offers.logits(features_of(sentence, mention, mentions))[0]
            offers[mention] = float(share * letters.mean() + (1 - share) * linear)
        kinds = dict(zip(LABELS, (odds / odds.sum()).tolist(), strict=True))
        return Opinion(kinds, offers, _offered_sound(sentence, by_letter))


def _offered_sound(sentence: Sentence, by_letter: Floats) -> str:
    runs = groupby(sentence.units, lambda u: u.reading != PAUSE and by_letter[u.start] > 0)
    sounds = ["".join(unit.reading for unit in run) for is_offered, run in runs if is_offered]
    return max(sounds, key=len, default="")


@cache
def load_classifier() -> Classifier:
    return Classifier()
