"""Finds a theme's name in what a resident said. Short names hide in other words: しりとり, 花火."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shiritori_core.words import kana

_AFTER_A_WORD = r"(?:^|(?<=[^ぁ-ゖ])|(?<=[おのねあら])|(?<=[でれ]は)|(?<=[えー]と)|(?<=ぱり))"
_BEFORE_A_PARTICLE = (
    r"(?=$|[^ぁ-ゖー]|[がにでをのはもとやかだねよ]|って|さん|なん|なら|じゃ|しりとり)"
)
_KANJI = "[一-鿿々]"
_DECLINED = re.compile(
    r"(?:以外|いがい|より|じゃな[くい]|で[はも]?なく|[はが](?:もう)?"
    r"(?:嫌|いや|きらい|苦手|にがて|やめ|飽き|あきた|だめ|駄目|難し|むずかし|ちょっと))(?!の|か)"
)


class Mention(NamedTuple):
    start: int
    end: int
    declined: bool  # 魚じゃなくて

    def is_inside(self, other: "Mention") -> bool:
        longer = other.end - other.start > self.end - self.start
        return longer and other.start <= self.start and self.end <= other.end


def mentions(name: str, text: str) -> Iterator[Mention]:
    """Both are folded by `kana.to_hiragana`."""
    if name and name in text:
        for match in re.finditer(_pattern(name), text):
            yield Mention(*match.span(), declined=bool(_DECLINED.match(text, match.end())))


def _pattern(name: str) -> str:
    """The shorter the name, the more its neighbours must show that it stands alone."""
    literal = re.escape(name)
    if re.fullmatch(_KANJI, name):
        return f"(?:(?<!{_KANJI})|(?<=御)){literal}(?:(?!{_KANJI})|(?=[類系好以]))"
    if kana.is_reading(name) and len(name) <= 3:
        return (_AFTER_A_WORD if len(name) <= 2 else "") + literal + _BEFORE_A_PARTICLE
    return literal
