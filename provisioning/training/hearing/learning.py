"""Fine-tunes the network with CTC, a lot of examples at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch.nn import functional
from torch.optim.lr_scheduler import OneCycleLR
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from shiritori_device.audio import Samples
from shiritori_device.hearing.encoder import STRIDE, spectrogram
from shiritori_device.hearing.phonemes import Phonemes, labels
from training.hearing.network import MELS, Network, loudness_of
from training.hearing.practice import Example

ENCODER_PACE, HEAD_PACE = 9e-5, 6e-4
HEAD_EPOCHS, HEAD_ALONE_PACE = 7, 3e-3
BATCH_FRAMES = 2000  # of 10 ms
USUAL_PHONEMES = 90  # in a batch
LONGEST_FRAMES = 520
AVERAGED_EVERY = 4  # steps

Row = tuple[Samples, list[int]]
Batch = tuple[tuple[torch.Tensor, ...], list[list[int]]]


class Learner:
    def __init__(self, checkpoint: Path) -> None:
        """Goes on from the checkpoint, if there is one."""
        torch.manual_seed(0)
        self._checkpoint, self.lots_done = checkpoint, 0
        self._network = Network()
        self._average = AveragedModel(self._network, multi_avg_fn=get_ema_multi_avg_fn(0.975))
        named = {name: p for name, p in self._network.named_parameters() if p.requires_grad}
        groups = [
            {"params": [p for name, p in named.items() if name.startswith("head") == is_head]}
            for is_head in (False, True)
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._parts = (self._network, self._average, self._optimiser)
        if checkpoint.exists():
            self.lots_done, *states = torch.load(checkpoint)
            for part, state in zip(self._parts, states, strict=True):
                part.load_state_dict(state)

    @property
    def averaged(self) -> Network:
        """Over the last few hundred steps, which hears better than any one of them."""
        network: Network = self._average.module.eval()
        return network

    def learn_head(self, examples: Iterable[Example]) -> Iterator[float]:
        """First, since a head that makes no sense would spoil the encoder. Yields each loss."""
        head, random = self._network.head, np.random.default_rng(0)
        with torch.no_grad():
            batches: list[Batch] = [
                ((self._network.encoded(mel), loudness_of(mel)), spellings)
                for (mel,), spellings in _batches(examples, random)
            ]
        sample = torch.cat([inputs[0].flatten(0, 1) for inputs, _ in batches])
        head.mean, head.spread = sample.mean(0), sample.std(0)
        optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
        schedule = OneCycleLR(optimiser, HEAD_ALONE_PACE, HEAD_EPOCHS * len(batches), pct_start=0.1)
        for _ in range(HEAD_EPOCHS):
            losses = []
            for number in random.permutation(len(batches)):
                losses.append(_step(head, optimiser, batches[number]))
                schedule.step()
            yield float(np.mean(losses))

    def learn(self, lot: Iterable[Example], pace: float) -> float:
        """`pace` is a share of the greatest. Returns the loss."""
        torch.manual_seed(self.lots_done)
        random = np.random.default_rng(self.lots_done)
        encoder, head = self._optimiser.param_groups
        encoder["lr"], head["lr"] = ENCODER_PACE * pace, HEAD_PACE * pace
        batches, losses = list(_batches(lot, random)), []
        for number in random.permutation(len(batches)):
            losses.append(_step(self._network, self._optimiser, batches[number]))
            if len(losses) % AVERAGED_EVERY == 0:
                self._average.update_parameters(self._network)
        self.lots_done += 1
        return float(np.mean(losses))

    def save(self) -> None:
        partial = self._checkpoint.with_suffix(".partial")
        torch.save([self.lots_done, *(part.state_dict() for part in self._parts)], partial)
        partial.replace(self._checkpoint)

    def error_rate(self, examples: list[Example]) -> float:
        """Of the phonemes, read with no lexicon."""
        errors = 0
        with torch.no_grad():
            for sounds, samples in examples:
                scores = self.averaged(torch.from_numpy(spectrogram(samples))[None])
                errors += Levenshtein.distance(Phonemes(scores[0].numpy()).likeliest, sounds)
        return errors / sum(len(sounds) for sounds, _ in examples)


def _step(network: torch.nn.Module, optimiser: torch.optim.Optimizer, batch: Batch) -> float:
    inputs, spellings = batch
    scores = network(*inputs)
    loss = functional.ctc_loss(
        scores.transpose(0, 1),
        torch.tensor([label for spelling in spellings for label in spelling], dtype=torch.long),
        [scores.shape[1]] * len(spellings),
        list(map(len, spellings)),
        reduction="sum",
        zero_infinity=True,
    )
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), USUAL_PHONEMES)
    optimiser.step()
    return float(loss.item()) / USUAL_PHONEMES


def _batches(examples: Iterable[Example], random: np.random.Generator) -> Iterator[Batch]:
    """Of about one length each, which wastes little on padding."""
    rows = [(_varied(spectrogram(each.samples), random), labels(each.sounds)) for each in examples]
    batch: list[Row] = []
    for row in sorted(rows, key=lambda row: row[0].shape[1]):
        if (length := row[0].shape[1]) > LONGEST_FRAMES:
            break
        batch.append(row)
        if len(batch) * length >= BATCH_FRAMES:
            padded = [np.pad(mel, ((0, 0), (0, length - mel.shape[1])), "edge") for mel, _ in batch]
            yield (torch.from_numpy(np.stack(padded)),), [spelling for _, spelling in batch]
            batch = []


def _varied(mel: Samples, random: np.random.Generator) -> Samples:
    """Quicker or slower, louder or softer, and with a band hidden."""
    count = round(mel.shape[1] * random.triangular(0.82, 1, 1.2) / STRIDE) * STRIDE
    mel = mel[:, np.linspace(0, mel.shape[1] - 1, count).round().astype(int)]
    if random.random() < 0.5:
        band = mel[random.integers(MELS) :][: random.integers(1, 12)]
        band[:] = band.mean()
    return mel + np.float32(random.normal(0, 0.06))
