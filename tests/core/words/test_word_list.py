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


def test_words_that_sound_the_same_are_kept_once_and_named():
    parsed = parse_word_list("橋、箸、柿、牡蠣、柿")
    assert [word.written for word in parsed.words] == ["橋", "柿"]
    assert parsed.same_sound == [("箸", "橋"), ("牡蠣", "柿")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("りんご、リンゴ\nみかん、バナナ", ["りんご", "みかん", "ばなな"]),
        ("林檎、りんご\nみかん、バナナ", ["りんご", "みかん", "ばなな"]),
        ("林檎、りんご\n蜜柑、バナナ", ["りんご", "みかん", "ばなな"]),
        ("林檎、りんご\n八幡山、やわたやま", ["りんご", "やわたやま"]),
        ("もみじ,紅葉\nしゃけ,鮭", ["もみじ", "しゃけ"]),
        ("sep=;\n紅葉;もみじ;1\n鮭;しゃけ;2", ["もみじ", "しゃけ"]),
        ("単語\t読み\n大根、白菜\n柿\t桃", ["だいこん", "はくさい", "かき", "もも"]),
        ('備考,単語,読み\n"秋,山",紅葉,もみじ\n鍋、汁,鮭,しゃけ', ["もみじ", "しゃけ"]),
    ],
)
def test_a_word_is_never_taken_for_its_neighbours_reading(text, expected):
    assert readings(text) == expected
