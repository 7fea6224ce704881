import numpy as np
import pytest

from shiritori_device.audio import RATE, silence
from shiritori_device.hearing.foreground import foreground


def syllables(seconds, decibels=0):
    time = np.arange(round(seconds * RATE)) / RATE
    wave = np.sin(2 * np.pi * 220 * time) * np.sin(2 * np.pi * 3 * time)
    return (wave * 10 ** (decibels / 20)).astype(np.float32)


def test_a_word_is_cut_out_of_the_talk_around_it_with_room_for_its_soft_ends():
    word = syllables(0.5)
    kept = foreground(np.concatenate([syllables(2, -12), word, syllables(2, -12)]))
    assert len(word) + 0.4 * RATE < len(kept) < len(word) + RATE
    assert np.sum(kept**2) > np.sum(word**2)


@pytest.mark.parametrize(
    "parts",
    [
        [silence(1), syllables(0.5), syllables(2, -14)],
        [silence(0.5), syllables(1, -12), syllables(0.5), syllables(1, -12), silence(0.5)],
        [syllables(5)],
        [silence(2)],
        [syllables(0.005)],
    ],
    ids=["a soft remark after a word", "one loud word in a sentence", "talk", "silence", "a click"],
)
def test_nothing_is_cut_when_there_is_no_background(parts):
    recording = np.concatenate(parts)
    assert len(foreground(recording)) == len(recording)
