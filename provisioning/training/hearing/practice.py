"""What the encoders make of practice speech in made-up rooms. It is slow, so it is kept."""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from shiritori_device.audio import RATE, Samples, silence
from shiritori_device.hearing.phonemes import phonemes
from shiritori_device.hearing.whisper import Whisper
from training.hearing.rooms import Rooms
from training.hearing.vocoder import Analysis, analysed, revoiced
from training.hearing.voices import SYNTHESISED, Said

LOT = 500
SYNTHESISED_SHARE = 0.25

Bank = Sequence[tuple[Said, Analysis]]
Kept = TypeVar("Kept")


class Banks(NamedTuple):
    recorded: Bank
    open_jtalk: Bank


class Encoded(NamedTuple):
    speaker: str
    sounds: str
    frames: NDArray[np.float16]


def kept(path: Path, make: Callable[[], Kept]) -> Kept:
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    found: Kept = pickle.loads(path.read_bytes())
    return found


def sha256(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def bank(speech: Iterator[Said]) -> Bank:
    return [(said, analysed(said.samples)) for said in speech]


def encoded_lot(banks: Banks, whisper: Whisper, seed: int) -> list[Encoded]:
    return [
        Encoded(speaker, sounds, whisper.glance(samples).astype(np.float16))
        for speaker, sounds, samples in _lot(banks, np.random.default_rng(seed))
    ]


def _lot(banks: Banks, random: np.random.Generator) -> Iterator[tuple[str, str, Samples]]:
    rooms = Rooms(random)
    for _ in range(LOT):
        if random.random() < 0.02:
            noise = rooms.noise(round(random.uniform(0.5, 1.5) * RATE))
            yield SYNTHESISED, "", noise.astype(np.float32)
            continue
        source = banks.open_jtalk if random.random() < SYNTHESISED_SHARE else banks.recorded
        said, analysis = source[int(random.integers(len(source)))]
        sounds, samples = phonemes(said.reading), said.samples
        if random.random() < 0.75:
            samples = revoiced(analysis, random, random.uniform() * (random.random() < 0.6))
        elif random.random() < 0.25:  # more follows, in the same voice and perhaps more softly
            more, _ = source[int(random.integers(len(source)))]
            if more.speaker == said.speaker:
                pause, level = silence(random.uniform(0, 0.4)), np.float32(random.uniform(0.5, 1))
                samples = np.concatenate([samples, pause, more.samples * level])
                sounds += phonemes(more.reading)
        yield said.speaker, sounds, rooms.around(samples)
