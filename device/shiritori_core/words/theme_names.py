"""Finds a theme's name in what a resident said. Short names hide in other words: しりとり, 花火."""

import re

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


def asked_for(text: str, names: list[str]) -> set[str]:
    """Not one that is inside a longer name, or is declined, as in 魚じゃなくて."""
    text = kana.to_hiragana(text)
    found = [
        (name, match.span())
        for name in names
        if (folded := kana.to_hiragana(name)) and folded in text
        for match in re.finditer(_pattern(folded), text)
    ]
    spans = {span for _, span in found}
    return {
        name
        for name, (start, end) in found
        if not _DECLINED.match(text, end)
        if not any(first <= start and end <= last for first, last in spans - {(start, end)})
    }


def _pattern(name: str) -> str:
    """The shorter the name, the more its neighbours must show that it stands alone."""
    literal = re.escape(name)
    if re.fullmatch(_KANJI, name):
        return f"(?:(?<!{_KANJI})|(?<=御)){literal}(?:(?!{_KANJI})|(?=[類系好以]))"
    if kana.is_reading(name) and len(name) <= 3:
        return (_AFTER_A_WORD if len(name) <= 2 else "") + literal + _BEFORE_A_PARTICLE
    return literal
