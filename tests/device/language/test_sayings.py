"""The sayings as they are shown and said."""

import re

import pytest

from shiritori_core.words import kana
from shiritori_device.language.sayings import proverbs
from shiritori_device.language.speech import Ruby
from shiritori_device.screen.furigana import with_furigana
from shiritori_device.speaking.pronunciation import clauses

HALVES = [
    half
    for each in proverbs()
    for half in (each.opening, Ruby(each.ending.written, each.ending.reading))
]


def said(half):
    return kana.to_hiragana("".join(w[0] for clause, _ in clauses((half,)) for w in clause.sounds))


def test_the_voice_says_every_saying_as_its_reading_and_its_particles_as_particles():
    for half in HALVES:
        # A は that is written in kana is a particle, and one under a kanji is not.
        pieces = with_furigana([(half.written, half.reading)])
        wanted = "".join(
            kana.to_hiragana(piece).replace("は", "わ") if isinstance(piece, str) else piece[1]
            for piece in pieces
        )
        assert kana.sound(said(half)) == kana.sound(wanted.replace("、", "")), half


@pytest.mark.parametrize(
    ("reading", "shown"),
    [
        ("じかたまる", [("地固", "じかた"), "まる"]),
        ("おをしめよ", [("緒", "お"), "を", ("締", "し"), "めよ"]),
        ("しちじゅうごにち", [("七十五日", "しちじゅうごにち")]),
        ("みざるきかざる", [("見", "み"), "ざる、", ("聞", "き"), "かざる"]),
    ],
)
def test_a_saying_is_shown_in_its_usual_spelling(reading, shown):
    (half,) = [each for each in HALVES if each.reading == reading]
    assert with_furigana([(half.written, half.reading)]) == shown


def test_no_comma_leaves_it_open_which_kanji_a_reading_belongs_to():
    assert [half for half in HALVES if re.search("[一-鿿]、[一-鿿]", half.written)] == []


def test_a_variant_is_a_reading_and_is_listed_once():
    for each in proverbs():
        endings = [each.ending.reading, *each.also]
        assert all(map(kana.is_reading, endings)) and len(set(endings)) == len(endings), each
