"""The nouns that occur in a sentence, any of which may be the one that is offered."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.analyser import NOUN_PARTS
from shiritori_core.words.lexicon import load_lexicon, spelling_key
from shiritori_core.words.readings import listed_readings, readings_of
from shiritori_core.words.rules import starts_with
from shiritori_core.words.themes import every_word
from shiritori_device.language.meaning.sentence import PAUSE, Parsed
from shiritori_device.language.nouns import Noun

LONGEST_MENTION = 14  # characters
_POINTERS = frozenset({"ことば", "なまえ", "いみ", "もの", "こと", "やつ", "ほか", "つぎ", "ほう"})
_NEVER_FIRST = kana.NEVER_FIRST | {PAUSE}


class Mention(NamedTuple):
    noun: Noun
    first: int  # of the sentence's units
    stop: int
    source: str  # how it was found: as spelt, by its sound, as a compound, or unlisted

    @property
    def sound(self) -> str:
        return kana.sound(self.noun.readings[0])

    def within(self, other: "Mention") -> bool:
        return self != other and other.first <= self.first and self.stop <= other.stop

    def overlaps(self, other: "Mention") -> bool:
        return self.first < other.stop and other.first < self.stop


def mentions_in(sentence: Parsed, extra: Mapping[str, str]) -> Iterator[Mention]:
    units = sentence.units
    for first, head in enumerate(units):
        if head.reading[:1] in _NEVER_FIRST:
            continue
        for stop, tail in enumerate(units[first:], start=first + 1):
            if tail.reading == PAUSE or tail.end - head.start > LONGEST_MENTION:
                break
            if mention := _mention(sentence, first, stop, extra):
                yield mention


def unlisted_in(sentence: Parsed, listed: list[Mention]) -> Iterator[Mention]:
    """Runs of nouns that no dictionary has, such as タンポボ: each may be a miswritten word."""
    units, spans = sentence.units, {(mention.first, mention.stop) for mention in listed}
    for is_noun, run in groupby(range(len(units)), lambda at: units[at].word.part[0] in NOUN_PARTS):
        places = list(run)
        first, stop = places[0], places[-1] + 1
        reading = sentence.reading(first, stop)
        if is_noun and (first, stop) not in spans and len(reading) > 2 and kana.is_reading(reading):
            written = sentence.text[units[first].start : units[stop - 1].end]
            yield Mention(Noun(written, (reading,), known=False), first, stop, "unlisted")


def fits(noun: Noun, starts: tuple[str, ...]) -> bool:
    return any(starts_with(reading, start) for reading in noun.readings for start in starts)


def is_whole(sentence: Parsed, mention: Mention) -> bool:
    """Whether it begins and ends where the analyser's words do."""
    return sentence.units[mention.first].opens_word and sentence.units[mention.stop - 1].closes_word


def is_a_thing(sentence: Parsed, mention: Mention) -> bool:
    """Neither a chance run of kana, nor a word such as それ or 名前 that points at a thing."""
    if mention.noun.readings[0] in _POINTERS:
        return False
    if len(mention.sound) > 2 and is_everyday(mention.sound):
        return True
    parts = [unit.word.part for unit in sentence.units[mention.first : mention.stop]]
    is_noun = all(part[0] in NOUN_PARTS for part in parts)
    return is_noun and is_whole(sentence, mention) and {"副詞可能", "数詞"}.isdisjoint(parts[-1])


