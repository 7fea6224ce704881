"""Builds the lexicon's data from packaged dictionaries. The same inputs give the same bytes.

Needs EDRDG's `edict`, Debian's `mecab-jumandic-utf8`, and this project's `lexicon` extra.
"""

import gzip
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import click
import wordfreq
from sudachipy import Dictionary

from shiritori_core.credits import EDITIONS_FILE
from shiritori_core.words import kana
from shiritori_core.words.lexicon import DATA, NOUNS_FILE, SPELLINGS_FILE, spelling_key

JUMAN = Path("/usr/share/mecab/dic/juman")

NOUN_TAGS = {"n", "n-t", "n-adv", "n-pr", "num", "pn"}
DISUSED_TAGS = {"arch", "obs", "obsc", "rare"}
IRREGULAR_TAGS = {"ik", "iK", "io", "oK", "rk", "rK", "sk", "sK"}
PLACE = "場所-地名"

# All on the Zipf scale. wordfreq lists single tokens, so a compound gets a floor instead.
FLOOR, JUMAN_FLOOR, COMMON_FLOOR = 1.0, 2.2, 2.9
WELL_KNOWN_PLACE = 2.7
SEEN_IN_KANA = 2.3
COMMON_WITHOUT_FLAG = 3.6  # EDICT's flag misses ガラス and アメリカ
SECOND_READING_PENALTY = 0.7
FAMILIARITY_STEPS = (2.0, 3.0, 3.8, 4.5)
COMMON_BONUS = 0.5

EDICT_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.*)")
_TAGS = re.compile(r"\(([\w,-]+)\)")

edrdg_option = click.option(
    "--edrdg",
    type=click.Path(file_okay=False, path_type=Path),
    default="/usr/share/edict",
    show_default=True,
    help="The folder that holds `edict` and `enamdict`, unpacked.",
)


@dataclass
class Noun:
    written: str
    reading: str
    common: bool = False
    in_juman: bool = False
    usually_kana: bool = False
    doubtful: bool = False  # disused, or irregularly spelt
    meaning: str = ""
    categories: set[str] = field(default_factory=set)


def read_edrdg(path: Path) -> tuple[str, list[str]]:
    """The day on which one of EDRDG's dictionaries was made, and its entries."""
    if not JUMAN.exists():
        raise click.ClickException("Run: sudo apt install mecab-jumandic-utf8")
    try:
        heading, _, entries = path.read_text(encoding="euc-jp").partition("\n")
    except OSError:
        raise click.ClickException(f"Cannot read {path}: see docs/licences.md") from None
    except UnicodeError:
        raise click.ClickException(f"{path} must be unpacked, and in EUC-JP") from None
    if not (created := re.search(r"Created: (\d{4}-\d\d-\d\d)", heading)):
        raise click.ClickException(f"{path} doesn't begin with EDRDG's dated heading")
    return created[1], entries.splitlines()


def note_edition(out: Path, dictionary: str, day: str) -> None:
    """For the credits."""
    path = out / EDITIONS_FILE
    editions = json.loads(path.read_text()) if path.exists() else {}
    path.write_text(json.dumps(editions | {dictionary: day}, sort_keys=True) + "\n")


def edict_nouns(lines: list[str]) -> Iterator[Noun]:
    for line in lines:
        if not (match := EDICT_LINE.fullmatch(line)):
            continue
        written, reading, meaning = match.groups()
        tags = tags_in(meaning)
        if not tags & NOUN_TAGS or "ok" in tags:  # "ok" marks an outdated reading
            continue
        first_sense = meaning.partition("/")[0]
        yield Noun(
            written.replace("・", ""),
            spelling_key(reading or written).replace("〜", "ー"),
            common="P" in tags,
            usually_kana="uk" in tags_in(first_sense),
            doubtful=bool(tags_in(first_sense) & (DISUSED_TAGS | IRREGULAR_TAGS)),
            meaning=re.sub(r"\(.*?\)", "", first_sense).strip(),
        )


def tags_in(text: str) -> set[str]:
    return {tag for group in _TAGS.findall(text) for tag in group.split(",")}


