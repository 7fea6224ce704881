"""Invents the turns of one session."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

from shiritori_core.records.sessions import Turn
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import FAMILIAR, Word, builtin_themes, plain_words

EVERYDAY = 4  # familiarity
PROMPT_SECONDS = 14
HINT_SECONDS = 15
COVERED = 5  # one step past the last hint


class Form(NamedTuple):
    """How an invented resident plays on a given day."""

    unaided: float  # the chance of needing no hint
    seconds: float
    level: float
    unheard: float = 0.04  # the chance that the table misses an answer
    slips: tuple[str, ...] = ()  # One of these may come before a hint.


class _Link(NamedTuple):
    word: Word
    next: str


def _by_first_kana(words: Iterable[Word]) -> dict[str, list[_Link]]:
    """Under the empty key are all of them, for the opening word."""
    links = defaultdict(list)
    for word in words:
        following = next_kana(word.reading)
        if word.playable and following != "ん":
            for key in (kana.modern(word.reading[0]), ""):
                links[key].append(_Link(word, following))
    return dict(links)


@cache
def _links(theme_id: str | None, familiarity: int) -> dict[str, list[_Link]]:
    words = builtin_themes()[theme_id].words if theme_id else plain_words()
    return _by_first_kana(word for word in words if word.familiarity >= familiarity)


class _Chain:
    def __init__(self, random: Random, theme_id: str, level: float) -> None:
        self.random, self.theme_id, self.level = random, theme_id, level
        self.turns: list[Turn] = []
        self.used: set[str] = set()
        self.wanted, self.elapsed = "", 0.0

    def pick(self) -> _Link | None:
        for stock in ((self.theme_id, EVERYDAY), (self.theme_id, FAMILIAR), (None, FAMILIAR)):
            links = _links(*stock)
            choices = links.get(self.wanted, [])
            for link in self.random.choices(choices, k=4) if choices else ():
                if link.word.reading not in self.used and link.next in links:
                    return link
        return None

    def add(self, link: _Link | None, **turn: Any) -> None:
        if link:
            turn |= {"heard": link.word.written, "reading": link.word.reading, "accepted": True}
        self.turns.append(
            Turn(
                seq=len(self.turns) + 1,
                game=1,
                wanted=self.wanted,
                elapsed=round(self.elapsed, 1),
                level=self.level,
                **turn,
            )
        )
        if link:
            self.used.add(link.word.reading)
            self.wanted = link.next

    def slip(self, kind: str, position: int | None) -> None:
        theirs = {"speaker": "resident", "position": position, "via": "voice"}
        if kind in ("search", "pass"):
            self.add(None, kind=kind, **theirs)
        elif kind in ("repeated", "wrong_start") and len(self.turns) > 1:
            earlier = self.random.choice([turn for turn in self.turns if turn.accepted])
            word = {"heard": earlier.heard, "reading": earlier.reading, "confidence": 0.9}
            self.add(None, kind="word", verdict=kind, **word, **theirs)

    def answer(self, link: _Link, form: Form, position: int | None) -> None:
        random = self.random
        hint = 0 if random.random() < form.unaided else random.choice((1, 1, 2, 2, 3, 4, COVERED))
        seconds = round(form.seconds * random.lognormvariate(0, 0.35), 1)
        self.elapsed += PROMPT_SECONDS + HINT_SECONDS * hint + seconds
        if hint and form.slips:
            self.slip(random.choice(form.slips), position)
        if hint == COVERED:
            self.add(link, speaker="device", kind="covered", position=position, hint_level=4)
            return
        spoken = {"speaker": "resident", "position": position, "hint_level": hint, "via": "voice"}
        if random.random() < form.unheard:
            self.add(None, kind="unheard", **spoken)
        confidence = round(random.uniform(0.79, 0.99), 2)
        self.add(
            link, kind="word", verdict="ok", confidence=confidence, answer_seconds=seconds, **spoken
        )


def invent_turns(
    random: Random, theme_id: str, forms: Mapping[int | None, Form], seconds: float
) -> list[Turn]:
    """The players answer in turn. `forms` is by position, which in みんなで is None."""
    chain = _Chain(random, theme_id, min(form.level for form in forms.values()))
    players = cycle(forms.items())
    while chain.elapsed < seconds and (opening := chain.pick()):
        chain.add(opening, speaker="device", kind="word")
        if reply := chain.pick():
            position, form = next(players)
            chain.answer(reply, form, position)
    return chain.turns


def invent_round(random: Random, theme_id: str, forms: Sequence[Form]) -> list[Turn]:
    """Three times round the table, each following a neighbour's word."""
    chain = _Chain(random, theme_id, min(form.level for form in forms))
    chain.add(chain.pick(), speaker="device", kind="word")
    for position, form in [*enumerate(forms)] * 3:
        if reply := chain.pick():
            chain.answer(reply, form, position)
    return chain.turns
