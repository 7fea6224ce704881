"""Finds the noun in what a player said."""

from collections.abc import Mapping
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon, spelling_key
from shiritori_core.words.names import is_shop
from shiritori_core.words.readings import listed_readings, readings_of
from shiritori_device.language.wrapping import Core, cores_of, is_aside, pieces_of, without_asides

MOST_PIECES = 4
# An ending this short is also the tail of many words, so it comes off everyday words only.
SHORT_WRAPPING = 2


class Noun(NamedTuple):
    written: str
    readings: tuple[str, ...]
    known: bool


def noun_in(said: str, extra: Mapping[str, str]) -> Noun:
    """`extra` gives the readings of words beyond the dictionaries."""
    pieces = pieces_of(said)
    if spoken := without_asides(pieces):
        return _noun_among(spoken, extra)
    # An aside can be the answer itself: え is 絵, and はい is 灰.
    if pieces and is_spelt_as_common_noun(pieces[-1]):
        return Noun(pieces[-1], listed_readings(pieces[-1]), known=True)
    return Noun("".join(pieces), (), known=False)


def listed_noun(core: Core, extra: Mapping[str, str]) -> Noun | None:
    key = spelling_key(core.text)
    if reading := extra.get(core.text) or extra.get(key):
        return Noun(core.text, (reading,), known=True)
    readings = (key,) if is_shop(key) and core.text == key else listed_readings(core.text)
    if not readings or _is_drawn_out(key) or _is_polite(core.text):
        return None
    if core.text == key and kana.is_reading(key) and core.peeled and not _is_plain(core):
        return None
    return Noun(core.text, readings, known=True)


def is_spelt_as_common_noun(text: str) -> bool:
    reading = spelling_key(text)
    entry = load_lexicon().entry(reading)
    return entry is not None and entry.common and entry.reading == reading


def _noun_among(pieces: list[str], extra: Mapping[str, str]) -> Noun:
    """A pause may fall inside a word (さく、らんぼ), or follow a false start (り、りんご)."""
    if len(pieces) > 1 and all(pieces[-1].startswith(piece) for piece in pieces):
        pieces = pieces[-1:]
    cores = cores_of("".join(pieces))
    for core in cores:
        if noun := listed_noun(core, extra) or _said_twice(core, extra):
            return noun
    if 1 < len(pieces) <= MOST_PIECES and all(_is_lead_in(piece) for piece in pieces[:-1]):
        last = _noun_among(pieces[-1:], extra)
        if last.known:
            return last
    for core in cores:
        readings, known = readings_of(core.text)
        if known and not listed_readings(core.text):
            return Noun(core.text, readings, known=True)
    # With no dictionary to say where the word ends, only a clear wrapping comes off.
    clear = [core for core in cores if core.as_answer and core.peeled >= SHORT_WRAPPING]
    written = max(clear, key=lambda core: core.peeled, default=cores[0]).text
    return Noun(written, readings_of(written).readings, known=False)


def _said_twice(core: Core, extra: Mapping[str, str]) -> Noun | None:
    half = core.text[: len(core.text) // 2]
    if len(half) > 1 and half * 2 == core.text and not is_aside(half):
        return listed_noun(core._replace(text=half, peeled=1), extra)
    return None


def _is_lead_in(piece: str) -> bool:
    """A lone kana or a noun, as when a player echoes the last word before answering."""
    return any(
        len(kana.morae(spelling_key(core.text))) == 1 or listed_noun(core, {})
        for core in cores_of(piece)
    )


def _is_plain(core: Core) -> bool:
    """Whether hiragana that was cut out of a longer run can be trusted as a word."""
    if core.peeled >= SHORT_WRAPPING and core.as_answer:
        return True
    entry = load_lexicon().entry(core.text)
    return len(core.text) > 1 and (entry is None or entry.familiarity > 2 or len(core.text) > 3)


def _is_drawn_out(reading: str) -> bool:
    """ねこー is the cat, though a rare word may have that very sound."""
    if not reading.endswith("ー"):
        return False
    long, short = load_lexicon().entry(reading), load_lexicon().entry(reading.rstrip("ー"))
    if long is None or short is None:
        return False
    return long.reading != reading and short.frequency > long.frequency


def _is_polite(text: str) -> bool:
    """はです is the tooth, and not ハデス."""
    stem = text.removesuffix("です")
    return stem != text and is_spelt_as_common_noun(stem) and not is_spelt_as_common_noun(text)