def features_of(sentence: Parsed, mention: Mention, others: list[Mention]) -> list[str]:
    """What tells an offered noun from one that merely occurs, or that is a chance run of kana."""
    before = f"^{sentence.reading(0, mention.first)}"
    after = f"{sentence.reading(mention.stop)}$"
    head, tail = sentence.units[mention.first], sentence.units[mention.stop - 1]
    previous = sentence.units[mention.first - 1].word.part[0] if mention.first else "^"
    following = sentence.units[mention.stop].word.part[:2] if after != "$" else "$"
    script = _script(mention.noun.written)
    size = min(len(kana.morae(mention.sound)), 6)
    edges = f"{head.opens_word}{tail.closes_word}"
    standing = _standing(mention)
    return [
        *(f"<{before[-size:]}" for size in range(1, 7)),
        *(f">{after[:size]}" for size in range(1, 9)),
        *(f"<<{before.replace(PAUSE, '')[-size:]}" for size in range(1, 6)),
        *(f">>{after.replace(PAUSE, '')[:size]}" for size in range(1, 7)),
        *(f"|{before[-1]}|{after[:size]}" for size in (1, 2, 3)),
        *(f"|{previous}|{after[:size]}" for size in (1, 2)),
        *(f"part{tail.word.part[:depth]}{script}" for depth in (1, 2, 3)),
        f"head{head.word.part[:2]}{script}",
        f"previous{previous}{head.opens_word}",
        f"following{following}{tail.closes_word}",
        f"shape{script}{edges}{size}",
        f"source{mention.source}{script}{edges}",
        f"standing{standing}{size}",
        f"standing{standing}{script}{mention.source}",
        f"word{mention.sound}",
        f"place{min(len(before) // 4, 5)}/{min(len(after) // 4, 6)}",
        f"kana{mention.sound[0] in sentence.reading().split(PAUSE)}",
        *_company(sentence, mention, others),
    ]


def _company(sentence: Parsed, mention: Mention, others: list[Mention]) -> Iterator[str]:
    """A second try follows a first on the same kana, and あじ is no word inside あじさい."""
    for other in others:
        if other == mention:
            continue
        rank = f"{_standing(mention)}{_standing(other)}{is_whole(sentence, other)}"
        if mention.within(other):
            yield f"inside{rank}{other.first == mention.first}"
        elif other.within(mention):
            yield f"around{rank}{other.first == mention.first}"
        elif other.overlaps(mention):
            yield f"across{rank}"
        elif other.sound == mention.sound:
            yield f"again{min(len(other.sound), 4)}"
        elif other.sound[0] == mention.sound[0] and is_whole(sentence, other):
            is_distinct = len(other.sound) > 2 or _script(other.noun.written) != "hiragana"
            yield f"rival{other.first > mention.first}{_standing(other)}{is_distinct}"


def _mention(sentence: Parsed, first: int, stop: int, extra: Mapping[str, str]) -> Mention | None:
    units = sentence.units[first:stop]
    written = sentence.text[units[0].start : units[-1].end]
    reading = sentence.reading(first, stop)
    is_kana = _script(written) != "kanji"
    if is_kana and len(kana.morae(reading)) < 2:
        return None

    def found(readings: tuple[str, ...], source: str, shown: str = written) -> Mention:
        return Mention(Noun(shown, readings, known=True), first, stop, source)

    if own := extra.get(written) or extra.get(spelling_key(written)):
        return found((own,), "spelt")
    if readings := listed_readings(written):
        return found(readings, "spelt")
    is_nouns = all(unit.word.part[0] in NOUN_PARTS for unit in units)
    if is_nouns and units[0].opens_word and units[-1].closes_word:
        readings, known = readings_of(written)
        if known:
            return found(readings, "spelt" if listed_readings(readings[0]) else "compound")
    # Whisper writes a word that it doesn't expect with other kanji of the same sound.
    if not is_kana and len(reading) > 2 and (reading in extra or is_everyday(reading)):
        return found((reading,), "sound", shown=reading)
    return None


def is_everyday(reading: str) -> bool:
    return kana.sound(reading) in everyday_words()


@cache
def everyday_words() -> Mapping[str, str]:
    """The readings of the built-in themes' words, by their sounds."""
    readings = sorted(word.reading for word in every_word())
    return {kana.sound(reading): reading for reading in readings}


@lru_cache(maxsize=256)
def _standing(mention: Mention) -> str:
    """How well known the word is. One that the lexicon lacks is the home's own, or a compound."""
    entry = load_lexicon().entry(mention.noun.readings[0])
    if entry is None:
        return mention.source if mention.source in ("compound", "unlisted") else "everyday"
    if is_everyday(entry.reading):
        return "everyday"
    return "common" if entry.common else "rare"


def _script(written: str) -> str:
    if not all("ぁ" <= letter <= "ー" for letter in written):
        return "kanji"
    return "hiragana" if kana.to_hiragana(written) == written else "katakana"
