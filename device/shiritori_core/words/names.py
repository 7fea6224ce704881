"""Names, shops and rare nouns: words to accept, but never to play or to listen out for.

They stay on the disk, in an archive of many small shelves, so they cost no memory.
`provisioning/build_names.py` makes it.
"""

import zlib
from functools import cache
from zipfile import ZipFile

from shiritori_core.words import kana
from shiritori_core.words.lexicon import DATA, spelling_key

NAMES_FILE = "names.zip"
SHELVES = 512
SHOP = "屋"  # follows the sound of a shop, in place of its や


def named_readings(written: str) -> tuple[str, ...]:
    """Kana is found by its sound. Another spelling is listed only if the analyser misreads it."""
    key = spelling_key(written)
    if kana.is_reading(key):
        return (key,) if _find(kana.sound(key)) is not None or is_shop(key) else ()
    return _find(key) or ()


def is_shop(reading: str) -> bool:
    """The や of ふとんや belongs to the word, and that of りんごや is only an ending."""
    return reading.endswith("や") and _find(kana.sound(reading[:-1]) + SHOP) is not None


def shelf_of(key: str) -> str:
    return f"{zlib.crc32(key.encode()) % SHELVES:03}.tsv"


def _find(key: str) -> tuple[str, ...] | None:
    if not key or not key.isprintable():
        return None
    shelf = b"\n" + _archive().read(shelf_of(key))
    _, found, rest = shelf.partition(f"\n{key}\t".encode())
    return tuple(rest.partition(b"\n")[0].decode().split()) if found else None


@cache
def _archive() -> ZipFile:
    return ZipFile(DATA / NAMES_FILE)
