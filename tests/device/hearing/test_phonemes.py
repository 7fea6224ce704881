from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from shiritori_core.words.lexicon import load_lexicon
from shiritori_device.hearing.phonemes import ALPHABET, Phonemes, phonemes, spelt


def frames_of(path):
    return np.log(np.eye(len(ALPHABET))[[ALPHABET.index(sound) for sound in path]] + 1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_a_words_likelihood_is_the_sum_over_every_path_that_spells_it(seed):
    sounds, length = ALPHABET[:4], 5
    frames = np.zeros((length, len(ALPHABET)), np.float32)
    frames[:, : len(sounds)] = np.random.default_rng(seed).dirichlet([2] * len(sounds), length)
    expected = defaultdict(float)
    for path in product(range(len(sounds)), repeat=length):
        word = "".join(sounds[label] for label, _ in groupby(path) if label)
        expected[word] += frames[range(length), path].prod()

    found = np.exp(Phonemes(np.log(frames + 1e-9)).log_likelihoods(list(expected)))

    assert found == pytest.approx(list(expected.values()), rel=1e-4)


def test_a_held_sound_is_read_once():
    assert Phonemes(frames_of("__oo::_j_ii_")).likeliest == "o:ji"


def test_a_word_too_long_for_the_sound_is_unlikely_but_still_has_a_score():
    fitting, too_long = Phonemes(frames_of("ka")).log_likelihoods(["ka", "kakigo:ri"])
    assert -np.inf < too_long < fitting - 100


def test_a_long_silence_neither_costs_a_word_anything_nor_joins_two_sounds():
    heard = Phonemes(frames_of("_" * 50 + "a" + "_" * 50 + "a"))
    twice, once = heard.log_likelihoods(["aa", "a"])
    assert twice == pytest.approx(0, abs=0.01) and once < -10


def test_every_common_noun_can_be_spelt_in_the_alphabet():
    used = {sound for entry in load_lexicon() if entry.common for sound in phonemes(entry.reading)}
    assert used == set(ALPHABET[1:])


@pytest.mark.parametrize(
    "reading", ["えーとさくら", "しょーゆ", "がっきゅー", "じてんしゃ", "つち"]
)
def test_phonemes_are_spelt_back_into_kana(reading):
    assert spelt(phonemes(reading)) == reading


def test_a_stray_consonant_is_not_spelt():
    assert spelt("kiQSsu:g") == "きっすー"


@pytest.mark.parametrize(
    ("reading", "sounds"),
    [
        ("しょうゆ", "So:yu"),
        ("きゃっか", "kyaQka"),
        ("こーひー", "ko:hi:"),
        ("こおひい", "ko:hi:"),
        ("はなぢ", "hanaji"),
        ("ふぃるむ", "hirumu"),
        ("てぃっしゅ", "tiQSu"),
    ],
)
def test_phonemes(reading, sounds):
    assert phonemes(reading) == sounds
