"""Words that no dictionary lists, but that are made of words: えほん and さっか, ごま and 団子."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.analyser import tokens
from shiritori_core.words.lexicon import load_lexicon, spelling_key
from shiritori_core.words.themes import plain_words

MOST_PARTS = 3
LONGEST_COMPOUND = 20  # characters
IN_USE = 2.2  # Zipf
FEWEST_MORAE_IN_KANA = 5
# These make nouns of nouns, though they are rare or unknown as words by themselves.
SUFFIXES = frozenset({
    "いん", "しつ", "じょう", "しょ", "かん", "とう", "そう", "どう", "どん", "なべ", "じる",
    "やき", "あげ", "づけ", "がり", "とり", "うり",
})  # fmt: skip
HONORIFICS = frozenset({"さん", "さま", "ちゃん"})
_REQUESTS = frozenset({"ちょうだい", "おくれ", "ひとつ", "おねがい"})


class Part(NamedTuple):
    reading: str
    weak: bool  # so short, or so rare, that a slip of the tongue might spell it


@lru_cache(maxsize=256)
def compound_reading(written: str) -> str | None:
    """Of the cut into the fewest words, where only a pair may have a weak one."""
    key = spelling_key(written)
    if not 0 < len(key) <= LONGEST_COMPOUND or key.isascii() or _is_sentence(written):
        return None
    if kana.is_reading(key) and len(kana.morae(key)) < FEWEST_MORAE_IN_KANA:
        return None
    for count in range(2, MOST_PARTS + 1):
        for parts in _cuts(written, count, first=True):
            doubts = sum(part.weak for part in parts)
            if doubts == 0 or (doubts == 1 and count == 2):
                return "".join(part.reading for part in parts)
    return None


def _cuts(written: str, count: int, *, first: bool) -> Iterator[tuple[Part, ...]]:
    for end in [len(written)] if count == 1 else range(len(written) - 1, 0, -1):
        if written[end:] and spelling_key(written[end]) in kana.NEVER_FIRST:
            continue
        if part := _part(written[:end], first=first):
            rests = _cuts(written[end:], count - 1, first=False) if count > 1 else [()]
            yield from ((part, *rest) for rest in rests)


def _part(written: str, *, first: bool) -> Part | None:
    key = spelling_key(written)
    if not kana.is_reading(key):
        readings = load_lexicon().readings(key)
        return Part(readings[0], weak=len(key) == 1) if readings else None
    if not first and key in SUFFIXES | HONORIFICS:
        return Part(key, weak=key in SUFFIXES)
    # Inside a compound, ばこ stands for はこ.
    forms = {key} if first else {key, kana.unvoiced(key[0]) + key[1:]}
    entries = [entry for entry in map(load_lexicon().entry, forms) if entry]
    length, is_katakana = len(kana.morae(key)), written != key
    is_everyday = any(form in _everyday_readings() for form in forms)
    is_common = is_everyday or any(entry.common and entry.reading in forms for entry in entries)
    if length < 2 or not (entries or is_everyday) or (not is_katakana and _is_grammar(key)):
        return None
    if length == 2:
        return Part(key, weak=True) if is_everyday or (is_katakana and is_common) else None
    if is_common or (entries and length > 3 and (is_katakana or length > 4)):
        return Part(key, weak=False)
    is_in_use = length > 3 or any(entry.frequency >= IN_USE for entry in entries)
    return Part(key, weak=True) if is_in_use else None


@cache
def _everyday_readings() -> frozenset[str]:
    return frozenset(word.reading for word in plain_words())


def _is_grammar(reading: str) -> bool:
    """です and したい are nouns too, but after another noun they are hardly ever meant so."""
    parts = {word.part[0] for word in tokens(f"猫{reading}")[1:]}
    return reading in _REQUESTS or parts == {"助詞"} or ("助動詞" in parts and "名詞" not in parts)


def _is_sentence(text: str) -> bool:
    """きもちがいい would otherwise be cut into two nouns."""
    *before, last = tokens(text)
    has_particle = any(word.part[0] == "助詞" for word in before)
    return has_particle and last.listed and last.part[0] in ("動詞", "形容詞")
