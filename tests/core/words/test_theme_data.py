"""What the built-in lists promise."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.rules import next_kana
from shiritori_core.words.theme_lists import FOLDER, read_listings
from shiritori_core.words.themes import FAMILIAR, builtin_themes, is_unsuitable, plain_words
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Outcome
from shiritori_device.speaking.synthesiser import analyse
from support.theme_games import RICH_THEMES

LEAST_WORDS = {
    "food": 500,
    **dict.fromkeys(["animals", "plants", "household"], 300),
    **dict.fromkeys(["clothing", "vehicles", "places", "nature", "showa"], 100),
    **dict.fromkeys(["spring", "summer", "autumn", "winter"], 100),
}
PARTS = {
    "vegetables": "food",
    "fruit": "food",
    "fish": "animals",
    "birds": "animals",
    "flowers": "plants",
}
LONGEST_CLUE = 22
SYMBOL = "[\u2190-\u2bff\U0001f000-\U0001faff]\ufe0f?"
ONE_EMOJI = re.compile(f"{SYMBOL}(\u200d{SYMBOL})*|[\U0001f1e6-\U0001f1ff]{{2}}")
# Compounds and second readings that no dictionary gives first. Each was looked at by itself.
REVIEWED_READINGS = Path(__file__).with_name("reviewed_readings.tsv")
# What the synthesiser makes of kanji with several readings, where a clue would mean another.
MISREADINGS = {
    ("辛い", "ツライ"),
    ("角", "カド"),
    ("柄", "ガラ"),
    ("実", "ミノル"),
    ("額", "ガク"),
    ("札", "サツ"),
    ("金", "カネ"),
    ("上", "ジョウ"),
    ("下", "カ"),
    ("生", "セイ"),
    ("口", "コウ"),
}


@cache
def listed():
    paths = [FOLDER / f"{name}.tsv" for name in (*LEAST_WORDS, "plain")]
    return [each.word for path in paths for each in read_listings(path, builtin_themes())]


def played(words):
    return [word for word in words if word.playable and next_kana(word.reading) != "ん"]


def first_kana(words):
    return Counter(kana.modern(word.reading[0]) for word in words)


def test_each_theme_plays_at_least_its_share_of_words():
    themes = builtin_themes()
    assert set(themes) == {*LEAST_WORDS, *PARTS}
    for theme_id, least in (LEAST_WORDS | dict.fromkeys(PARTS, 50)).items():
        assert len(played(themes[theme_id].words)) >= least, theme_id


@pytest.mark.parametrize(("part", "whole"), PARTS.items())
def test_a_narrow_theme_is_part_of_a_broad_one(part, whole):
    themes = builtin_themes()
    assert all(themes[whole].membership(word.reading) for word in themes[part].words)


def test_plain_shiritori_has_enough_words_and_clues():
    words = played(plain_words())
    assert all(word.playable for word in plain_words())
    assert len({kana.sound(word.reading) for word in words}) == len(words) >= 2000
    assert sum(bool(word.clue) for word in words) >= 1500


def test_plain_shiritori_has_three_clues_for_every_kana_that_a_word_can_hand_over():
    clues = first_kana(word for word in played(plain_words()) if word.clue)
    wanted = {next_kana(word.reading) for word in listed()} - {"ん"}
    assert [letter for letter in wanted if clues[letter] < 3] == []


def test_no_word_is_listed_twice():
    rows = Counter((word.written, word.reading) for word in listed())
    assert [row for row, count in rows.items() if count > 1] == []


def test_familiarity_uses_the_whole_scale():
    counts = Counter(word.familiarity for word in listed())
    assert all(counts[level] >= 50 for level in range(1, 6))


def test_what_the_device_plays_is_familiar_and_harmless():
    for word in listed():
        if word.playable:
            assert word.familiarity >= FAMILIAR, word
            assert not is_unsuitable(word.written, word.reading), word


def test_what_the_device_plays_is_no_call_or_command():
    for word in plain_words():
        assert understand(word.reading).outcome is Outcome.WORD, word


def test_every_reading_is_in_a_dictionary_or_was_reviewed():
    def is_confirmed(word):
        return (
            word.reading in load_lexicon().readings(word.written)
            or word.reading == analysed_reading(word.written)
            or word.reading == kana.to_hiragana("".join(w["read"] for w in analyse(word.written)))
        )

    unconfirmed = {f"{w.written}\t{w.reading}" for w in listed() if not is_confirmed(w)}
    assert unconfirmed == set(REVIEWED_READINGS.read_text().splitlines())


def test_a_clue_is_short_kind_and_keeps_its_word_back():
    for word in listed():
        if clue := word.clue:
            assert word.playable and len(clue) <= LONGEST_CLUE, word
            assert word.written not in clue and word.reading not in kana.to_hiragana(clue), word
            assert not re.search("負け|間違|違います|だめ|です$|。", clue), word
            assert not is_unsuitable(clue, ""), word


def test_clues_avoid_the_kanji_that_the_synthesiser_misreads():
    for word in listed():
        if any(written in word.clue for written, _ in MISREADINGS):
            spoken = {(part["string"], part["read"]) for part in analyse(word.clue)}
            assert not spoken & MISREADINGS, word


@pytest.mark.parametrize("theme_id", [*LEAST_WORDS, *PARTS])
def test_every_kana_that_a_theme_can_answer_has_a_clue_in_it(theme_id):
    words = played(builtin_themes()[theme_id].words)
    clued = first_kana(word for word in words if word.clue)
    assert [word.written for word in words if not clued[kana.modern(word.reading[0])]] == []


@pytest.mark.parametrize("theme_id", RICH_THEMES)
def test_a_rich_theme_answers_nine_in_ten_of_the_kana_that_it_ends_in(theme_id):
    words = builtin_themes()[theme_id].words
    starts = first_kana(played(words))
    endings = Counter(next_kana(word.reading) for word in words)
    del endings["ん"]
    assert sum(letter in starts for letter in endings) >= 0.9 * len(endings)
    assert sum(n for letter, n in endings.items() if letter in starts) >= 0.9 * endings.total()


def test_a_picture_is_one_emoji_and_every_theme_has_its_own():
    of_themes = [theme.picture for theme in builtin_themes().values()]
    assert len(set(of_themes)) == len(of_themes)
    for picture in (*of_themes, *(word.picture for word in listed() if word.picture)):
        assert ONE_EMOJI.fullmatch(picture), picture


@pytest.mark.parametrize(
    ("written", "reading"),
    [("白菊", "しらぎく"), ("お線香", "おせんこう"), ("彼岸花", "ひがんばな"), ("数珠", "じゅず")],
)
def test_nothing_funereal_is_played(written, reading):
    assert is_unsuitable(written, reading)
    assert reading not in {word.reading for word in plain_words()}