def juman_nouns(common_pairs: set[tuple[str, str]]) -> Iterator[Noun]:
    for name in ("ContentW.csv", "Noun.koyuu.csv"):
        for line in (JUMAN / name).read_text(encoding="utf-8").splitlines():
            written, _, _, _, part, kind, _, _, _, reading, notes = line.split(",", 10)
            if part != "名詞" or kind in ("人名", "組織名"):
                continue
            if "漢字読み:音" in notes and (written, reading) not in common_pairs:
                continue  # 馬 as ば occurs only inside other words.
            listed = re.search(r"カテゴリ:(\S+)", notes)
            categories = set(listed[1].split(";")) if listed else set()
            if kind == "地名":
                categories.add(PLACE)
            yield Noun(written, spelling_key(reading), in_juman=True, categories=categories)


def well_known_places() -> Iterator[Noun]:
    for written in sorted(word_frequencies()):
        if zipf(written) >= WELL_KNOWN_PLACE and re.fullmatch("[ァ-ー一-鿿々]{2,}", written):
            reading, part = analysed(written)
            if "地名" in part:
                yield Noun(written, as_city(written, reading), categories={PLACE})


def as_city(written: str, reading: str) -> str:
    """Of several places with one name, Sudachi may pick a hamlet before the city."""
    cities = [spelling_key(city.reading_form())[:-1] for city in _dictionary.lookup(f"{written}市")]
    return reading if reading in cities or not cities else cities[0]


def merged(nouns: Iterable[Noun]) -> list[Noun]:
    by_pair: dict[tuple[str, str], Noun] = {}
    for noun in nouns:
        if kana.is_reading(noun.reading) and kana.enlarged(noun.reading[0]) == noun.reading[0]:
            kept = by_pair.setdefault((noun.written, noun.reading), noun)
            kept.common |= noun.common
            kept.in_juman |= noun.in_juman
            kept.categories |= noun.categories
            if noun.meaning:
                kept.doubtful &= noun.doubtful
    return list(by_pair.values())


@cache
def word_frequencies() -> dict[str, float]:
    return dict(wordfreq.get_frequency_dict("ja", wordlist="large"))


def zipf(token: str) -> float:
    share = word_frequencies().get(token)
    return math.log10(share) + 9 if share else 0.0


_dictionary = Dictionary()
_tokenizer = _dictionary.tokenizer()


@cache
def analysed(written: str) -> tuple[str, tuple[str, ...]]:
    """Sudachi's reading, and its part of speech if it sees one word."""
    words = _tokenizer.tokenize(written)
    reading = spelling_key("".join(word.reading_form() for word in words))
    return reading, tuple(words[0].part_of_speech()) if len(words) == 1 else ()


def kana_frequency(reading: str) -> tuple[float, str]:
    """Of the commoner kana spelling. Hiragana that is mostly grammar (ない, から) doesn't count."""
    katakana = kana.to_katakana(reading)
    is_noun = zipf(reading) and len(reading) > 2 and "名詞" in analysed(reading)[1]
    return max((zipf(reading) if is_noun else 0.0, reading), (zipf(katakana), katakana))


def usual_readings(nouns: list[Noun], common_senses: set[tuple[str, str]]) -> list[str]:
    """Of the nouns that share one written form, the readings in everyday use, likeliest first."""
    if len(nouns) == 1:
        return [nouns[0].reading]
    preferred = analysed(nouns[0].written)[0]

    def evidence(noun: Noun) -> tuple[bool, ...]:
        return noun.common, noun.reading == preferred, noun.in_juman, not noun.doubtful

    ranked = sorted(nouns, key=evidence, reverse=True)
    best = ranked[0]

    def is_usual(noun: Noun) -> bool:
        if noun.common or evidence(noun) == evidence(best):
            return True
        if noun.doubtful or (best.reading.endswith("ん") and not (noun.in_juman and noun.meaning)):
            return False  # Only both dictionaries together may rescue a word from its ん.
        return (
            noun.in_juman
            or noun.reading == preferred
            or (noun.reading, noun.meaning) in common_senses
            or is_variant_in_use(noun, best)
        )

    return list(dict.fromkeys(noun.reading for noun in ranked if is_usual(noun)))


