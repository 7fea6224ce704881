"""Reads speech aloud clause by clause, so that the first is heard while the rest is made."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from shiritori_device.audio import RATE, Samples, silence
from shiritori_device.language.speech import Speech, VoiceStyle
from shiritori_device.speaking.pronunciation import Clause, clauses
from shiritori_device.speaking.synthesiser import voiced

KEPT_CLAUSES = 256  # about 20 MiB
CHIME_NOTES = (659.3, 523.3)  # low enough for old ears
CHIME_NOTE_SECONDS = 0.8


class Reader:
    def __init__(self, kept_clauses: int = KEPT_CLAUSES) -> None:
        self._voiced = lru_cache(kept_clauses)(_voiced)

    def read(self, speech: Speech, style: VoiceStyle) -> Iterator[Samples]:
        """Each step blocks while it synthesises one clause."""
        pause = 0.0
        for sentence in speech:
            for clause, pause_after in clauses(sentence):
                samples = self._voiced(clause, style.speed, style.pitch)
                yield np.concatenate([silence(pause), _at_volume(samples, style.volume)])
                pause = pause_after / style.speed


def chime(volume: float) -> Samples:
    time = np.arange(round(CHIME_NOTE_SECONDS * RATE)) / RATE
    envelope = 0.6 * np.minimum(time / 0.02, 1) * (1 - time / CHIME_NOTE_SECONDS) ** 2
    notes = [envelope * np.sin(2 * np.pi * note * time) for note in CHIME_NOTES]
    return _at_volume(np.concatenate(notes, dtype=np.float32), volume)


def _voiced(clause: Clause, speed: float, pitch: float) -> Samples:
    return voiced(clause.words, speed * clause.pace, pitch)


def _at_volume(samples: Samples, volume: float) -> Samples:
    # Squared, so that equal steps of the setting sound roughly equal.
    return samples * np.float32(volume**2)
