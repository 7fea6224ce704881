import pytest

from shiritori_core.errors import Refusal
from shiritori_core.records import themes
from shiritori_core.words.themes import Word, builtin_themes, find_theme
from shiritori_core.words.word_list import parse_word_list


@pytest.fixture
def music(db):
    return themes.create_theme(db, "楽器", parse_word_list("太鼓 笛 琴").words)


def readings(db, theme_id):
    return [word.reading for word in themes.get_theme(db, theme_id).words]


def test_an_own_theme_is_listed_last_and_can_be_asked_for_in_kana(db, music):
    listed = themes.all_themes(db)
    assert list(listed) == [*builtin_themes(), music]
    assert find_theme("がっきがいいです", listed.values()).id == music
    assert [listed[music].membership(word) for word in ("ふえ", "ぴあの")] == [True, None]


def test_words_are_added_once_corrected_and_removed(db, music):
    assert themes.add_words(db, music, parse_word_list("タイコ 鈴").words) == 1
    themes.correct_reading(db, music, "こと", " オコト ")
    themes.remove_words(db, music, ["ふえ", "ないもの"])
    assert readings(db, music) == ["おこと", "すず", "たいこ"]


@pytest.mark.parametrize(
    ("old", "new"), [("こと", "琴"), ("こと", ""), ("こと", "ふえ"), ("すず", "りん")]
)
def test_a_bad_correction_loses_nothing(db, music, old, new):
    with pytest.raises(Refusal):
        themes.correct_reading(db, music, old, new)
    assert readings(db, music) == ["こと", "たいこ", "ふえ"]


def test_a_word_corrected_into_an_unsuitable_one_is_not_played(db, music):
    themes.correct_reading(db, music, "こと", "うんこ")
    assert [word.playable for word in themes.get_theme(db, music).words] == [False, True, True]


def test_a_copy_keeps_clues_and_leaves_the_original_alone(db):
    copy = themes.copy_theme(db, "food", "うちの献立")
    assert set(themes.get_theme(db, copy).words) == set(builtin_themes()["food"].words)
    themes.remove_words(db, copy, ["ばなな"])
    assert [themes.get_theme(db, i).membership("ばなな") for i in (copy, "food")] == [None, True]


@pytest.mark.parametrize("name", ["", "　", "あ" * 41, "楽器", "食べ物"])
def test_a_name_must_be_new_and_short(db, music, name):
    with pytest.raises(Refusal):
        themes.create_theme(db, name)
    assert list(themes.own_themes(db)) == [music]


@pytest.mark.parametrize("theme_id", ["food", "missing"])
def test_only_own_themes_can_be_changed(db, theme_id):
    for change, *arguments in [
        (themes.rename_theme, "新しい名前"),
        (themes.delete_theme,),
        (themes.add_words, []),
        (themes.remove_words, []),
        (themes.correct_reading, "りんご", "りんごお"),
    ]:
        with pytest.raises(Refusal):
            change(db, theme_id, *arguments)


def test_too_many_words_add_none(db, music, monkeypatch):
    monkeypatch.setattr(themes, "MOST_WORDS", 4)
    with pytest.raises(Refusal, match="4語"):
        themes.add_words(db, music, [Word("鈴", "すず", 3), Word("鐘", "かね", 3)])
    assert len(readings(db, music)) == 3


def test_judgements_are_remembered_until_their_theme_goes(db, music):
    themes.rename_theme(db, music, "和楽器")
    for member in (True, False):
        themes.remember_judgement(db, "和楽器", "ぴあの", member)
    assert themes.remembered_judgements(db, "和楽器") == {"ぴあの": False}
    themes.delete_theme(db, music)
    assert (themes.remembered_judgements(db, "和楽器"), db["theme_words"].count) == ({}, 0)
