import unicodedata

import pytest

from shiritori_core.errors import Refusal
from shiritori_core.words.word_list import LONGEST_LIST, parse_word_list

WORDS = ["大根", "りんご", "バター", "白菜"]
READINGS = ["だいこん", "りんご", "ばたー", "はくさい"]
SEPARATORS = [
    "\n",
    "\r\n",
    "\r",
    "\n\n",
    "\t",
    ",",
    "，",
    "、",
    "､",
    ";",
    " ",
    "　",
    "/",
    "・",
    "|",
    "。",
]


def readings(text):
    return [word.reading for word in parse_word_list(text).words]


@pytest.mark.parametrize(
    "text",
    [
        *(separator.join(WORDS) for separator in SEPARATORS),
        "1. 大根\n2) りんご\n(3) バター\n④白菜",
        "・大根\n- りんご\n* バター\n●白菜",
        '\ufeff"大根","りんご"\n「ﾊﾞﾀｰ」『白菜』',
        "大根、りんご\nバター、白菜",
        "言葉\n大根\nりんご\nバタ－\n白菜\nダイコン",
        "大根\tだいこん\nりんご\tりんご\nバター\nは\u200bくさい",
        "冬の一覧\n\nNo,よみ,単語,備考\n1,ダイコン,大根,煮物\n2,,りんご,\n3,ばたー,バター,\n4,はくさい,,",
        unicodedata.normalize("NFD", " ".join(WORDS)),
    ],
)
def test_a_list_reads_the_same_however_it_is_laid_out(text):
    assert readings(text) == READINGS


@pytest.mark.parametrize("text", ["鮭(しゃけ)", "鮭 （シャケ）", "鮭《しゃけ》", "鮭\tしゃけ"])
def test_a_reading_may_be_given(text):
    parsed = parse_word_list(text)
    assert [(word.written, word.reading) for word in parsed.words] == [("鮭", "しゃけ")]
    assert not parsed.guessed


def test_doubtful_readings_are_pointed_out_and_unreadable_words_are_reported():
    parsed = parse_word_list("大根 紅葉 白菜(なべ) ぬぺそぎ xqzv")
    assert [word.written for word in parsed.guessed] == ["紅葉", "白菜"]
    assert parsed.skipped == ["xqzv"]


def test_an_unsuitable_word_is_accepted_but_never_played():
    assert [word.playable for word in parse_word_list("死体 大根").words] == [False, True]


def test_an_overlong_list_is_refused():
    with pytest.raises(Refusal, match="100,000"):
        parse_word_list("あ" * (LONGEST_LIST + 1))
