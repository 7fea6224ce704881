"""Trains hearing/phonemes-*.safetensors. Needs the `training` extra.

WORDS is a folder of recorded words. WORK keeps the encoded speech for the next run, and gets the
readers as they were before they heard the left-out speaker: the weights are fitted with those.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click
import pyopenjtalk
from safetensors.numpy import load_file, save_file

from shiritori_core.settings import load_settings
from shiritori_device.hearing.models import PROFILES, model_folder
from shiritori_device.hearing.phoneme_reader import labels, reader_file
from shiritori_device.hearing.whisper import Whisper, keep_freed_memory
from training.hearing import voices
from training.hearing.network import Example, Learner
from training.hearing.practice import Banks, Encoded, bank, encoded_lot, kept, sha256

LOTS = {"base": range(24), "small": range(100, 104)}  # their seeds
OPEN_JTALK_PHRASES = 700
LEFT_OUT = "man"
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def train_base(encoded: Sequence[Encoded], work: Path, inputs: dict[str, str]) -> None:
    fewer, shipped = examples(encoded, without=LEFT_OUT), reader_file("base")
    learner = Learner(fewer)
    click.echo(list(learner.learn(fewer, epochs=6, pace=3e-3)))
    save_file(learner.weights(), work / shipped.name, inputs)
    click.echo(list(learner.learn(examples(encoded), epochs=4, pace=1.5e-3)))
    save_file(learner.weights(), shipped, inputs)


def train_small(encoded: Sequence[Encoded], work: Path, inputs: dict[str, str]) -> None:
    """Its encoder is too slow to make examples by the ten thousand, so it goes on from the last."""
    fewer, shipped = examples(encoded, without=LEFT_OUT), reader_file("small")
    inputs = inputs | {"start_sha256": sha256([shipped])}
    learner = Learner(fewer, start=load_file(shipped))
    click.echo(list(learner.learn(fewer, epochs=4, pace=8e-4)))
    for path in (work / shipped.name, shipped):
        save_file(learner.weights(), path, inputs)


def examples(encoded: Sequence[Encoded], without: str | None = None) -> list[Example]:
    return [(each.frames, labels(each.sounds)) for each in encoded if each.speaker != without]


def hashes(words: Path, model: Path) -> dict[str, str]:
    return {
        "words_sha256": sha256(sorted(words.iterdir())),
        "voice_sha256": sha256([Path(pyopenjtalk.DEFAULT_HTS_VOICE.decode())]),
        "whisper_sha256": sha256([model / "model.bin"]),
    }


@click.command(help=__doc__)
@click.argument("words", type=FOLDER)
@click.argument("work", type=FOLDER)
@click.option("--size", "sizes", type=click.Choice(list(LOTS)), multiple=True)
def main(words: Path, work: Path, sizes: Sequence[str]) -> None:
    keep_freed_memory()
    speech = {
        "recorded": voices.recorded(words),
        "open_jtalk": voices.by_open_jtalk(OPEN_JTALK_PHRASES),
    }
    banks = Banks(*(kept(work / f"{name}.pk", partial(bank, speech[name])) for name in speech))
    for size in sizes or PROFILES["standard"]:
        model = model_folder(load_settings(), size)
        whisper = Whisper(model, threads=1)
        encoded = [
            example
            for seed in LOTS[size]
            for example in kept(
                work / f"{size}-{seed}.pk", partial(encoded_lot, banks, whisper, seed)
            )
        ]
        train = train_base if size == "base" else train_small
        train(encoded, work, hashes(words, model))


if __name__ == "__main__":
    main()
