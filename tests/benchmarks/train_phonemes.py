"""Trains hearing/phonemes-*.safetensors on made-up speech. Needs PyTorch.

MANS_VOICE is nitech_jp_atr503_m001.htsvoice, and KOKORO_VOICES the `voices` folder of the npm
package kokoro-js. FOLDER keeps the encoded speech for the next run.
"""

import pickle
import sys
from pathlib import Path

import click
import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn
from torch.nn import functional

sys.path.insert(0, str(Path(__file__).parents[1]))

from shiritori_core.settings import load_settings
from shiritori_device.hearing.models import PROFILES, model_folder
from shiritori_device.hearing.phoneme_reader import (
    ALPHABET,
    DILATIONS,
    SAMPLES_A_FRAME,
    labels,
    reader_file,
)
from shiritori_device.hearing.phonemes import phonemes
from shiritori_device.hearing.whisper import Whisper, keep_freed_memory
from support.practice_speech import KokoroPractice, OpenJTalkPractice

SIZES = PROFILES["standard"]
LOT = 200
OPEN_JTALK_LOTS, KOKORO_LOTS = range(30), range(30, 42)  # their seeds
WIDTH = 160
EPOCHS = 12
BATCH = 16


def encode_practice(mans_voice, kokoro_voices, folder):
    folder.mkdir(parents=True, exist_ok=True)
    models = {size: Whisper(model_folder(load_settings(), size), threads=1) for size in SIZES}
    for seed in (*OPEN_JTALK_LOTS, *KOKORO_LOTS):
        if not (path := folder / f"{seed}.pk").exists():
            if seed in KOKORO_LOTS:
                practice = KokoroPractice(kokoro_voices, seed)
            else:
                practice = OpenJTalkPractice(mans_voice, seed)
            path.write_bytes(pickle.dumps([encoded(practice, models) for _ in range(LOT)]))


def encoded(practice, models):
    samples, reading = practice.example()
    frames = len(samples) // SAMPLES_A_FRAME
    return reading, {s: m.encode(samples)[0, :frames].astype(np.float16) for s, m in models.items()}


def examples(folder, size):
    return [
        (torch.from_numpy(by_size[size]), torch.tensor(labels(phonemes(reading)), dtype=int))
        for seed in (*OPEN_JTALK_LOTS, *KOKORO_LOTS, *KOKORO_LOTS)  # the better voices count twice
        for reading, by_size in pickle.loads((folder / f"{seed}.pk").read_bytes())
    ]


class Network(nn.Module):
    """The twin of `PhonemeReader`."""

    def __init__(self, sample):
        super().__init__()
        self.mean, self.spread = sample.mean(0)[:, None], sample.std(0)[:, None]
        self.first = nn.Conv1d(sample.shape[1], WIDTH, 1)
        self.middle = nn.ModuleList(
            nn.Conv1d(WIDTH, WIDTH, 5, padding="same", dilation=step) for step in DILATIONS
        )
        self.last = nn.Conv1d(WIDTH, len(ALPHABET), 3, padding="same")

    def forward(self, frames):
        frames = (frames - self.mean) / self.spread
        # Another speaker shifts and hides whole features, not single frames.
        frames = frames + 0.4 * torch.randn(*frames.shape[:2], 1)
        hidden = self.first(functional.dropout1d(frames, 0.3)).relu()
        for layer in self.middle:
            hidden = hidden + layer(functional.dropout(hidden, 0.15)).relu()
        return self.last(functional.dropout(hidden, 0.15))

    def for_numpy(self):
        """With the standardising folded into the first layer."""
        weights = dict(self.state_dict())
        weights["first.weight"] = first = weights["first.weight"] / self.spread
        weights["first.bias"] = weights["first.bias"] - (first * self.mean).sum((1, 2))
        return {name: values.half().contiguous().numpy() for name, values in weights.items()}


def loss_of(network, batch):
    frames, sounds = zip(*batch, strict=True)
    padded = nn.utils.rnn.pad_sequence(frames, batch_first=True).float().transpose(1, 2)
    pace = 1.2 ** (2 * torch.rand(()).item() - 1)
    padded = functional.interpolate(padded, scale_factor=pace)
    with torch.autocast("cpu", torch.bfloat16):
        scores = network(padded)
    return functional.ctc_loss(
        scores.float().permute(2, 0, 1).log_softmax(2),
        torch.cat(sounds),
        [int(len(each) * pace) for each in frames],
        list(map(len, sounds)),
        reduction="sum",
        zero_infinity=True,
    ) / sum(map(len, sounds))


def train(data):
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    network = Network(torch.cat([frames for frames, _ in data[::20]]).float())
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    steps = len(data) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, EPOCHS * steps)
    for epoch in range(EPOCHS):
        # Batches of about one length waste little on padding.
        data = sorted(data, key=lambda example: len(example[0]) + random.uniform(0, 8))
        total = 0
        for step in random.permutation(steps):
            loss = loss_of(network, data[step * BATCH : (step + 1) * BATCH])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            schedule.step()
            total += loss.item()
        click.echo(f"Epoch {epoch + 1}: loss {total / steps:.3f}")
    return network.for_numpy()


@click.command(help=__doc__)
@click.argument("mans_voice", type=click.Path(exists=True, path_type=Path))
@click.argument("kokoro_voices", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--size", "sizes", type=click.Choice(SIZES), multiple=True, default=SIZES)
def main(mans_voice, kokoro_voices, folder, sizes):
    keep_freed_memory()
    encode_practice(mans_voice, kokoro_voices, folder)
    for size in sizes:
        save_file(train(examples(folder, size)), reader_file(size))


if __name__ == "__main__":
    main()
