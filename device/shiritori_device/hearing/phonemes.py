"""Readings as strings of speech sounds, and how well each fits what the encoder heard."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from shiritori_core.words import kana

ALPHABET = "_aiueo:NQkgszSjtdCcnhbpmyrw"  # the first is CTC's blank: no new sound in this frame
# However sure the network is, a phoneme that it missed costs a word no more than this.
FAINTEST = 1e-6
FRAME = 320  # samples
SURE_BLANK = 0.9995
DOUBTED_BLANK = 0.1  # brings out the sounds that were only half heard

_ROWS = {
    "": "あいうえお", "k": "かきくけこ", "g": "がぎぐげご", "s": "さ・すせそ", "z": "ざ・ずぜぞ",
    "t": "た・・てと", "d": "だ・・でど", "n": "なにぬねの", "h": "はひふへほ", "b": "ばびぶべぼ",
    "p": "ぱぴぷぺぽ", "m": "まみむめも", "y": "や・ゆ・よ", "r": "らりるれろ", "w": "わ・・・・",
    "<": "ぁぃぅぇぉ", "<y": "ゃ・ゅ・ょ",
}  # fmt: skip
_LETTERS = str.maketrans(
    {
        letter: consonant + vowel
        for consonant, row in _ROWS.items()
        for letter, vowel in zip(row, "aiueo", strict=True)
    }
    | {"し": "Si", "じ": "ji", "ち": "Ci", "つ": "cu", "ん": "N", "っ": "Q", "ゎ": "<wa"}
)
_BEFORE_SMALL_KANA = re.compile("(?<=[SjC])i<y|[aiueo]?<")
_LONG_VOWEL = re.compile(r"([aiueo])\1+")


def phonemes(reading: str) -> str:
    """しょうゆ is So:yu."""
    letters = _BEFORE_SMALL_KANA.sub("", kana.sound(reading).translate(_LETTERS))
    return _LONG_VOWEL.sub(lambda vowels: f"{vowels[1]}:", letters)


def spelt(sounds: str) -> str:
    """Back into kana. A consonant with no vowel is dropped."""
    return "".join(_KANA.get(mora, "") for mora in _MORA.findall(sounds))


_MORA = re.compile("[:NQ]|[^aiueo:NQy]?y?[aiueo]")
_SYLLABLES = [
    *(first + small for first in "きぎしじちにひびぴみり" for small in "ゃゅょ"),
    *"".join(letters for row, letters in _ROWS.items() if "<" not in row).replace("・", ""),
    *"しじちつんっ",
]  # fmt: skip
_KANA = {phonemes(syllable): syllable for syllable in _SYLLABLES} | {":": "ー"}


def labels(sounds: str) -> list[int]:
    return [ALPHABET.index(sound) for sound in sounds if sound in ALPHABET]


class Phonemes:
    """How probable each phoneme is in each frame."""

    def __init__(self, log_probabilities: NDArray[np.float32]) -> None:
        frames = np.maximum(np.exp(log_probabilities, dtype=np.float64), FAINTEST)
        self.likeliest = _read(frames)
        self.fullest = _read(frames * [DOUBTED_BLANK, *[1] * (len(ALPHABET) - 1)])
        self.spoken = np.flatnonzero(frames.argmax(axis=1)) * FRAME  # where each sound was
        # A run of sure blanks scores as one does, and most frames are in such a run.
        is_blank = frames[:, 0] > SURE_BLANK
        self._frames = frames[np.append(True, ~(is_blank[1:] & is_blank[:-1]))]

    def log_likelihoods(self, words: Sequence[str]) -> NDArray[np.float64]:
        """CTC's forward algorithm, for all the words at once."""
        spelt = list(map(labels, words))
        ends = 2 * np.array(list(map(len, spelt)))
        states = np.zeros((len(words), ends.max() + 1), int)  # a blank around each phoneme
        for row, word in zip(states, spelt, strict=True):
            row[1 : 2 * len(word) : 2] = word
        may_skip = states[:, 2:] != states[:, :-2]
        is_used = np.arange(states.shape[1]) <= ends[:, None]
        forward, total = np.zeros(states.shape), np.zeros(len(words))
        forward[:, 0] = 1
        for frame in self._frames:
            reached = forward.copy()
            reached[:, 1:] += forward[:, :-1]
            reached[:, 2:] += forward[:, :-2] * may_skip
            reached *= frame[states] * is_used
            scale = reached.sum(axis=1)
            forward, total = reached / scale[:, None], total + np.log(scale)
        finished = (forward * (np.arange(states.shape[1]) >= ends[:, None] - 1)).sum(axis=1)
        return np.asarray(total + np.log(np.maximum(finished, np.finfo(float).tiny)))


def _read(frames: NDArray[np.float64]) -> str:
    return "".join(ALPHABET[label] for label, _ in groupby(frames.argmax(axis=1).tolist()) if label)
