"""A resident's own words to avoid."""

import re
from collections.abc import Iterable
from functools import lru_cache

from shiritori_core.words import kana


def is_avoided(forms: Iterable[str], written: str, reading: str) -> bool:
    """`forms` holds each word to avoid as staff wrote it, and its readings.

    Avoiding 猫 avoids 子猫 too. A lone kana would be inside far too many words.
    """
    sounds, inner_sounds, spellings = _patterns(tuple(forms))
    sound = kana.sound(reading)
    return sound in sounds or bool(inner_sounds.search(sound) or spellings.search(written))


@lru_cache(maxsize=8)
def _patterns(forms: tuple[str, ...]) -> tuple[set[str], re.Pattern[str], re.Pattern[str]]:
    return (
        set(map(kana.sound, forms)),
        _any_of(kana.sound(form) for form in forms if len(form) > 1),
        _any_of(form for form in forms if not kana.is_reading(form)),
    )


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, texts)) or "(?!)")
