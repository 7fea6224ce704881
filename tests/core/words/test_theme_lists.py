import shutil

import pytest

from shiritori_core.errors import Refusal
from shiritori_core.words.theme_lists import FOLDER, Listing, Word, read_listings
from shiritori_core.words.themes import load_library

HEADER = "written\treading\tfamiliarity\tplayable\talso_in\taccepted_in\tclue\tpicture\triddle\n"
CLEAN = (
    HEADER
    + "林檎\tりんご\t5\tyes\tfruit plants\twinter\t赤くて丸い、果物\t🍎\tyes\n"
    + "パン\tぱん\t4\tno\t\t\t\t\n"
)
LISTINGS = [
    Listing(
        Word("林檎", "りんご", 5, "赤くて丸い、果物", picture="🍎", is_riddle=True),
        "food",
        {"fruit", "plants"},
        {"winter"},
    ),
    Listing(Word("パン", "ぱん", 4, playable=False), "food", set(), set()),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "food.tsv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_listings(path, {"food", "fruit", "plants", "winter"}))

    return read


@pytest.mark.parametrize("content", [CLEAN, CLEAN.replace("\t\t\t\t\n", "\r\n")])
def test_a_list_is_read(read, content):
    assert read(content) == LISTINGS


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_another_encoding_is_refused_and_not_guessed(read, encoding):
    with pytest.raises(Refusal, match=r"food\.tsv can't be read as UTF-8"):
        read(CLEAN.encode(encoding, "replace"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("梨\t梨\t5\tyes", "reading must be hiragana"),
        ("梨\t\t5\tyes", "reading must be hiragana"),
        ("\tなし\t5\tyes", "written form is empty"),
        ("梨\tなし\t6\tyes", "familiarity must be 1 to 5"),
        ("梨\tなし\t5\tperhaps", "playable must be yes or no"),
        ("梨\tなし\t5\tyes\tfruits", "no theme 'fruits'"),
        ("梨\tなし\t5\tyes\t\t\t秋の\t果物\t🍐\tyes", "more cells than the header"),
        ("梨\tなし\t5\tyes\t\t\t\t\tyes", "riddle must be empty, or yes beside a clue"),
    ],
)
def test_a_bad_row_is_named(read, row, cause):
    with pytest.raises(Refusal, match=rf"^food\.tsv, row 4: .*{cause}"):
        read(f"{CLEAN}{row}\n")


@pytest.mark.parametrize("content", ["", CLEAN.removeprefix(HEADER), CLEAN.replace("clue", "")])
def test_a_list_needs_its_header(read, content):
    with pytest.raises(Refusal, match=r"food\.tsv needs a header with the columns written, "):
        read(content)


def test_a_missing_list_is_named(tmp_path):
    shutil.copy(FOLDER / "index.tsv", tmp_path)
    with pytest.raises(Refusal, match=r"food\.tsv can't be read"):
        load_library(tmp_path)


def test_a_row_puts_its_word_in_each_theme_that_it_names(tmp_path):
    (tmp_path / "index.tsv").write_text(
        "id\tname\tname_en\tpart_of\taliases\tpicture\tgeneral\n"
        "food\t食べ物\tFood\t\tたべもの 料理\t🍙\n"
        "winter\t冬\tWinter\t\t\nfruit\t果物\tFruit\tfood\t\n"
    )
    (tmp_path / "food.tsv").write_text(HEADER + "牡蠣\tかき\t4\tno\nパン\tぱん\t5\tyes\t\twinter\n")
    (tmp_path / "winter.tsv").write_text(HEADER + "柿\tかき\t3\tyes\tfruit\n")
    (tmp_path / "plain.tsv").write_text(HEADER + "留守\tるす\t5\tyes\n墓\tはか\t5\tyes\n")
    (tmp_path / "other_names.tsv").write_text("listed\tunlisted\n")
    themes, plain = load_library(tmp_path)
    assert {
        theme.id: {word.written: word.playable for word in theme.words} for theme in themes.values()
    } == {
        "food": {"柿": True, "パン": True},
        "winter": {"柿": True, "パン": False},
        "fruit": {"柿": True},
    }
    assert themes["food"].aliases == ("たべもの", "料理")
    assert (themes["food"].picture, themes["winter"].picture) == ("🍙", "")
    assert {word.written for word in plain} == {"柿", "パン", "留守"}
