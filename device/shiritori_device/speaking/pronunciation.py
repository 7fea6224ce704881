"""Turns a sentence into clauses for the synthesiser, with each Ruby said as its reading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyopenjtalk.types import NJDFeature

from shiritori_core.words.kana import modern, morae, sound, to_hiragana, to_katakana
from shiritori_device.language.sayings import spellings_for_the_voice
from shiritori_device.language.speech import Ruby, Sentence
from shiritori_device.speaking.synthesiser import analyse

# Stands where a Ruby was while the text after it is analysed, so that a particle stays a
# particle. It has no accent of its own, and takes さん as readily as が.
STAND_IN = "田中"
DEVOICED = "’"
SENTENCE_ENDS = frozenset("。？！")

CLAUSE_PAUSE = 0.22
SENTENCE_PAUSE = 0.45
# A word on its own has no context to be guessed from.
WORD_PACE = 0.9


@dataclass(frozen=True)
class Clause:
    """What is said between two pauses. Clauses that sound the same are equal."""

    sounds: tuple[tuple[str, int, int], ...]
    pace: float
    words: list[NJDFeature] = field(compare=False)


def clauses(sentence: Sentence) -> Iterator[tuple[Clause, float]]:
    """Each clause, with the seconds of pause that follow it."""
    groups: list[list[NJDFeature]] = [[]]
    pauses = [SENTENCE_PAUSE]
    for word in _words(sentence):
        if word["mora_size"]:
            groups[-1].append(word)
        elif groups[-1]:
            if word["string"] == "？":
                groups[-1].append(word)  # raises the pitch
            pauses.insert(-1, SENTENCE_PAUSE if word["string"] in SENTENCE_ENDS else CLAUSE_PAUSE)
            groups.append([])
    for words, pause in zip(groups, pauses, strict=True):
        if words:
            words[0]["chain_flag"] = -1
            sounds = tuple((word["pron"], word["acc"], word["chain_flag"]) for word in words)
            is_ruby = all(word["is_reading_protected"] for word in words)
            # Slowing a single mora blurs its consonant.
            is_slowed = is_ruby and sum(word["mora_size"] for word in words) > 1
            yield Clause(sounds, WORD_PACE if is_slowed else 1.0, words), pause


def _words(sentence: Sentence) -> Iterator[NJDFeature]:
    runs: list[tuple[Ruby | None, str]] = [(None, "")]
    for part in sentence:
        if isinstance(part, Ruby):
            runs.append((part, ""))
        else:
            runs[-1] = (runs[-1][0], runs[-1][1] + part)
    for ruby, text in runs:
        if ruby and len(morae(ruby.reading)) == 1:
            # A kana runs on into its particle: cut off, 『い』で is heard as いって.
            text = text.removeprefix("』")
        yield from _after(_as_read(ruby), text) if ruby else analyse(text)


def _after(words: list[NJDFeature], text: str) -> list[NJDFeature]:
    stand_in, *rest = analyse(STAND_IN + text)
    if stand_in["string"] != STAND_IN:
        return words + analyse(text)
    # A word with no accent lets the ending that follows it carry one, as in さくらで↓す.
    fall = stand_in["acc"] - stand_in["mora_size"]
    if len(words) == 1 and not words[0]["acc"] and fall > 0:
        words[0]["acc"] = words[0]["mora_size"] + fall
    return words + rest


def _as_read(ruby: Ruby) -> list[NJDFeature]:
    """Takes the dictionary's accent from the first spelling that it reads rightly."""
    reading = modern(re.sub("[^ぁ-ゖー]", "", to_hiragana(ruby.reading)))
    if not reading:
        return analyse(ruby.written)
    spellings = (ruby.written, to_katakana(reading), reading) if len(morae(reading)) > 1 else ()
    read_rightly = (words for words in map(analyse, spellings) if _is_read_as(words, reading))
    words = _as_a_phrase(ruby) or next(read_rightly, [_unlisted(reading)])
    words[0]["chain_flag"] = 0
    for word in words:
        # A whispered vowel, as in す(u)いか, is the first thing that old ears lose.
        word["pron"] = word["pron"].replace(DEVOICED, "")
        if word["string"] == word["pron"]:  # copied from the spelling, not from the dictionary
            word["pron"] = _with_long_vowels(word["pron"])
        word["is_reading_protected"] = True
    return words


def _as_a_phrase(ruby: Ruby) -> list[NJDFeature]:
    """Half a saying has several accents, and its は is a particle, unlike a word's or a name's."""
    spelling = spellings_for_the_voice().get(ruby)
    return analyse(spelling) if spelling and len(morae(ruby.reading)) > 3 else []


def _with_long_vowels(katakana: str) -> str:
    reading = to_hiragana(katakana)
    letters = zip(reading, sound(reading), strict=True)
    return to_katakana("".join(spelt if spelt == said else "ー" for spelt, said in letters))


def _is_read_as(words: list[NJDFeature], reading: str) -> bool:
    said = to_hiragana("".join(word["pron"].replace(DEVOICED, "") for word in words))
    one_phrase = all(word["chain_flag"] == 1 for word in words[1:])
    return one_phrase and sound(said) == sound(reading)


def _unlisted(reading: str) -> NJDFeature:
    (word,) = analyse(STAND_IN)
    word["string"] = word["orig"] = word["read"] = word["pron"] = to_katakana(reading)
    word["mora_size"] = len(morae(reading))
    # Speakers put the accent of a word that is new to them on its third mora from the end.
    word["acc"] = max(word["mora_size"] - 2, 1)
    return word
