import numpy as np
import pyopenjtalk
import pytest

from shiritori_core.words import kana
from shiritori_core.words.themes import plain_words
from shiritori_device.audio import RATE, levels
from shiritori_device.language.speech import Ruby, VoiceStyle
from shiritori_device.speaking import reader
from shiritori_device.speaking.pronunciation import clauses
from shiritori_device.speaking.reader import Reader, chime


def phonemes(*sentence):
    """Of each clause, from the labels that the synthesiser is given."""
    labels = (pyopenjtalk.make_label(clause.words)[1:-1] for clause, _ in clauses(sentence))
    return ["".join(label.split("-")[1].split("+")[0] for label in each) for each in labels]


def spoken(*sentence, **style):
    return np.concatenate(list(Reader().read((sentence,), VoiceStyle(**style))))


@pytest.mark.parametrize(
    ("written", "reading", "said"),
    [
        ("はさみ", "はさみ", "hasami"),
        ("へちま", "へちま", "hechima"),
        ("は", "は", "ha"),
        ("へ", "へ", "he"),
        ("歯", "は", "ha"),
        ("はは", "はは", "haha"),
        ("このは", "このは", "konoha"),
        ("紅葉", "もみじ", "momiji"),
        ("紅葉", "こうよう", "kooyoo"),
        ("東海林さん", "とうかいりんさん", "tookairiNsaN"),
        ("髙橋 はな", "たかはし はな", "takahashihana"),
        ("しゃ", "しゃ", "sha"),
        ("すいか", "すいか", "suika"),
    ],
)
def test_a_ruby_is_said_as_its_reading(written, reading, said):
    assert phonemes("では、", Ruby(written, reading), "、ですね。") == ["dewa", said, "desUne"]


def test_the_games_words_are_said_as_read():
    for word in plain_words()[::15]:
        ((clause, _),) = clauses((Ruby(word.written, word.reading),))
        said = kana.to_hiragana("".join(part["pron"] for part in clause.words))
        assert kana.sound(said) == kana.sound(word.reading)


def test_a_particle_after_a_ruby_stays_a_particle():
    assert phonemes(Ruby("花", "はな"), "は、") == ["hanawa"]
    assert phonemes("『", Ruby("へ", "へ"), "』は、") == ["hewa"]


def test_homophones_keep_their_own_accents():
    rain, sweet = (next(clauses((Ruby(written, "あめ"),)))[0] for written in "雨飴")
    assert (rain.words[0]["acc"], sweet.words[0]["acc"]) == (1, 0)


def test_a_name_with_no_reading_is_read_from_its_writing():
    assert phonemes(Ruby("山田さん", ""), "、") == ["yamadasaN"]


@pytest.mark.parametrize("part", ["", "。", "😀", Ruby("", ""), Ruby("ー", "ー"), Ruby("っ", "っ")])
def test_an_unpronounceable_part_costs_nothing_else(part):
    assert len(spoken(part, "、どうぞ。")) >= len(spoken("どうぞ。"))


def test_a_kana_follows_a_pause_and_runs_on_into_its_particle():
    sentence = ("次は、『", Ruby("は", "は"), "』です。")
    _, from_the_kana = Reader().read((sentence,), VoiceStyle())
    assert not from_the_kana[: RATE // 5].any()
    assert phonemes(*sentence)[1].lower() == "hadesu"


def test_words_and_sentences_are_equally_loud():
    parts = [Ruby("き", "き"), Ruby("あ", "あ"), Ruby("寿司", "すし"), "ゆっくりで大丈夫ですよ。"]
    loudness = [np.quantile(levels(spoken(part)), 0.8) for part in parts]
    assert max(loudness) / min(loudness) < 1.5


def test_style_sets_speed_pitch_and_volume():
    def fundamental(samples):
        middle = samples[len(samples) // 3 : len(samples) // 3 + 1024]
        return RATE / (32 + np.correlate(middle, middle, "full")[1023:][32:160].argmax())

    usual = spoken("ありがとう。")
    assert len(spoken("ありがとう。", speed=0.6)) > 1.3 * len(usual)
    assert np.abs(usual).max() < np.abs(spoken("ありがとう。", volume=1)).max() / 1.5 < 1 / 1.5
    assert fundamental(spoken("まあ", pitch=-6)) < 0.8 * fundamental(spoken("まあ", pitch=0))
    assert np.abs(chime(0.2)).max() < np.abs(chime(0.5)).max() / 2


def test_only_new_clauses_are_synthesised_and_old_ones_are_forgotten(monkeypatch):
    made, voiced = [], reader.voiced
    monkeypatch.setattr(reader, "voiced", lambda w, *s: made.append(w[0]["pron"]) or voiced(w, *s))
    small = Reader(kept_clauses=2)
    for letter in "まさま":
        list(small.read((("『", Ruby(letter, letter), "』、から。"),), VoiceStyle()))
    assert made == ["マ", "カラ", "サ", "マ"]
