"""The ways to write a name, by which the roster matches and erasure searches."""

import re
from collections.abc import Iterator
from functools import lru_cache

from shiritori_core.words.kana import enlarged, is_reading, to_hiragana
from shiritori_core.words.lexicon import DATA

HONORIFICS = ("さん", "さま", "様", "樣", "氏", "ちゃん", "君", "くん", "殿", "先生", "せんせい")
_IN_KANA = "|".join(each for each in HONORIFICS if is_reading(each))
# 森 さん, 高 あさま, 森 君 and 林 正氏 are whole names.
_HONORIFIC = re.compile(
    rf"^(\S+ \S+|\S{{4,}}) (?:サマ|どの|{'|'.join(HONORIFICS)})$"
    r"|(?<=\S) ?(?:[様樣殿]|[(（]様[)）])$"
    rf"|(?:(?<=[^ぁ-ゖ ])|(?<=\S\S))(?:{_IN_KANA})$|(?<=[^ぁ-ヿ ])サマ$"
)
# Each line is a letter, and then its old and variant forms.
_SAME = (DATA / "name_forms.txt").read_text("utf-8").split()
_NAME_FORMS = {ord(form): same[0] for same in _SAME for form in same[1:]}
# With its voicing mark or variation selector. Spaces and ・ are no part of a name.
_LETTER = re.compile("([^\\s・･][\u3099\u309aﾞﾟ]*)[\ufe00-\ufe0f\U000e0100-\U000e01ef]*")


def without_honorific(name: str) -> str:
    return _HONORIFIC.sub(r"\1", name)


def plain_name(name: str) -> str:
    """The same for 髙橋 ハナ, 高橋はな and 高橋 ﾊﾅ."""
    return "".join(letter for letter, _ in plain_letters(name))


def plain_letters(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each letter of the plain spelling, and the span of `text` that it stands for."""
    before = ""
    for found in _LETTER.finditer(text):
        written = found[1]
        if before and written in "々ゝゞヽヾ":
            letters = before if written == "々" else _plain(before + written)[-1]
        else:
            letters = _plain(written)
        for before in letters:
            yield before, found.span()


@lru_cache(maxsize=4096)
def _plain(written: str) -> str:
    return enlarged(to_hiragana(written).casefold()).translate(_NAME_FORMS)
