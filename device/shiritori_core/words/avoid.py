"""A resident's own words to avoid."""

from collections.abc import Iterable

from shiritori_core.words import kana


def is_avoided(forms: Iterable[str], written: str, reading: str) -> bool:
    """`forms` holds each word to avoid as staff wrote it, and its readings.

    Avoiding 猫 avoids 子猫 too. A lone kana would be inside far too many words.
    """
    sound = kana.sound(reading)
    return any(
        kana.sound(form) == sound
        or (len(form) > 1 and kana.sound(form) in sound)
        or (not kana.is_reading(form) and form in written)
        for form in forms
    )
