import pytest

from shiritori_device.hearing.opinion import guess_from
from shiritori_device.hearing.phonemes import distances, phonemes
from shiritori_device.language.utterance import Expectation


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


@pytest.mark.parametrize(
    ("one", "other", "deaf_ear"),
    [
        ("おじさん", "おじいさん", "length_blind"),
        ("からす", "がらす", "voicing_blind"),
        ("かい", "たい", "place_blind"),
        ("さくら", "まくら", "vowels_only"),
    ],
)
def test_each_ear_misses_its_own_kind_of_difference(one, other, deaf_ear):
    pair = [phonemes(one)], [phonemes(other)]
    assert distances(*pair, deaf_ear) == 0
    assert distances(*pair, "exact") == 1


@pytest.mark.parametrize("transcript", ["橋", "箸", "ハシ", "はしはし", "えーと、橋です"])
def test_a_transcript_is_heard_as_its_sound(transcript):
    assert "はし" in guess_from(transcript, 0, 1, Expectation()).readings


def test_a_doubled_word_may_also_be_one_word():
    assert {"いろいろ", "いろ"} <= set(guess_from("いろいろ", 0, 1, Expectation()).readings)


@pytest.mark.parametrize("phrase", ["ご視聴ありがとうございました", "おやすみなさい"])
def test_whispers_stock_phrases_are_dropped(phrase):
    assert guess_from(phrase, 0, 1, Expectation()).is_talk
    assert guess_from(f"りんご{phrase}", 0, 1, Expectation()).readings == ("りんご",)
