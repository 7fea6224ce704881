import csv
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shiritori_core.words import kana
from shiritori_core.words.themes import plain_words
from shiritori_device.language.intents import SPOKEN_FORMS, intent_of
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import CALLS, Intent, Outcome

CASES = Path(__file__).parents[2] / "cases"
UTTERANCES = (CASES / "utterances.tsv").read_text(encoding="utf-8").splitlines()
MEANINGS = tomllib.loads((CASES / "meanings.toml").read_text(encoding="utf-8"))


def meaning(text):
    utterance = understand(text)
    if utterance.outcome is Outcome.WORD:
        return "word" if utterance.known else "unknown"
    return utterance.intent or "talk"


@pytest.mark.parametrize("row", list(csv.DictReader(UTTERANCES, delimiter="\t")), ids=str)
def test_utterance(row):
    meant = meaning(row["said"])
    assert ("alert" if meant in CALLS else meant) == row["means"]


@pytest.mark.parametrize("expected", MEANINGS)
def test_every_way_to_say(expected):
    meanings = {text: meaning(text) for text in MEANINGS[expected].split()}
    assert {text: meant for text, meant in meanings.items() if meant != expected} == {}


@pytest.mark.parametrize("intent", [intent for intent in Intent if SPOKEN_FORMS[intent]])
def test_each_spoken_form_is_kana_that_means_its_intent(intent):
    assert all(map(kana.is_reading, SPOKEN_FORMS[intent]))
    assert {intent_of(form) for form in SPOKEN_FORMS[intent]} == {intent}


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        *[(text, ("かえる",)) for text in ("かえる", "帰る", "カエル", "蛙", "えーと、かえるかな")],
        ("終わりです", ("おわり",)),
        ("トイレ", ("といれ",)),
        ("遺体", ("いたい",)),
        ("はい", ("はい",)),
        *[(text, ()) for text in ("痛い", "いたいよ", "帰るわ", "トイレに行きたい", "たすけて")],
    ],
)
def test_only_a_lone_noun_can_also_be_an_answer(text, readings):
    utterance = understand(text)
    assert utterance.intent
    assert utterance.readings[:1] == readings


@pytest.mark.parametrize(
    "said",
    [
        "さ、さ、さくら",
        "さく、ら",
        "さくらさくら",
        "さくらー",
        "さくら〜",
        "さくらだね",
        "じゃあ、桜にします",
        "えーとさくらでいいですか",
        "そうですねえ、桜はどうかしら",
        "かさ、さくら",
        "何だろう、わかった、さくら",
        "さとう、じゃなくて、さくらでーす",
        "『さ』だから、さくら",
        "サクラ。おやすみなさい。",
    ],
)
def test_the_word_is_found_in_its_wrapping(said):
    assert understand(said).readings == ("さくら",)


def test_no_word_that_the_device_plays_is_taken_for_something_else():
    for word in plain_words():
        for said in (word.reading, word.written, f"えーと、{word.reading}です"):
            utterance = understand(said)
            assert utterance.known, said
            assert kana.sound(word.reading) in map(kana.sound, utterance.readings), said


def test_an_unknown_word_keeps_its_guess_unless_a_staff_theme_has_it():
    unknown = understand("えーと、ヌペソギです")
    assert (unknown.outcome, unknown.known, unknown.readings) == ("word", False, ("ぬぺそぎ",))
    assert understand("ヌペソギです", {"ぬぺそぎ": "ぬぺそぎ"}).known
    assert understand("彁餅", {"彁餅": "かもち"}).readings == ("かもち",)


def test_a_flood_of_text_is_cut_short_but_its_call_is_heard():
    assert understand("助けて" + "えー" * 1_000_000).intent is Intent.HELP
    assert understand("あいう、" * 1_000_000).outcome is Outcome.NONE


@given(st.text() | st.text("あいえとんーっゃ、。 ですかな痛゛\ud800ｶﾞ10"))
def test_any_text_has_an_outcome_and_only_kana_for_readings(text):
    utterance = understand(text)
    assert all(map(kana.is_reading, utterance.readings))
    assert (utterance.outcome is Outcome.HELP) == (utterance.intent in CALLS)


def test_play_never_loads_the_dictionary_of_rare_kanji(monkeypatch):
    monkeypatch.delattr("pykakasi.Kakasi")
    heard = understand("えーと、逑です")
    assert (heard.outcome, heard.text, heard.known) == (Outcome.WORD, "逑", False)
