"""The house rules, and which kana follows which under them."""

from dataclasses import dataclass
from typing import Literal

from shiritori_core.words import kana

Mode = Literal["gentle", "classic"]


@dataclass(frozen=True)
class HouseRules:
    long_vowel: bool = False  # コーヒー gives い, not ひ
    whole_mora: bool = False  # 電車 gives しゃ, not や
    either_voicing: bool = False  # が will do for か
    skip_final_n: bool = False  # みかん gives か, and is allowed
    length: int | None = None  # in morae
    exact_length: bool = False  # exactly `length`, not at least


DEFAULT_RULES = HouseRules()


def next_kana(reading: str, rules: HouseRules = DEFAULT_RULES) -> str:
    """What the next word must start with: ん if the word ends the chain."""
    if rules.skip_final_n:
        reading = reading.rstrip("んー") if reading.rstrip("ー").endswith("ん") else reading
    stem = reading.rstrip("ー")
    if not stem:
        return "ん"
    last = kana.morae(stem)[-1]
    if rules.long_vowel and stem != reading and kana.vowel(last):
        return kana.vowel(last)
    if rules.whole_mora and len(last) > 1:
        return kana.modern(last)
    return kana.modern(kana.enlarged(last[-1]))


def starts_with(reading: str, wanted: str, rules: HouseRules = DEFAULT_RULES) -> bool:
    """Whether the word answers `wanted`. Any word answers an empty one."""
    start = kana.modern(reading[: len(wanted)])
    if rules.either_voicing:
        return kana.unvoiced(start) == kana.unvoiced(wanted)
    return start == wanted


def has_length(reading: str, rules: HouseRules) -> bool:
    if rules.length is None:
        return True
    length = len(kana.morae(reading))
    return length == rules.length if rules.exact_length else length >= rules.length
