"""Names and compounds count as words, and nonsense still doesn't."""

import csv
from pathlib import Path
from random import Random

import pytest

from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.readings import listed_readings, readings_of
from shiritori_device.api import judge

NAMES = (Path(__file__).parents[2] / "cases/names.tsv").read_text("utf-8").splitlines()
KANA = [
    letter
    for letter in map(chr, range(0x3042, 0x3093))
    if letter not in "ぃぅぇぉっゃゅょゎゐゑをぢづ"
]


def test_nine_in_ten_of_the_names_are_judged_right():
    rows = list(csv.DictReader(NAMES, delimiter="\t"))
    judged = [(row, judge(row["said"], after=row["previous"])) for row in rows]
    wrong = [row["said"] for row, got in judged if got[:2] != (row["verdict"], row["reading"])]
    assert len(wrong) <= len(rows) / 10, wrong


@pytest.mark.parametrize(
    ("said", "reading"),
    [
        ("渥美清", "あつみきよし"),
        ("あつみきよし", "あつみきよし"),
        ("まういとう", "まういとう"),
        ("さんまていしょくかな", "さんまていしょく"),
        ("うなぎパイです", "うなぎぱい"),
        ("みかんばこ", "みかんばこ"),
        ("バナヽ", "ばなな"),
        ("つゞみ", "つづみ"),
        ("てんぷらや", "てんぷらや"),
        ("げたやです", "げたや"),
        ("天ぷらや", "てんぷら"),
        ("りんごや", "りんご"),
        ("うさぎや", "うさぎ"),
    ],
)
def test_each_kind_of_word(said, reading):
    assert judge(said).reading == reading


@pytest.mark.parametrize(
    "said", ["きもちがいい", "しかたがない", "ちょっと", "田中さん", "だれかきて"]
)
def test_speech_is_no_name_or_compound(said):
    assert not readings_of(said).known


@pytest.mark.parametrize(("length", "most"), [(3, 50), (4, 6), (5, 1), (6, 1)])
def test_of_a_thousand_runs_of_random_kana_few_are_words(length, most):
    random = Random(length)
    runs = ["".join(random.choices(KANA, k=length)) for _ in range(1000)]
    assert sum(readings_of(run).known for run in runs) <= most


def test_names_are_not_among_the_words_that_are_listened_out_for():
    assert "あつみきよし" not in load_lexicon() and not listed_readings("あつみきよし")
