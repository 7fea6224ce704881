"""From made-up phonemes to scores, with the real lexicon and no model."""

import numpy as np
import pytest

from shiritori_device.hearing.phonemes import ALPHABET, Phonemes, phonemes
from shiritori_device.hearing.scoring import scored, with_transcript
from shiritori_device.language.scores import SpeechScores
from shiritori_device.language.understanding import understand_speech
from shiritori_device.language.utterance import CALLS, Expectation, Outcome

SA = Expectation(starts=("さ",))


def clearly(*readings):
    """Several readings of one length are equally likely."""
    paths = ["_" + "_".join(phonemes(reading)) + "_" for reading in readings]
    frames = np.eye(len(ALPHABET))[[list(map(ALPHABET.index, path)) for path in paths]]
    return Phonemes(np.log(frames.mean(axis=0) + 1e-9))


def best(heard, expectation=SA):
    return scored(heard, expectation).readings[0]


def test_the_wanted_kana_settles_a_doubt_but_bends_no_clear_word():
    doubt = clearly("さくら", "まくら")
    assert best(doubt).reading == "さくら"
    assert best(doubt, Expectation(starts=("ま",))).reading == "まくら"
    assert best(clearly("まくら")).reading == "まくら"


@pytest.mark.parametrize("said", ["えーとさくらです", "さくらかな", "さくらさくら"])
def test_a_word_is_found_inside_its_wrapping(said):
    found = best(clearly(said))
    assert found.reading == "さくら" and found.probability > 0.85


def test_a_word_keeps_an_end_that_looks_like_a_wrapping():
    assert best(clearly("さかな")).reading == "さかな"


@pytest.mark.parametrize("said", ["しにたい", "きえたい", "さむい", "てがいたい"])
def test_a_call_that_is_on_no_list_or_sounds_like_a_noun_is_still_a_call(said):
    assert best(clearly(said), Expectation(starts=(said[0],))).intent in CALLS


def test_a_word_that_whisper_miswrote_in_a_sentence_is_asked_about():
    shi = Expectation(starts=("し",))
    scores = with_transcript(scored(clearly("しーたけわどげんね"), shi), "仕田家は、土原根", shi)
    utterance = understand_speech(scores, shi)
    assert (utterance.outcome, utterance.readings) == (Outcome.CONFIRM, ("しいたけ",))


@pytest.mark.parametrize(
    ("transcript", "asks"), [("そろそろお暇して家へ戻ります", True), ("胸が苦しい", False)]
)
def test_a_wish_that_is_only_inferred_from_a_transcript_is_asked_about(transcript, asks):
    utterance = understand_speech(SpeechScores(transcript=transcript), SA)
    assert (utterance.outcome, utterance.asks) == (Outcome.HELP, asks)


def test_talk_is_unlisted_and_no_sound_is_silence():
    talk = scored(clearly("きのーまごがきてね"), SA)
    assert talk.unlisted > 0.9 and talk.sounded == "きのーまごがきてね"
    assert scored(clearly(""), SA).silence > 0.9
