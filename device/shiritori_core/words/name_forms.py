"""The one table of the ways to spell a name, by which the roster matches and erasure searches."""

import re
from collections.abc import Iterator
from functools import lru_cache

from shiritori_core.words.kana import enlarged, to_hiragana

# Forms that are usual in names, which pykakasi's table of old kanji lacks.
_SAME_IN_NAMES = (
    "高髙 崎﨑嵜碕 吉𠮷 斉斎 浜濵 島嶋嶌 徳德 柳栁 瀬瀨 竜龍 滝瀧 実實 桑桒 黒黑 騨驒 清淸 昇曻 "
    "増增 横橫 頼賴 野埜 寛寬 薫薰 緑綠 郎郞 槙槇 原厡 土圡 橋槗 松枩 杉杦 船舩 富冨 "
    "庄荘 曽曾 己巳已 間閒 青靑 緒緖 礼禮 桧檜 篭籠 薮藪 莱萊 蝉蟬 えゑ いゐ の之乃"
)
_NAME_FORMS = {ord(form): same[0] for same in _SAME_IN_NAMES.split() for form in same[1:]}
# With its voicing mark or variation selector. Spaces and ・ are no part of a name.
_LETTER = re.compile("[^\\s・･][\u3099\u309aﾞﾟ\ufe00-\ufe0f\U000e0100-\U000e01ef]*")


def plain_name(name: str) -> str:
    """The same for 髙橋 ハナ, 高橋はな and 高橋 ﾊﾅ."""
    return "".join(letter for letter, _ in plain_letters(name))


def plain_letters(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each letter of the plain spelling, and the span of `text` that it stands for."""
    before = ""
    for found in _LETTER.finditer(text):
        written = found[0]
        if before and written in "々ゝゞヽヾ":
            letters = before if written == "々" else _plain(before + written)[-1]
        else:
            letters = _plain(written)
        for before in letters:
            yield before, found.span()


@lru_cache(maxsize=4096)
def _plain(written: str) -> str:
    from pykakasi.kanji import Itaiji  # this table alone is small, unlike its dictionary

    modern: str = Itaiji().convert(to_hiragana(written).casefold())  # type: ignore[no-untyped-call]
    return enlarged(modern).translate(_NAME_FORMS)
