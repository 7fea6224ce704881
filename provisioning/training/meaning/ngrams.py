"""Fits the two linear models: the kind of sentence, and whether a noun in it is offered."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from scipy import sparse
from scipy.special import expit, softmax

from shiritori_core.words import kana
from shiritori_device.language.meaning.classifier import KINDS_FILE, OFFERS_FILE, keys_of
from shiritori_device.language.meaning.labels import LABELS
from shiritori_device.language.meaning.mentions import features_of, is_whole, mentions_in
from shiritori_device.language.meaning.sentence import PAUSE, Sentence
from training.meaning.corpus import Line
from training.meaning.examples import ANSWERS, Example, examples_of

CLEAN_SHARES = (1.0, 0.6, 0.0, 0.0)  # in each pass through the lines
MOST_FEATURES = 60_000
EPOCHS = 6
BATCH = 256
FIRST_SQUARE = 1e-3
LEARNING_RATE = 0.5
DROPOUT = 0.3
# Most mentions are chance runs of kana in talk, and a sample of those teaches as much.
SHARE_OF_TALK = 0.15
SHARE_OF_FRAGMENTS = 0.3


class Row(NamedTuple):
    keys: NDArray[np.uint32]
    target: int
    line: Line


def train(lines: list[Line], folder: Path) -> None:
    random = Random(0)
    kinds: list[Row] = []
    offers: list[Row] = []
    for clean in CLEAN_SHARES:
        for example in examples_of(lines, random, clean):
            sentence = Sentence(example.text.split(PAUSE))
            label = LABELS.index(example.label)
            kinds.append(Row(keys_of(sentence.features()), label, example.line))
            if example.label in ANSWERS or random.random() < SHARE_OF_TALK:
                offers.extend(_offer_rows(example, sentence, random))
    _fit(kinds, len(LABELS), folder / KINDS_FILE)
    _fit(offers, 1, folder / OFFERS_FILE)


def _offer_rows(example: Example, sentence: Sentence, random: Random) -> Iterator[Row]:
    mentions = mentions_in(sentence, {})
    for mention in mentions:
        span = (sentence.units[mention.first].start, sentence.units[mention.stop - 1].end)
        is_answer = kana.sound(example.reading) in map(kana.sound, mention.noun.readings)
        is_offered = bool(example.offered) and (is_answer or span in example.offered)
        is_rival = mention.sound[:1] == example.reading[:1] or is_whole(sentence, mention)
        if is_offered or is_rival or random.random() < SHARE_OF_FRAGMENTS:
            yield Row(keys_of(features_of(sentence, mention, mentions)), is_offered, example.line)


def _fit(rows: list[Row], outputs: int, path: Path) -> None:
    """By Adagrad. Dropping features at random keeps it from leaning on any one."""
    random = np.random.default_rng(0)
    keys = _shared_keys(rows)
    features = _matrix(rows, keys)
    targets = np.array([row.target for row in rows])
    wanted = np.eye(outputs)[targets] if outputs > 1 else targets[:, None]
    weights = np.zeros((features.shape[1], outputs), np.float32)
    squares = np.full_like(weights, FIRST_SQUARE)
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(len(rows)), len(rows) // BATCH):
            used = np.unique((part := features[batch]).indices)
            part = part[:, used]
            is_bias = part.indices == len(used) - 1
            part.data *= np.where(is_bias, 1, (random.random(part.nnz) > DROPOUT) / (1 - DROPOUT))
            logits = part @ weights[used]
            given = softmax(logits, axis=1) if outputs > 1 else expit(logits)
            gradient = part.T @ (given - wanted[batch]).astype(np.float32)
            squares[used] += gradient**2
            weights[used] -= LEARNING_RATE * gradient / np.sqrt(squares[used])
    scale = np.abs(weights[:-1]).max(axis=0) / 127
    rounded = np.round(weights[:-1] / scale).astype(np.int8)
    path.write_bytes(save({"keys": keys, "weights": rounded, "scale": scale, "bias": weights[-1]}))
    print(f"{path.name}: {len(rows):,} rows, {len(keys):,} features")


def _matrix(rows: list[Row], keys: NDArray[np.uint32]) -> Any:
    """Scaled as `Linear` scales them, with a last column of ones for the bias."""
    sizes = np.array([len(row.keys) for row in rows])
    flat, numbers = np.concatenate([row.keys for row in rows]), np.arange(len(rows)).repeat(sizes)
    columns = np.searchsorted(keys, flat).clip(max=len(keys) - 1)
    known = keys[columns] == flat
    cells = (sizes[numbers[known]] ** -0.5, (numbers[known], columns[known]))
    features = sparse.csr_array(cells, shape=(len(rows), len(keys)))
    return sparse.hstack([features, np.ones((len(rows), 1))], format="csr", dtype=np.float32)


def _shared_keys(rows: list[Row]) -> NDArray[np.uint32]:
    """The features that occur in the most lines, however often each line was rewritten."""
    by_line: dict[Line, set[int]] = {}
    for row in rows:
        by_line.setdefault(row.line, set()).update(row.keys.tolist())
    counts = Counter(key for keys in by_line.values() for key in keys)
    shared = [key for key, count in counts.most_common(MOST_FEATURES) if count > 1]
    return np.array(sorted(shared), np.uint32)
