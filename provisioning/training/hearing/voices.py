"""The speech that the encoder practises on: recorded words, and synthesised words and sentences."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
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
from training.hearing.kokoro import Kokoro

OPENINGS = ("えーと、", "あの、", "えー、", "あ、", "じゃあ、", "うーん、", "そうねえ、", "ほな")
ENDINGS = (
    "です", "かな", "がいいわ", "はどう", "がない", "かしら", "だよ", "にいく", "をください",
    "でしょう", "やな", "にしようか", "ってあったね", "だったのよ",
)  # fmt: skip
LINES = Path(__file__).parents[1] / "meaning" / "lines"
SENTENCES = ("memory", "talk", "help", "pain", "toilet", "unwell")
MOST_MORAE = 16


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
    for words in islice(_phrases(random), count):
        samples = voice.say(words, random.uniform(0.8, 1.25), random.uniform(-4, 1))
        yield Said("open_jtalk", pronounced(words), samples)


def by_kokoro(voices: Path, count: int) -> Iterator[Said]:
    random, kokoro = np.random.default_rng(2), Kokoro(voices)
    for words in islice(_phrases(random), count):
        breaks = [n for n, word in enumerate(words) if not n or word["chain_flag"] != 1]
        groups = (words[a:b] for a, b in zip(breaks, [*breaks[1:], None], strict=True))
        samples = kokoro.say(list(filter(None, map(pronounced, groups))), random)
        yield Said("kokoro", pronounced(words), trimmed(samples))


def pronounced(words: Sequence[NJDFeature]) -> str:
    said = "".join(word["pron"] for word in words if word["mora_size"])
    return kana.to_hiragana(said.replace(DEVOICED, ""))


def trimmed(wave: Samples) -> Samples:
    """With no silence before or after it, and a peak of a half."""
    peak = np.abs(wave).max()
    audible = np.flatnonzero(np.abs(wave) > 0.015 * peak)
    return np.asarray(wave[max(audible[0] - 500, 0) : audible[-1] + 500] / (2 * peak))


def _phrases(random: np.random.Generator) -> Iterator[list[NJDFeature]]:
    """The recordings have few loanwords, commands, fillers or particles, so these have many."""
    nouns = [entry.written for entry in load_lexicon() if entry.common]
    everyday = [word.written for word in plain_words()]
    spoken = [form for forms in SPOKEN_FORMS.values() for form in forms]
    lines = [
        line for name in SENTENCES for line in (LINES / f"{name}.txt").read_text().splitlines()
    ]

    def one_of(texts: Sequence[str], chance: float = 1.0) -> str:
        return texts[int(random.integers(len(texts)))] if random.random() < chance else ""

    while True:
        word = one_of(everyday, 0.6) or one_of(nouns)
        answer = one_of(OPENINGS, 0.15) + word + one_of(ENDINGS, 0.2)
        words = analyse(one_of(spoken, 0.15) or one_of(lines, 0.2) or answer)
        if random.random() < 0.4:  # careful speakers whisper no vowels
            for each in words:
                each["pron"] = each["pron"].replace(DEVOICED, "")
        reading = pronounced(words)
        if kana.is_reading(reading) and len(kana.morae(reading)) <= MOST_MORAE:
            yield words
