"""The twin of `PhonemeReader` that can learn. Only this file needs PyTorch."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from shiritori_device.hearing.phoneme_reader import ALPHABET, DILATIONS, dilations_of

WIDTH = 192
REACH = 3
BATCH = 16

Frames = NDArray[np.float16]
Example = tuple[Frames, list[int]]


class Learner:
    def __init__(
        self, examples: Sequence[Example], start: Mapping[str, Frames] | None = None
    ) -> None:
        """`start` is a reader to go on from, whose shape is then kept."""
        torch.manual_seed(0)
        self._random = np.random.default_rng(0)
        sample = torch.from_numpy(np.concatenate([frames for frames, _ in examples[::20]])).float()
        self._mean, self._spread = sample.mean(0), sample.std(0)
        width, _, reach = start["middle.0.weight"].shape if start else (WIDTH, WIDTH, REACH)
        self._first = nn.Linear(sample.shape[1], width)
        self._middle = [
            nn.Conv1d(width, width, reach, padding=reach // 2 * step, dilation=step)
            for step in (dilations_of(start) if start else DILATIONS)
        ]
        self._last = nn.Conv1d(width, len(ALPHABET), 3, padding=1)
        layers = nn.ModuleList(self._middle)
        self._layers = nn.ModuleDict({"first": self._first, "middle": layers, "last": self._last})
        if start:
            weights = {name: torch.from_numpy(values).float() for name, values in start.items()}
            first = weights["first.weight"][:, :, 0]
            weights["first.bias"] += first @ self._mean
            self._layers.load_state_dict(weights | {"first.weight": first * self._spread})

    def learn(self, examples: Sequence[Example], epochs: int, pace: float) -> Iterator[float]:
        """Yields each epoch's loss."""
        optimiser = torch.optim.AdamW(self._layers.parameters(), weight_decay=0.1, fused=True)
        steps = len(examples) // BATCH
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, pace, epochs * steps, pct_start=0.15
        )
        for _ in range(epochs):
            # Batches of about one length waste little on padding.
            examples = sorted(examples, key=lambda e: len(e[0]) + self._random.uniform(0, 6))
            total = 0.0
            for step in self._random.permutation(steps):
                loss = self._loss(examples[step * BATCH : (step + 1) * BATCH])
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                nn.utils.clip_grad_norm_(self._layers.parameters(), 1)
                optimiser.step()
                schedule.step()
                total += loss.item()
            yield total / steps

    def weights(self) -> dict[str, Frames]:
        """With the standardising folded into the first layer."""
        weights = dict(self._layers.state_dict())
        first = weights["first.weight"] / self._spread
        weights["first.weight"] = first[:, :, None]
        weights["first.bias"] = weights["first.bias"] - first @ self._mean
        return {name: values.half().contiguous().numpy() for name, values in weights.items()}

    def _loss(self, batch: Sequence[Example]) -> torch.Tensor:
        rows = [(torch.from_numpy(f).float() - self._mean) / self._spread for f, _ in batch]
        frames = nn.utils.rnn.pad_sequence(rows, batch_first=True)
        # Another speaker shifts and hides whole features, not single frames.
        each_feature = torch.ones(len(batch), 1, frames.shape[2])
        frames = frames + 0.4 * torch.randn_like(each_feature)
        hidden = self._first(frames * functional.dropout(each_feature, 0.25)).relu().transpose(1, 2)
        stretch = 1.15 ** self._random.uniform(-1, 1)
        hidden = functional.interpolate(hidden, scale_factor=stretch)
        for layer in self._middle:
            hidden = hidden + layer(functional.dropout1d(hidden, 0.1)).relu()
        scores = self._last(functional.dropout1d(hidden, 0.1))
        sounds = [label for _, labels in batch for label in labels]
        loss = functional.ctc_loss(
            scores.permute(2, 0, 1).log_softmax(2),
            torch.tensor(sounds),
            torch.tensor([int(len(row) * stretch) for row in rows]),
            torch.tensor([len(labels) for _, labels in batch]),
            reduction="sum",
            zero_infinity=True,
        )
        return loss / len(sounds)
