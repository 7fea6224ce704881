"""Decides every rule, on the reading alone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple
from unicodedata import normalize

from shiritori_core.words import kana
from shiritori_core.words.rules import HouseRules, has_length, next_kana, starts_with


class Verdict(StrEnum):
    """In the order of checking: the first that applies is given."""

    UNKNOWN_WORD = "unknown_word"
    WRONG_START = "wrong_start"
    REPEATED = "repeated"
    ENDS_IN_N = "ends_in_n"
    WRONG_LENGTH = "wrong_length"
    OFF_THEME = "off_theme"
    OK = "ok"


class Judgement(NamedTuple):
    verdict: Verdict
    reading: str | None  # None for an unknown word
    next: str | None  # None unless the verdict is OK
    in_theme: bool | None  # None without evidence either way


_UNKNOWN = Judgement(Verdict.UNKNOWN_WORD, None, None, None)
_CHECKS_PASSED = {verdict: passed for passed, verdict in enumerate(Verdict)}
_VOICED_MARKS = ("", "\u3099", "\u309a")


def judge(
    readings: Sequence[str],
    *,
    known: bool,
    wanted: str,
    used: Collection[str],
    rules: HouseRules,
    in_theme: Callable[[str], bool | None],
) -> Judgement:
    """`used` holds `kana.sound` keys, and an empty `wanted` takes any start."""

    def on(reading: str) -> Judgement:
        member, following = in_theme(reading), next_kana(reading, rules)
        breaches = {
            Verdict.WRONG_START: not starts_with(reading, wanted, rules),
            Verdict.REPEATED: kana.sound(reading) in used,
            Verdict.ENDS_IN_N: following == "ん",
            Verdict.WRONG_LENGTH: not has_length(reading, rules),
            Verdict.OFF_THEME: member is False,
        }
        verdict = next(filter(breaches.get, breaches), Verdict.OK)
        return Judgement(verdict, reading, following if verdict is Verdict.OK else None, member)

    return kindest(list(map(on, readings))) if known and readings else _UNKNOWN


def kindest(judgements: Sequence[Judgement]) -> Judgement:
    """The one that passed the most checks; then a member of the theme; then the first."""
    return max(judgements, key=lambda j: (_CHECKS_PASSED[j.verdict], j.in_theme is True))


@lru_cache(maxsize=4096)
def lenient_starts(previous_reading: str, rules: HouseRules) -> tuple[str, ...]:
    """Every opening that gentle play takes after this word, the one asked for first."""
    customs = [
        replace(rules, long_vowel=long_vowel, whole_mora=whole_mora)
        for long_vowel, whole_mora in product((False, True), repeat=2)
    ]
    starts = [next_kana(previous_reading, custom) for custom in (rules, *customs)]
    starts += [voiced for start in starts for voiced in _voicings(start)]
    return tuple(start for start in dict.fromkeys(starts) if start != "ん")


def _voicings(start: str) -> list[str]:
    letters = (normalize("NFC", kana.unvoiced(start[0]) + mark) for mark in _VOICED_MARKS)
    # ぢ, づ and ゔ are left out: they would let in じ, ず and ぶ, which are other sounds.
    return [one + start[1:] for one in letters if len(one) == 1 and kana.modern(one) == one]
