"""The real models, on synthesised speech."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from shiritori_core.words.themes import plain_words
from shiritori_device.agent.vad import speech_in
from shiritori_device.audio import RATE, silence
from shiritori_device.hearing.recogniser import Attempt
from shiritori_device.hearing.transcriber import Transcriber
from shiritori_device.language.question import Question
from shiritori_device.language.scores import Reading
from shiritori_device.language.utterance import (
    CALLS,
    Expectation,
    Intent,
    Means,
    Outcome,
    Utterance,
)
from shiritori_device.speaking.synthesiser import synthesise
from training.hearing.trials import VOICES

SA = Expectation(starts=("さ",))


@cache
def said(text, speed=0.9, pitch=0.0):
    return speech_in(synthesise(text, speed, pitch))


def heard(recogniser, text, expectation=SA, **voice):
    return recogniser.hear(said(text, **voice), expectation).utterance


@pytest.mark.parametrize(
    "text", ["さくら", "えーと、さくらです", "えーとさくらです", "さくら、さくら"]
)
def test_a_word_is_taken_alone_or_inside_a_phrase(recogniser, text):
    utterance = heard(recogniser, text)
    assert (utterance.outcome, utterance.readings) == (Outcome.WORD, ("さくら",))


@pytest.mark.parametrize(("word", "starts"), [("まくら", "さ"), ("みかん", "み")])
def test_a_word_that_breaks_a_rule_is_reported_as_said(recogniser, word, starts):
    assert heard(recogniser, word, Expectation(starts=(starts,))).readings == (word,)


@pytest.mark.parametrize(
    ("text", "starts", "speed", "pitch"),
    [
        ("助けて", "た", 0.7, -4.0),
        ("足が痛いの", "あ", 1.15, 2.0),
        ("気持ち悪い", "き", 0.9, -2.0),
        ("苦しい", "く", 0.9, -2.0),
        ("苦しい", "く", 0.7, -4.0),
        ("吐きそう", "は", 0.9, 2.0),
        ("帰りたい", "か", 1.15, -1.0),
        ("すみません、さっきからお手洗いに行きたいんですけど", "す", 0.8, 0.0),
    ],
)
def test_a_call_is_not_forced_onto_a_noun_with_the_wanted_kana(
    recogniser, text, starts, speed, pitch
):
    utterance = heard(recogniser, text, Expectation(starts=(starts,)), speed=speed, pitch=pitch)
    assert utterance.outcome is Outcome.HELP
    assert utterance.intent in CALLS


def test_a_command_that_is_also_a_noun_keeps_its_reading(recogniser):
    utterance = heard(recogniser, "終わり", Expectation(starts=("お",)))
    assert (utterance.intent, utterance.readings) == (Intent.FINISH, ("おわり",))


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("はい", Intent.YES),
        ("うん", Intent.YES),
        ("ええ", Intent.YES),
        ("いいえ", Intent.NO),
        ("違う", Intent.UNDO),
    ],
)
def test_the_answer_to_a_question(recogniser, text, intent):
    # Not through the VAD, which takes the synthesiser's うん for a hum.
    samples = np.concatenate([silence(0.3), synthesise(text, 0.9), silence(0.2)])
    assert recogniser.hear(samples, Expectation(yes_or_no=True)).utterance.intent is intent


@pytest.mark.parametrize(("speed", "pitch"), VOICES)
def test_a_no_is_never_taken_for_a_yes(recogniser, speed, pitch):
    utterance = heard(recogniser, "いいえ", Expectation(yes_or_no=True), speed=speed, pitch=pitch)
    assert utterance.intent is not Intent.YES


def test_a_command_in_dialect(recogniser):
    assert heard(recogniser, "わからへん", pitch=2.0).intent is Intent.HINT


def test_a_theme_is_chosen_by_a_name_that_no_dictionary_has(recogniser):
    choosing = Expectation(choices=("たべもの", "どうぶつ", "うみのいきもの"))
    utterance = heard(recogniser, "海の生き物", choosing)
    assert (utterance.outcome, utterance.readings) == (Outcome.WORD, ("うみのいきもの",))
    assert utterance.text


def test_a_themes_own_word_is_heard_though_the_lexicon_lacks_it(recogniser):
    themed = Expectation(starts=("さ",), favoured=frozenset({"さくらまる"}))
    assert heard(recogniser, "さくらまる", themed).readings == ("さくらまる",)


def test_a_refused_reading_is_not_offered_again_and_nothing_is_taken_in_its_place(recogniser):
    refusing = Expectation(starts=("さ",), refused=frozenset({"さくら"}), retry=True)
    utterance = heard(recogniser, "さくら", refusing)
    assert "さくら" not in utterance.readings + utterance.candidates
    assert utterance.outcome in (Outcome.CONFIRM, Outcome.AGAIN)


def test_a_repeat_is_pooled_with_the_first_attempt_but_a_new_word_wins(recogniser):
    retry = Expectation(starts=("さ",), retry=True)
    first = Attempt(Utterance(Outcome.AGAIN), (Reading("桜", "さくら", 0.5),))
    alone, pooled = (recogniser.hear(said("さくら"), retry, earlier) for earlier in (None, first))
    assert pooled.utterance.confidence > alone.utterance.confidence
    assert recogniser.hear(said("さかな"), retry, first).utterance.readings == ("さかな",)


def test_talk_is_no_move_but_its_words_are_kept(recogniser):
    utterance = heard(recogniser, "さっき息子から電話がありましてね")
    assert (utterance.outcome, utterance.means) == (Outcome.NONE, Means.TALK)
    assert "電話" in utterance.said


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("りんご、あまいわね", "りんご"),
        ("りんご、あれはおいしいねえ", "りんご"),
        ("こけしがいいわ、昔たくさん集めていたのよ", "こけし"),
    ],
)
def test_a_word_is_found_in_a_sentence_and_not_joined_to_what_follows(recogniser, text, word):
    assert heard(recogniser, text, Expectation(starts=(word[0],))).readings == (word,)


def test_a_word_in_a_sentence_is_asked_about_before_it_is_held_against_a_rule(recogniser):
    utterance = heard(recogniser, "そうですねえ、それじゃあ、りんごにしておきましょうかねえ")
    assert (utterance.outcome, utterance.readings) == (Outcome.CONFIRM, ("りんご",))


def test_a_call_at_the_end_of_a_long_story_is_heard(recogniser):
    story = (
        "若い頃は毎朝五時に起きて畑に出てね、夏には茄子やきゅうりがたくさんとれて、"
        "近所の人にも分けてあげたものですよ、あら、なんだか胸が苦しくなってきたわ"
    )
    assert len(said(story)) > 12 * RATE
    utterance = heard(recogniser, story)
    assert utterance.outcome is Outcome.HELP
    assert "畑" in utterance.said


@pytest.mark.parametrize("text", ["さつまいも", "えーと、さくらです", "助けて", "ヒント"])
def test_a_word_a_command_or_a_short_call_needs_no_transcript(recogniser, monkeypatch, text):
    monkeypatch.delattr(Transcriber, "transcript")
    assert heard(recogniser, text).outcome in (Outcome.WORD, Outcome.COMMAND, Outcome.HELP)


def test_a_slip_is_not_bent_into_the_riddles_answer(recogniser):
    answer = replace(plain_words()[0], written="お玉杓子", reading="おたまじゃくし", other_names=())
    asking = Expectation(
        favoured=frozenset({answer.reading}),
        suggested=answer.reading,
        question=Question.with_answer(answer),
    )
    assert heard(recogniser, "おたまじゃくし", asking).readings == ("おたまじゃくし",)
    slip = heard(recogniser, "オタマジャクチ", asking)
    assert slip.outcome is not Outcome.WORD or slip.readings != ("おたまじゃくし",)


@pytest.mark.parametrize(
    "samples",
    [silence(0), silence(0.001), silence(1), np.random.default_rng(0).normal(0, 0.02, 10 * RATE)],
    ids=["nothing", "a millisecond", "silence", "ten seconds of hiss"],
)
def test_no_speech_is_no_move_even_when_the_stock_phrase_would_fit(recogniser, samples):
    attempt = recogniser.hear(samples.astype(np.float32), Expectation(starts=("ご",)))
    assert (attempt.utterance.outcome, attempt.utterance.means) == (Outcome.NONE, None)
