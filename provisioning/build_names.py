"""Builds the archive of names, shops and rare nouns. The same inputs give the same bytes.

Needs what build_lexicon.py needs, and EDRDG's `enamdict`. Build the lexicon first.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
from sudachipy import Dictionary

from build_lexicon import (
    EDICT_LINE,
    JUMAN,
    analysed,
    edrdg_option,
    note_edition,
    read_edrdg,
    tags_in,
    zipf,
)
from shiritori_core.words import kana
from shiritori_core.words.lexicon import DATA, load_lexicon, spelling_key
from shiritori_core.words.names import NAMES_FILE, SHELVES, SHOP, shelf_of

# Full names, products, companies, organisations, works, characters and stations.
NAMED_THINGS = {"h", "pr", "c", "o", "wk", "ch", "st"}
# Most of the dictionaries' 800,000 places are hamlets, whose short names a slip could spell.
LANDMARK = re.compile(
    ".+(?:[市区島山岳湖川寺宮城峠岬湾浜滝橋駅館園塔峡洞]|温泉|神社|大社|高原|海岸|平野|盆地|砂丘"
    "|山脈|空港|街道|タワー|ダム)|[ァ-ー]+"
)
SOLD_IN_SHOPS = re.compile(
    "カテゴリ:(?:人工物-(?:食べ物|衣類)(?: |$)|人工物-その他 ドメイン:家庭・暮らし)"
)

# A chance run of kana seldom spells a word this long. A shorter one must be well known.
NOUN_MORAE, NAME_MORAE, FEWEST_MORAE = 4, 5, 3
WELL_KNOWN = 2.3  # Zipf


class Name(NamedTuple):
    written: str
    reading: str
    distinct_from: int  # morae


def sudachi_names() -> Iterator[Name]:
    for word in Dictionary().entries():
        written, reading = word.surface(), spelling_key(word.reading_form())
        match word.part_of_speech()[:4]:
            case ("名詞", "普通名詞", *_):
                yield Name(written, reading, NOUN_MORAE)
            case ("名詞", "固有名詞", "一般", _) | ("名詞", "固有名詞", "人名", "一般"):
                yield Name(written, reading, NAME_MORAE)
            case ("名詞", "固有名詞", "地名", _):
                yield from place(written, reading)


def enamdict_names(lines: list[str]) -> Iterator[Name]:
    for line in lines:
        if match := EDICT_LINE.fullmatch(line):
            written, reading, tags = match[1], spelling_key(match[2] or match[1]), tags_in(match[3])
            if tags & NAMED_THINGS:
                yield Name(written, reading, NOUN_MORAE)
            elif tags & {"p", "u"}:
                yield from place(written, reading)


def place(written: str, reading: str) -> Iterator[Name]:
    if LANDMARK.fullmatch(written):
        yield Name(written, reading, NAME_MORAE)
    if written.endswith("市") and reading.endswith("し"):
        yield Name(written[:-1], reading[:-1], FEWEST_MORAE)


def juman_rows(name: str) -> Iterator[tuple[str, str, str]]:
    for line in (JUMAN / name).read_text(encoding="utf-8").splitlines():
        written, _, _, _, part, _, _, _, _, reading, notes = line.split(",", 10)
        if part == "名詞":
            yield written, spelling_key(reading), notes


def encyclopedia_names() -> Iterator[Name]:
    """JUMAN has no readings for these, so only the ones written in kana are of use."""
    for written, reading, _ in juman_rows("Wikipedia.csv"):
        yield Name(written, reading, NAME_MORAE)


def shops(names: list[Name]) -> Iterator[str]:
    """What is sold: by a shop that a dictionary lists, or as a dish, a garment or for the house."""
    for name in names:
        if name.distinct_from == NOUN_MORAE and name.written.endswith(SHOP):
            yield name.reading.removesuffix("や")
    for _, reading, notes in juman_rows("ContentW.csv"):
        if SOLD_IN_SHOPS.search(notes) and len(kana.morae(reading)) >= FEWEST_MORAE:
            yield reading


def is_distinct(name: Name) -> bool:
    length = len(kana.morae(name.reading))
    if length >= name.distinct_from:
        return True
    is_well_known = zipf(name.written) >= WELL_KNOWN and analysed(name.written)[0] == name.reading
    return length >= FEWEST_MORAE and is_well_known


def rows(enamdict: list[str]) -> dict[str, list[str]]:
    lexicon, spelt = load_lexicon(), list(enamdict_names(enamdict))
    names = [*sudachi_names(), *spelt, *encyclopedia_names()]
    names = [name for name in names if kana.is_reading(name.reading)]
    found: dict[str, list[str]] = {kana.sound(sold) + SHOP: [] for sold in shops(names)}
    for name in filter(is_distinct, names):
        if name.reading not in lexicon:
            found[kana.sound(name.reading)] = []
    for name in spelt:
        key = spelling_key(name.written)
        if kana.is_reading(key) or not kana.is_reading(name.reading) or not is_distinct(name):
            continue
        analysed_reading, part = analysed(name.written)
        if analysed_reading != name.reading and not part and not lexicon.readings(key):
            found.setdefault(key, []).append(name.reading)
    return found


@click.command(help=__doc__)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=DATA)
@edrdg_option
def main(out: Path, edrdg: Path) -> None:
    created, lines = read_edrdg(edrdg / "enamdict")
    found, shelves = rows(lines), defaultdict(list)
    for key, readings in sorted(found.items()):
        shelves[shelf_of(key)].append(f"{key}\t{' '.join(dict.fromkeys(readings))}\n")
    assert len(shelves) == SHELVES
    with zipfile.ZipFile(out / NAMES_FILE, "w") as archive:
        for shelf, entries in sorted(shelves.items()):
            archive.writestr(zipfile.ZipInfo(shelf), "".join(entries), zipfile.ZIP_DEFLATED, 9)
    note_edition(out, "ENAMDICT", created)
    click.echo(f"{NAMES_FILE}: {len(found):,} rows")


if __name__ == "__main__":
    main()
