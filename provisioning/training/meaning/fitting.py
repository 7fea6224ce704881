"""Fits a logistic regression, and writes it as `classifier.Linear` reads it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from scipy import sparse
from scipy.special import expit, softmax

from training.meaning.rows import Row

FEWEST_ROWS = 4  # that a feature must occur in
EPOCHS = 4
BATCH = 512
FIRST_SQUARE = 1e-3
LEARNING_RATE = 0.5
DROPOUT = 0.3


def fit(rows: list[Row], labels: Sequence[str], most: int, path: Path) -> None:
    """Keeps the `most` weights that do the most. One label is told from all the other rows."""
    keys, features = _matrix(rows)
    wanted = np.array([row.label for row in rows])[:, None] == np.array(labels)
    weights = _descend(features, wanted)
    bias, weights = weights[-1], weights[:-1]
    if len(labels) > 1:  # Adding the same to every label changes nothing, so most can be near 0.
        weights -= np.median(weights, axis=1, keepdims=True)
    worth = np.abs(weights) * np.bincount(features.indices)[:-1, None].astype(np.float32) ** 0.25
    least = np.partition(worth, -most, axis=None)[-most]
    kept, outputs = np.nonzero(worth >= least)
    scale = np.abs(weights).max(axis=0) / 127
    stored = {
        "keys": keys[kept],
        "outputs": outputs.astype(np.uint8),
        "weights": np.round(weights[kept, outputs] / scale[outputs]).astype(np.int8),
    }
    path.write_bytes(save({**stored, "scale": scale, "bias": bias}))
    print(f"{path.name}: {len(rows):,} rows, {len(keys):,} features, least worth {least:.2f}")


def _descend(features: Any, wanted: NDArray[np.bool_]) -> NDArray[np.float32]:
    """By Adagrad. Dropping features at random keeps it from leaning on any one."""
    random = np.random.default_rng(0)
    count, outputs = wanted.shape
    weights = np.zeros((features.shape[1], outputs), np.float32)
    squares = np.full_like(weights, FIRST_SQUARE)
    for _ in range(EPOCHS):
        for batch in np.array_split(random.permutation(count), count // BATCH):
            part = features[batch]
            used, columns = np.unique(part.indices, return_inverse=True)
            part = sparse.csr_array((part.data, columns, part.indptr))
            is_bias = columns == len(used) - 1
            part.data *= np.where(is_bias, 1, (random.random(part.nnz) > DROPOUT) / (1 - DROPOUT))
            logits = part @ weights[used]
            given = softmax(logits, axis=1) if outputs > 1 else expit(logits)
            gradient = part.T @ (given - wanted[batch])
            squares[used] = summed = squares[used] + gradient**2
            weights[used] -= LEARNING_RATE * gradient / np.sqrt(summed)
    return weights


def _matrix(rows: list[Row]) -> tuple[NDArray[np.uint32], Any]:
    """Scaled as `Linear` scales them, with a last column of ones for the bias."""
    sizes = np.array([len(row.keys) for row in rows])
    flat = np.concatenate([row.keys for row in rows])
    keys, columns, counts = np.unique(flat, return_inverse=True, return_counts=True)
    cells = (sizes**-0.5).astype(np.float32).repeat(sizes)
    shared = counts >= FEWEST_ROWS
    features = sparse.csr_array((cells, columns, np.append(0, sizes.cumsum())))[:, shared]
    ones = np.ones((len(rows), 1))
    return keys[shared], sparse.hstack([features, ones], format="csr", dtype=np.float32)
