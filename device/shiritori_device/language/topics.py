"""What a memory is about: a noun to take up, and open questions that suit it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.analyser import NOUN_PARTS, Token, tokens
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import builtin_themes
from shiritori_device.language.meaning.mentions import is_everyday
from shiritori_device.language.speech import Ruby

_DATA = tomllib.loads(files(__package__).joinpath("topics.toml").read_text("utf-8"))
_CUES = {cue: name for name, topic in _DATA["topics"].items() for cue in topic["cues"].split()}
_PEOPLE = {word: polite for polite, words in _DATA["people"].items() for word in words.split()}

PAINFUL = "painful"
SHORTEST_MEMORY = 8  # characters
LONGEST_NOUN = 10
_OF_FOOD = ("eating", "cooking")
COMMONEST = 5.0  # the Zipf frequency of a noun that is in every story
LATER = 0.2  # what each noun before it takes from a noun's weight
# By the particle after it: what a story is about counts for more than where, or with what.
_ROLES = {"は": 0.5, "が": 0.5, "を": 0.5, "の": -0.3, "で": -0.3}
_TITLES = ("さん", "屋", "船", "館")
_LOSS = re.compile("|".join(_DATA["losses"]))
_HABITUAL = re.compile(
    "よ[くう]|毎|もん[だでじやよ]|[てで]い?(?:た|まし|おり)|[よと]っ[たて]|頃|ころ|時分|昔|好き"
)
_LONG_AGO = re.compile("昔|むかし|頃|ころ|時分|時代|若い|当時|もん[だでじやよ]")
_LATELY = re.compile("今日|きょう|今朝|けさ|さっき|昨日|きのう|ゆうべ|今、")


class Subject(NamedTuple):
    topic: str  # empty when none is known
    nouns: tuple[Ruby, ...]  # the most telling first
    is_of_the_past: bool


def questions_on(topic: str, random: Random) -> list[str]:
    """The most fitting first."""
    if topic == PAINFUL:
        return list(_DATA["listening"])
    own = _DATA["topics"].get(topic, {}).get("questions")
    return [*(own or [random.choice(_DATA["general"])]), *_DATA["closing"]]


@lru_cache(maxsize=1)  # A memory is first recognised, and then followed.
def subject_of(said: str) -> Subject:
    words = tokens(said)
    phrases = list(_noun_phrases(words))
    lemmas = [word.lemma for word in words] + [_lemma(p) for p, _ in phrases if len(p) > 1]
    is_past = bool(_LONG_AGO.search(said)) or any(word.lemma == "た" for word in words)
    is_told = len(said) >= SHORTEST_MEMORY and not _LATELY.search(said)
    is_long = len(said) >= 2 * SHORTEST_MEMORY
    if _LOSS.search(said) or any(cue in lemmas or cue in said for cue in _DATA["painful"].split()):
        return Subject(PAINFUL, (), is_told and (is_past or is_long))
    # What was done says more than what it was done to: まぐろを食べた is no fishing story.
    votes = Counter(_CUES.get(lemma, "") for lemma in lemmas)
    votes.update(_CUES.get(word.lemma, "") for word in words if word.part[0] != "名詞")
    del votes[""]
    likeliest = max(reversed(votes), key=votes.__getitem__, default="")
    # A story names its subject early.
    weighed = [(_weight(*each) - LATER * at, each[0]) for at, each in enumerate(phrases)]
    ranked = [phrase for weight, phrase in sorted(weighed, key=lambda each: -each[0]) if weight > 0]
    is_a_memory = is_told and is_past + bool(ranked) + is_long >= 2
    # Somebody may since have died, and then the things in their story are not to be said back.
    if phrases and _lemma(phrases[0][0]) in _PEOPLE and phrases[0][1] in ("は", "が", "の"):
        return Subject("", (_named(phrases[0][0]),), is_a_memory)
    topic = _topic_of(ranked[0], likeliest, votes[likeliest]) if ranked else ""
    if topic != "person" and not _HABITUAL.search(said):
        topic = ""  # One incident wants telling, and a question about its setting misses it.
    nouns = (*_with_its_head(ranked[0], phrases), *map(_named, ranked)) if ranked else ()
    return Subject(topic, nouns, is_a_memory)


def _with_its_head(phrase: list[Token], phrases: list[tuple[list[Token], str]]) -> Iterator[Ruby]:
    """商店街の福引き is about the draw, so both are said back."""
    for (first, after), (head, next_after) in pairwise(phrases):
        is_a_thing = _weight(head, next_after) > 0 and _lemma(head) not in _PEOPLE
        if first is phrase and after == "の" and is_a_thing:
            one, other = _named(first), _named(head)
            yield Ruby(f"{one.written}の{other.written}", f"{one.reading}の{other.reading}")


def _topic_of(phrase: list[Token], likeliest: str, votes: int) -> str:
    """The question follows the noun that was taken up, so it must suit that noun."""
    if likeliest in _OF_FOOD:
        is_eaten = _is_food(_named(phrase)) and not _is_cue(phrase, "animals")
        return likeliest if is_eaten or _is_cue(phrase, likeliest) else ""
    if likeliest and (_is_cue(phrase, likeliest) or votes > 2):
        return likeliest
    return "person" if _lemma(phrase) in _PEOPLE else _CUES.get(_lemma(phrase), "")


def _is_food(noun: Ruby) -> bool:
    """雨 only sounds like 飴."""
    food = builtin_themes()["food"].member(noun.reading)
    return food is not None and (kana.is_kana(noun.written) or food.written in noun.written)


def _is_cue(phrase: list[Token], topic: str) -> bool:
    return any(_CUES.get(each) == topic for each in (_lemma(phrase), phrase[-1].lemma))


def _noun_phrases(words: tuple[Token, ...]) -> Iterator[tuple[list[Token], str]]:
    """Each with the word that follows it. A word of time, such as 毎朝, is part of none."""

    def is_noun(word: Token) -> bool:
        return word.part[0] in NOUN_PARTS and "副詞可能" not in word.part

    runs = [(of_nouns, list(run)) for of_nouns, run in groupby(words, is_noun)]
    for at, (of_nouns, run) in enumerate(runs):
        if of_nouns:
            yield run, _particle(runs[at + 1][1]) if at + 1 < len(runs) else ""


def _particle(between: list[Token]) -> str:
    """の counts only where it joins two nouns."""
    return "" if between[0].written == "の" and between[1:] else between[0].written


def _lemma(phrase: list[Token]) -> str:
    return "".join(word.lemma for word in phrase)


def _weight(phrase: list[Token], after: str) -> float:
    """How much it would show that the table has listened: most for a thing that is seldom named."""
    noun, lemma = _named(phrase), _lemma(phrase)
    if lemma in _PEOPLE:
        return 0.9
    is_sound = all(word.listed and "数詞" not in word.part for word in phrase)
    is_sound &= phrase[-1].part[0] == "名詞" or phrase[-1].written in _TITLES
    is_sound &= all(
        (w.part[0] != "接尾辞" or w.written == "屋") and w.written != "さ" for w in phrase[:-1]
    )
    is_vague = lemma in _DATA["vague"].split() or not kana.is_reading(noun.reading)
    if not is_sound or is_vague or not 1 < len(noun.reading) <= LONGEST_NOUN:
        return 0
    core = "".join(w.reading for w in phrase if w.part[0] == "名詞") or noun.reading
    entry = load_lexicon().entry(noun.reading) or load_lexicon().entry(core)
    is_cue = lemma in _CUES or phrase[-1].lemma in _CUES
    is_name = "固有名詞" in phrase[0].part
    is_thing = is_everyday(noun.reading) or is_everyday(core)
    is_short = noun.written == noun.reading and len(noun.reading) < 3
    if is_short or not (is_cue or is_name or is_thing or len(noun.reading) > 3):
        return 0
    rarity = min(COMMONEST - entry.frequency, 2) if entry else 1.5
    role = _ROLES.get(after, 0)
    return 0.3 + rarity / 2 + 0.9 * (is_thing or is_cue or is_name) + 0.3 * is_cue + role


def _named(phrase: list[Token]) -> Ruby:
    if polite := _PEOPLE.get(_lemma(phrase)):
        phrase = list(tokens(polite))
    return Ruby("".join(w.written for w in phrase), "".join(w.reading for w in phrase))
