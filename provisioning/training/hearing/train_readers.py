"""Trains hearing/phonemes-*.safetensors. Needs the `training` extra.

WORDS is a folder of recorded words. WORK keeps the encoded speech for the next run, and gets the
readers as they were before they heard the left-out speaker: the weights are fitted with those.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click
import pyopenjtalk
from safetensors.numpy import save_file

from shiritori_core.settings import load_settings
from shiritori_device.hearing.models import PROFILES, model_folder
from shiritori_device.hearing.phoneme_reader import labels, reader_file
from shiritori_device.hearing.whisper import Whisper, keep_freed_memory
from training.hearing import voices
from training.hearing.network import Learner
from training.hearing.practice import Banks, Encoded, bank, encoded_lot, kept, sha256

LOTS = {"base": 24, "small": 10}
OPEN_JTALK_PHRASES = 700
LEFT_OUT = "man"
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def train(encoded: Sequence[Encoded], size: str, work: Path, inputs: dict[str, str]) -> None:
    every = [(e.frames, labels(e.sounds)) for e in encoded]
    fewer = [(e.frames, labels(e.sounds)) for e in encoded if e.speaker != LEFT_OUT]
    learner = Learner(fewer)
    for examples, epochs, pace, path in (
        (fewer, 6, 3e-3, work / reader_file(size).name),
        (every, 4, 1.5e-3, reader_file(size)),
    ):
        for loss in learner.learn(examples, epochs, pace):
            click.echo(f"{size}, {len(examples)} examples: loss {loss:.3f}")
        save_file(learner.weights(), path, inputs)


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
            for seed in range(LOTS[size])
            for example in kept(
                work / f"{size}-{seed}.pk", partial(encoded_lot, banks, whisper, seed)
            )
        ]
        train(encoded, size, work, hashes(words, model))


if __name__ == "__main__":
    main()
