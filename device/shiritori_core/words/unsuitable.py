"""Words that the device never says and a letter never quotes."""

import re
from functools import cache

from shiritori_core.words import kana
from shiritori_core.words.theme_lists import FOLDER, read_rows


def is_unsuitable(written: str, reading: str) -> bool:
    """Vulgar, insulting, about death, war or illness, or also a call or a command."""
    forms, sounds, fragments = _unsuitable()
    written, reading = kana.to_hiragana(written).strip(), kana.to_hiragana(reading).strip()
    return (
        written in forms
        or kana.sound(reading) in sounds
        or any(fragments.findall(f"{written} {reading}"))
    )


@cache
def _unsuitable() -> tuple[set[str], set[str], re.Pattern[str]]:
    """A row with a reading is a whole word. One without rules out every word that holds it."""
    forms, sounds, fragments = set(), set(), set()
    for row in read_rows(FOLDER / "unsuitable.tsv", ("written", "reading")):
        if not (written := kana.to_hiragana(row["written"])):
            raise row.refusal("the written form is empty")
        if row["reading"]:
            forms.add(written)
            sounds.add(kana.sound(row.reading()))
        else:
            fragments.add(written)
    return forms, sounds, re.compile("|".join(map(re.escape, fragments)))