def is_variant_in_use(noun: Noun, best: Noun) -> bool:
    """しゃけ beside さけ: the same meaning, and people do write it in kana."""
    frequency, spelt = kana_frequency(noun.reading)
    return (
        noun.meaning == best.meaning
        and len(noun.reading) > 2
        and frequency >= SEEN_IN_KANA
        and "固有名詞" not in analysed(spelt)[1]
    )


def frequency_and_form(noun: Noun, readings: list[str]) -> tuple[float, str]:
    """A written form's frequency belongs to its usual readings, and mostly to the first."""
    if noun.written == noun.reading:
        seen = kana_frequency(noun.reading)[0]
    elif noun.reading in readings:
        seen = zipf(noun.written) - SECOND_READING_PENALTY * (noun.reading != readings[0])
    else:
        seen = 0.0
    written = noun.written
    if noun.usually_kana and noun.reading in readings:
        in_kana, spelt = kana_frequency(noun.reading)
        if in_kana > seen:
            seen, written = in_kana, spelt
    if not noun.common and (noun.doubtful or len(noun.written) == 1 or len(noun.reading) < 3):
        seen -= 1  # Such a token is mostly a piece of other words.
    floor = COMMON_FLOOR if noun.common else JUMAN_FLOOR if noun.in_juman else FLOOR
    return max(seen, floor), written


def noun_rows(nouns: list[Noun], spellings: dict[str, list[str]]) -> Iterator[list[str]]:
    by_reading: dict[str, list[Noun]] = defaultdict(list)
    categories: dict[str, set[str]] = defaultdict(set)
    for noun in nouns:
        by_reading[noun.reading].append(noun)
        categories[kana.sound(noun.reading)] |= noun.categories
    for reading, homophones in by_reading.items():
        scored = [
            (*frequency_and_form(n, spellings.get(spelling_key(n.written), [reading])), n)
            for n in homophones
        ]
        frequency, written, _ = max(
            scored, key=lambda s: (s[2].common, s[0], bool(s[2].meaning), not s[2].doubtful)
        )
        common = any(
            noun.common or (noun.in_juman and noun.meaning and seen >= COMMON_WITHOUT_FLAG)
            for seen, _, noun in scored
        )
        familiarity = 1 + sum(frequency + COMMON_BONUS * common >= s for s in FAMILIARITY_STEPS)
        sound = kana.sound(reading)
        yield [
            sound,
            "" if reading == sound else reading,
            written,
            f"{frequency:.1f}",
            str(int(common)),
            str(familiarity),
            " ".join(sorted(categories[sound])),
        ]


def spellings_of(nouns: list[Noun]) -> dict[str, list[str]]:
    by_form = defaultdict(list)
    for noun in nouns:
        if not kana.is_reading(key := spelling_key(noun.written)):
            by_form[key].append(noun)
    common_senses = {(noun.reading, noun.meaning) for noun in nouns if noun.common}
    return {form: usual_readings(same, common_senses) for form, same in by_form.items()}


def write_rows(path: Path, rows: Iterable[list[str]]) -> None:
    lines = sorted("\t".join(row).encode() + b"\n" for row in rows)
    path.write_bytes(gzip.compress(b"".join(lines), mtime=0))
    click.echo(f"{path.name}: {len(lines):,} rows")


@click.command(help=__doc__)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=DATA)
@edrdg_option
def main(out: Path, edrdg: Path) -> None:
    created, lines = read_edrdg(edrdg / "edict")
    edict = list(edict_nouns(lines))
    common_pairs = {(noun.written, noun.reading) for noun in edict if noun.common}
    nouns = merged([*edict, *juman_nouns(common_pairs), *well_known_places()])
    spellings = spellings_of(nouns)
    out.mkdir(parents=True, exist_ok=True)
    write_rows(out / NOUNS_FILE, noun_rows(nouns, spellings))
    write_rows(out / SPELLINGS_FILE, ([form, *readings] for form, readings in spellings.items()))
    note_edition(out, "EDICT", created)


if __name__ == "__main__":
    main()
