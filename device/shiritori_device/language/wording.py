"""Turns a phrase with slots into speech."""

import re
from collections.abc import Iterable, Mapping

from shiritori_device.language.speech import Ruby, Sentence, Speech

Slot = str | Ruby | tuple[str | Ruby, ...]

_SENTENCE = re.compile(r"[^。]+。?")
_SLOT = re.compile(r"\{(\w+)\}")
_BLAME = re.compile("負け|間違|違います|だめ|ダメ|駄目")
_BLAMING_READINGS = frozenset({"まけ", "まちがい", "だめ"})


def sounds_like_blame(written: str, reading: str) -> bool:
    """Such a word isn't spoken even as an echo: a resident might take it personally."""
    return reading in _BLAMING_READINGS or _BLAME.search(written) is not None


def fill(phrase: str, slots: Mapping[str, Slot]) -> Speech:
    return tuple(_sentence(text, slots) for text in _SENTENCE.findall(phrase))


def _sentence(text: str, slots: Mapping[str, Slot]) -> Sentence:
    parts: list[str | Ruby] = []
    for index, piece in enumerate(_SLOT.split(text)):
        value = slots[piece] if index % 2 else piece
        parts.extend(value if isinstance(value, tuple) else [value])
    return tuple(part for part in parts if part)


def fixed_sentences(phrase: str) -> Speech:
    """The sentences that have no slot, and so can be synthesised ahead of time."""
    return tuple((text,) for text in _SENTENCE.findall(phrase) if not _SLOT.search(text))


def listed(parts: Iterable[str | Ruby]) -> Slot:
    return tuple(each for part in parts for each in ("、", part))[1:]
