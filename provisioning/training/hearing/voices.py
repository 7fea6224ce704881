"""The speech that the phoneme readers practise on: recorded words, and synthesised phrases."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyopenjtalk
from pyopenjtalk.htsengine import HTSEngine
from pyopenjtalk.types import NJDFeature

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import plain_words
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.audio import read_audio
from shiritori_device.language.intents import SPOKEN_FORMS
from shiritori_device.speaking.pronunciation import DEVOICED
from shiritori_device.speaking.synthesiser import analyse

OPENINGS = ("えーと、", "あの、", "もう", "ちょっと", "じゃあ、", "うーん、", "そうねえ、", "ほな")
ENDINGS = (
    "です", "かな", "がいいわ", "はどう", "がない", "かしら", "だよ", "にいく", "をください",
    "でしょう", "やな", "にしようか", "ってあったね", "だったのよ",
)  # fmt: skip
MOST_MORAE = 16
SYNTHESISED = "synthesised"


@dataclass(frozen=True)
class Said:
    speaker: str
    reading: str
    samples: Samples


class HtsVoice:
    """Open JTalk with any voice: its own, unless a file is named."""

    def __init__(self, file: Path | None = None) -> None:
        self._engine = HTSEngine(bytes(file) if file else pyopenjtalk.DEFAULT_HTS_VOICE)

    def say(self, words: list[NJDFeature], speed: float, pitch: float = 0.0) -> Samples:
        self._engine.set_speed(speed)
        self._engine.add_half_tone(pitch)
        wave = self._engine.synthesize(pyopenjtalk.make_label(words))
        count = len(wave) * RATE // self._engine.get_sampling_frequency()
        return trimmed(np.fft.irfft(np.fft.rfft(wave), count).astype(np.float32))


def recorded(folder: Path) -> Iterator[Said]:
    """`folder` has an `index.tsv` of `file`, `speaker` and `reading`."""
    with (folder / "index.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield Said(row["speaker"], row["reading"], trimmed(read_audio(folder / row["file"])))


def by_open_jtalk(count: int) -> Iterator[Said]:
    random, voice = np.random.default_rng(1), HtsVoice()
    for words in _phrases(random, count):
        samples = voice.say(words, random.uniform(0.7, 1.2), random.uniform(-4, 1))
        yield Said(SYNTHESISED, pronounced(words), samples)


def pronounced(words: Sequence[NJDFeature]) -> str:
    said = "".join(word["pron"] for word in words if word["mora_size"])
    return kana.to_hiragana(said.replace(DEVOICED, ""))


def trimmed(wave: Samples) -> Samples:
    """With no silence before or after it, and a peak of a half."""
    peak = np.abs(wave).max()
    audible = np.flatnonzero(np.abs(wave) > 0.015 * peak)
    return np.asarray(wave[max(audible[0] - 500, 0) : audible[-1] + 500] / (2 * peak))


def _phrases(random: np.random.Generator, count: int) -> Iterator[list[NJDFeature]]:
    """The recordings have few loanwords, commands or particles, so these have many."""
    nouns = [entry.written for entry in load_lexicon() if entry.common]
    everyday = [word.written for word in plain_words()]
    spoken = [form for forms in SPOKEN_FORMS.values() for form in forms]

    def one_of(texts: Sequence[str], chance: float = 1.0) -> str:
        return texts[int(random.integers(len(texts)))] if random.random() < chance else ""

    while count:
        picked = (
            one_of(everyday, 0.6) or one_of(nouns) for _ in range(random.choice((1, 1, 1, 2)))
        )
        text = one_of(spoken, 0.15) or one_of(OPENINGS, 0.15) + "".join(picked) + one_of(
            ENDINGS, 0.25
        )
        words = analyse(text)
        if random.random() < 0.4:  # careful speakers whisper no vowels
            for word in words:
                word["pron"] = word["pron"].replace(DEVOICED, "")
        reading = pronounced(words)
        if kana.is_reading(reading) and len(kana.morae(reading)) <= MOST_MORAE:
            count -= 1
            yield words
