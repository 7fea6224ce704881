"""Which names are one thing, and which things a theme counts."""

import re

import pytest

from shiritori_core.errors import Refusal
from shiritori_core.words import kana
from shiritori_core.words.theme_lists import Listing, Word, with_other_names
from shiritori_core.words.themes import builtin_themes, every_word, like_builtin


@pytest.mark.parametrize(
    ("theme_id", "written", "names"),
    [
        ("vegetables", "なす", "なす なすび おなす"),
        ("vegetables", "かぼちゃ", "かぼちゃ なんきん とうなす ぼうぶら"),
        ("vegetables", "じゃがいも", "ばれいしょ にどいも"),
        ("animals", "犬", "いぬ わんちゃん わんこ おいぬさま"),
        ("animals", "象", "ぞう ぞうさん ぞーさん"),
        ("animals", "亀", "かめ かめさん"),
        ("animals", "魚", "さかな おさかな"),
        ("fish", "鮭", "さけ しゃけ あきあじ"),
        ("fruit", "りんご", "りんご おりんご"),
        ("places", "青森", "あおもり あおもりけん"),
    ],
)
def test_every_name_of_a_thing_gives_the_same_member(theme_id, written, names):
    theme = builtin_themes()[theme_id]
    assert {theme.member(name).written for name in names.split()} == {written}
    assert all(map(theme.membership, names.split()))


@pytest.mark.parametrize(
    ("theme_id", "readings"),
    [
        ("flowers", "はな おはな はなたば おはぎ"),
        ("vegetables", "やさい おやさい あおもの りんご"),
        ("fish", "さかな おさかな うお"),
        ("fruit", "くだもの ふるーつ おかき"),
        ("birds", "とり とりさん ことり"),
        ("food", "たべもの たいへん あれ"),
    ],
)
def test_a_general_word_or_a_stranger_is_no_member(theme_id, readings):
    assert not any(map(builtin_themes()[theme_id].member, readings.split()))


def test_no_theme_counts_its_own_name():
    for theme in builtin_themes().values():
        assert theme.member(theme.aliases[0]) is None, theme.id


def test_a_listed_polite_form_is_tied_to_its_plain_word():
    other_words = {"おかっぱ", "おつゆ", "おむつ", "お盆", "おひなさま"}
    other_words |= {"赤ちゃん", "わんちゃん", "だっこちゃん"}
    words = every_word()
    listed = {(word.written, word.reading) for word in words}
    for word in (each for each in words if each.written not in other_words):
        written, reading = (
            re.sub("^お|(さん|さま|ちゃん)$", "", x) for x in (word.written, word.reading)
        )
        if reading != word.reading and (written, reading) in listed:
            assert reading in word.other_names, word


def test_a_subtype_is_a_thing_of_its_own():
    fruit = builtin_themes()["fruit"]
    assert fruit.member("きょほう") != fruit.member("ぶどう")


def test_a_member_stands_for_itself():
    for theme in builtin_themes().values():
        for member in filter(None, (theme.member(word.reading) for word in theme.words)):
            assert theme.member(member.reading) is member, (theme.id, member)


def test_a_riddle_keeps_back_every_name_of_its_answer_and_is_its_only_riddle():
    riddles = [word for word in every_word() if word.is_riddle]
    for word in riddles:
        assert not [n for n in word.other_names if n in kana.to_hiragana(word.clue)], word
    things = {(word.written, frozenset((word.reading, *word.other_names))) for word in riddles}
    shared = [names for _, names in things if len(names) > 1]
    assert len(shared) == len(set(shared))
    assert len({word.clue for word in riddles}) == len(things)


@pytest.mark.parametrize("theme_id", builtin_themes())
def test_every_theme_has_riddles_from_easy_to_hard(theme_id):
    riddles = [w for w in builtin_themes()[theme_id].words if w.is_riddle and w.playable]
    assert len(riddles) >= 25
    assert sum(word.familiarity == 5 and bool(word.picture) for word in riddles) >= 5
    assert sum(word.familiarity < 5 for word in riddles) >= 10


def test_a_homes_own_word_takes_the_riddle_of_today_and_not_the_one_stored():
    word = like_builtin(Word("そば", "そば", 5, "大みそかに食べる、細くて長いもの"))
    assert (word.is_riddle, word.clue) == (True, "年越しに食べる、細くて長いもの")
    assert "なすび" in like_builtin(Word("ナス", "なす", 3)).other_names
    assert not like_builtin(Word("紅玉", "こうぎょく", 3, "昔ながらのりんご")).is_riddle
    assert like_builtin(stranger := Word("垣", "かき", 3)) == stranger


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("梨\tありのみ", "0 listed words are written 梨"),
        ("紅葉\tかえで", "2 listed words are written 紅葉"),
        ("紅葉/もみじ\t楓", "must be hiragana"),
        ("紅葉/もみじ\tかえで\n紅葉/もみじ\tかえるで", "in an earlier row"),
    ],
)
def test_a_bad_row_is_named(tmp_path, rows, cause):
    listings = [Listing(Word("紅葉", each, 5), "autumn", (), ()) for each in ("もみじ", "こうよう")]
    (path := tmp_path / "other_names.tsv").write_text(f"listed\tunlisted\n{rows}\n")
    with pytest.raises(Refusal, match=rf"^other_names\.tsv, row \d: .*{cause}"):
        with_other_names(listings, path)
