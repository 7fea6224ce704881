"""Practice speech, revoiced and set in made-up rooms. A lot depends on its seed alone."""

import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from shiritori_device.audio import Samples, silence
from shiritori_device.hearing.phonemes import phonemes
from training.hearing.rooms import Rooms, Sound, at_pace
from training.hearing.vocoder import Analysis, analysed, revoiced
from training.hearing.voices import Said

NOBODY = 0.06  # the share of examples in which nothing is said at the table

Bank = Sequence[tuple[Said, Analysis]]
Kept = TypeVar("Kept")


class Example(NamedTuple):
    sounds: str
    samples: Samples


@dataclass(frozen=True)
class Practice:
    banks: Mapping[str, Bank]  # by speaker
    talkers: Sequence[Samples]
    music: Sequence[Samples]

    def lot(self, shares: Mapping[str, float], count: int, seed: int) -> Iterator[Example]:
        """`shares` says how often each speaker is heard."""
        random = np.random.default_rng(seed)
        rooms = Rooms(random, self.talkers, self.music)
        for speaker in random.choice(list(shares), count, p=list(shares.values())):
            if random.random() < NOBODY:
                yield Example("", rooms.nobody())
            else:
                sounds, speech = _speech(self.banks[speaker], random)
                yield Example(sounds, rooms.around(speech))


def kept(path: Path, make: Callable[[], Kept]) -> Kept:
    """Made once. The file appears whole or not at all."""
    if not path.exists():
        path.with_suffix(".partial").write_bytes(pickle.dumps(make()))
        path.with_suffix(".partial").replace(path)
    found: Kept = pickle.loads(path.read_bytes())
    return found


def bank(speech: Iterator[Said]) -> Bank:
    return [(said, analysed(said.samples)) for said in speech]


def _speech(source: Bank, random: np.random.Generator) -> tuple[str, Sound]:
    said, analysis = source[int(random.integers(len(source)))]
    sounds, samples = phonemes(said.reading), said.samples
    if random.random() < 0.5:
        frailty = random.uniform() * (random.random() < 0.6)
        return sounds, revoiced(analysis, random, frailty)
    pause = silence(random.uniform(0, 0.35))
    if random.random() < 0.12:  # more follows, perhaps more softly
        more, _ = source[int(random.integers(len(source)))]
        samples = np.concatenate([samples, pause, more.samples * random.uniform(0.55, 1)])
        sounds += phonemes(more.reading)
    elif random.random() < 0.05 and len(sounds) > 4:  # a false start
        start = samples[: random.integers(2400, 4000)]
        fading = np.linspace(6, 0, len(start)).clip(max=random.uniform(0.4, 1))
        samples = np.concatenate([start * fading, pause, silence(0.15), samples])
    return sounds, at_pace(samples, random.triangular(0.74, 1, 1.18))
