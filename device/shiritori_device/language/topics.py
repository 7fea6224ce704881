"""What a memory is about: a noun to take up, and open questions that suit it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any, NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.analyser import NOUN_PARTS, Token, tokens
from shiritori_core.words.themes import builtin_themes
from shiritori_device.language.meaning.mentions import is_everyday
from shiritori_device.language.speech import Ruby

PAINFUL = "painful"
SHORTEST_MEMORY = 8  # characters
LONGEST_NOUN = 10
_OF_FOOD = ("eating", "cooking")
_LONG_AGO = re.compile("昔|むかし|頃|ころ|時分|時代|若い|当時|もん[だでじやよ]")
_LATELY = re.compile("今日|きょう|今朝|けさ|さっき|昨日|きのう|ゆうべ|今、")


class Subject(NamedTuple):
    topic: str  # empty when none is known
    nouns: tuple[Ruby, ...]  # the most telling first
    is_of_the_past: bool


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("topics.toml").read_text("utf-8"))


@cache
def _topics_by_cue() -> dict[str, str]:
    topics = _data()["topics"].items()
    return {cue: name for name, topic in topics for cue in topic["cues"].split()}


@cache
def _people() -> dict[str, str]:
    return {word: polite for polite, words in _data()["people"].items() for word in words.split()}


def questions_on(topic: str) -> list[str]:
    """The most fitting first."""
    if topic == PAINFUL:
        return list(_data()["listening"])
    return [*_data()["topics"].get(topic, {}).get("questions", ()), *_data()["general"]]


def subject_of(said: str) -> Subject:
    words = tokens(said)
    phrases = list(_noun_phrases(words))
    lemmas = [word.lemma for word in words] + [_lemma(p) for p, _ in phrases if len(p) > 1]
    is_past = bool(_LONG_AGO.search(said)) or any(word.lemma == "た" for word in words)
    is_told = len(said) >= SHORTEST_MEMORY and not _LATELY.search(said)
    if any(cue in lemmas or cue in said for cue in _data()["painful"].split()):
        return Subject(PAINFUL, (), is_told and is_past)
    # What was done says more than what it was done to: まぐろを食べた is no fishing story.
    votes = Counter(_topics_by_cue().get(lemma, "") for lemma in lemmas)
    votes.update(_topics_by_cue().get(word.lemma, "") for word in words if word.part[0] != "名詞")
    del votes[""]
    likeliest = max(reversed(votes), key=votes.__getitem__, default="")
    weighed = sorted(
        ((_weight(each, after, likeliest), each) for each, after in phrases), key=_heaviest
    )
    ranked = [phrase for weight, phrase in weighed if weight > 0]
    topic = _topic_of(ranked[0], likeliest, votes[likeliest]) if ranked else ""
    signs = is_past + bool(ranked) + (len(said) >= 2 * SHORTEST_MEMORY and is_past | bool(topic))
    return Subject(topic, tuple(map(_named, ranked)), is_told and signs >= 2)


def _heaviest(weighed: tuple[float, list[Token]]) -> float:
    return -weighed[0]


def _topic_of(phrase: list[Token], likeliest: str, votes: int) -> str:
    """The question follows the noun that was taken up, so it must suit that noun."""
    if likeliest in _OF_FOOD:
        return likeliest if _is_food(_named(phrase)) or _is_cue(phrase, likeliest) else ""
    if likeliest and (_is_cue(phrase, likeliest) or votes > 2):
        return likeliest
    return "person" if _lemma(phrase) in _people() else ""


def _is_food(noun: Ruby) -> bool:
    """雨 only sounds like 飴."""
    food = builtin_themes()["food"].member(noun.reading)
    return food is not None and (kana.is_kana(noun.written) or food.written in noun.written)


def _is_cue(phrase: list[Token], topic: str) -> bool:
    return any(_topics_by_cue().get(each) == topic for each in (_lemma(phrase), phrase[-1].lemma))


def _noun_phrases(words: tuple[Token, ...]) -> Iterator[tuple[list[Token], str]]:
    """Each with the word that follows it. A word of time, such as 毎朝, is part of none."""

    def is_noun(word: Token) -> bool:
        return word.part[0] in NOUN_PARTS and "副詞可能" not in word.part

    runs = [(of_nouns, list(run)) for of_nouns, run in groupby(words, is_noun)]
    for at, (of_nouns, run) in enumerate(runs):
        if of_nouns:
            yield run, runs[at + 1][1][0].written if at + 1 < len(runs) else ""


def _lemma(phrase: list[Token]) -> str:
    return "".join(word.lemma for word in phrase)


def _weight(phrase: list[Token], after: str, topic: str) -> float:
    """How much it would show that the table has listened. Nothing, if it may be no word."""
    noun, lemma = _named(phrase), _lemma(phrase)
    is_sound = all(word.listed and "数詞" not in word.part for word in phrase)
    is_sound &= any(word.part[0] == "名詞" for word in phrase) and "人名" not in phrase[0].part
    if lemma in _people():
        return 0.5
    if not is_sound or lemma in _data()["vague"].split() or len(noun.written) > LONGEST_NOUN:
        return 0
    is_hiragana = noun.written == noun.reading
    if not kana.is_reading(noun.reading) or (is_hiragana and len(noun.reading) < 3):
        return 0
    is_cue = _is_cue(phrase, topic)
    is_cue |= topic in _OF_FOOD and _is_food(noun)
    is_known = is_everyday(noun.reading) or "地名" in phrase[0].part
    plain = 0 if is_hiragana else 0.4 + min(len(noun.reading), 6) / 4
    return plain + 1.5 * is_cue + is_known + 0.6 * (after == "を") - 0.3 * (after == "の")


def _named(phrase: list[Token]) -> Ruby:
    if polite := _people().get(_lemma(phrase)):
        phrase = list(tokens(polite))
    return Ruby("".join(w.written for w in phrase), "".join(w.reading for w in phrase))
