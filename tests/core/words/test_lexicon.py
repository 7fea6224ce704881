import pytest

from shiritori_core.words import kana
from shiritori_core.words.analyser import guessed_reading
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.readings import readings_of
from shiritori_core.words.themes import builtin_themes, plain_words


def test_words_are_found_by_sound():
    lexicon = load_lexicon()
    assert lexicon.entry("こおひい").written == "コーヒー"
    assert [lexicon.entry(reading).reading for reading in ("こおり", "こうり")] == [
        "こおり",
        "こうり",
    ]
    assert not any(text in lexicon for text in ("ごぬぺら", "", "りんご\t", "\ud800"))


def test_an_entry_has_the_categories_of_its_homophones():
    assert {"動物", "植物"} <= load_lexicon().entry("かき").categories


def test_everyday_words_outrank_obscure_ones():
    dog, oboe = load_lexicon().entry("いぬ"), load_lexicon().entry("ひちりき")
    assert (dog.common, dog.familiarity, oboe.common) == (True, 5, False)
    assert oboe.familiarity < 3


def test_every_entry_is_a_reading_that_can_be_found_again():
    lexicon = load_lexicon()
    entries = list(lexicon)
    assert len(entries) == len(lexicon) > 150_000
    assert all(kana.is_reading(entry.reading) for entry in entries)
    assert all(lexicon.entry(entry.reading) == entry for entry in entries[::37])


@pytest.mark.parametrize(
    ("written", "reading"),
    [
        ("大根", "だいこん"),
        ("富士山", "ふじさん"),
        ("山", "やま"),
        ("Ｔシャツ", "てぃーしゃつ"),
        ("5円玉", "ごえんだま"),
        ("軽井沢", "かるいざわ"),
        ("あたみ", "あたみ"),
        ("焼きりんご", "やきりんご"),
        ("バナナジュース", "ばななじゅーす"),
        ("お大根", "おだいこん"),
    ],
)
def test_a_known_word_has_no_obscure_reading(written, reading):
    assert readings_of(written) == ((reading,), True)


def test_other_words_are_guessed_at_or_not_read():
    assert readings_of("ゴヌペラ") == (("ごぬぺら",), False)
    assert readings_of("走る") == (("はしる",), False)
    for text in ("", "xqzv", "🍎", "あ" * 41, "\ud800"):
        assert readings_of(text) == ((), False)


def test_every_theme_word_is_known_by_its_spelling_and_by_its_sound():
    words = set(plain_words()).union(*(theme.words for theme in builtin_themes().values()))
    for word in words:
        assert readings_of(word.reading).known, word
        assert kana.sound(word.reading) in map(kana.sound, readings_of(word.written).readings), word


def test_a_kanji_that_no_dictionary_reads_is_guessed_at_only_when_wanted():
    assert guessed_reading("逑") == "きゅう"
    assert readings_of("逑") == ((), False)


def test_half_a_reading_is_no_guess():
    assert guessed_reading("逑㐀") == ""
