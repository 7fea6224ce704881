"""Puts readings over kanji. They come from the voice's own analyser, so they match what is said."""

import re
from collections.abc import Iterator
from functools import lru_cache

from shiritori_core.protocol.live import ShownText
from shiritori_core.words.kana import to_hiragana
from shiritori_device.speaking.synthesiser import analyse

_KANJI = re.compile("([々〆ヶ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+)")
# The analyser respells figures, and their counters can't be read without them.
_FIGURES = re.compile(r"(\d+(?:文字|番目|時間|\w)?)")


def with_furigana(text: ShownText) -> ShownText:
    return [
        piece
        for part in text
        for piece in (_analysed(part) if isinstance(part, str) else _over_kanji(*part))
        if piece
    ]


@lru_cache(maxsize=256)
def _analysed(text: str) -> ShownText:
    pieces: ShownText = []
    for index, rest in enumerate(_FIGURES.split(text)):
        for word in analyse(rest) if index % 2 == 0 and _KANJI.search(rest) else ():
            if word["mora_size"] and _KANJI.search(word["string"]) and word["string"] in rest:
                before, written, rest = rest.partition(word["string"])
                pieces += [before, *_over_kanji(written, to_hiragana(word["read"]))]
        pieces.append(rest)
    return pieces


def _over_kanji(written: str, reading: str) -> Iterator[str | tuple[str, str]]:
    """目玉焼き is 目玉焼 with めだまや over it, and then き."""
    runs = _KANJI.split(written)
    pattern = "(.+?)".join(re.escape(to_hiragana(kana)).replace("、", "") for kana in runs[::2])
    if len(runs) == 1:
        yield written
    elif match := re.fullmatch(pattern, reading):
        for index, run in enumerate(runs):
            yield (run, match[index // 2 + 1]) if index % 2 else run
    else:
        yield written, reading
