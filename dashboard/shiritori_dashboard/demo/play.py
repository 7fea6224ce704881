"""Invents the turns of one session."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

from shiritori_core.course.lessons import TalkQuestion
from shiritori_core.records.sessions import Turn
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import FAMILIAR, Word, builtin_themes, plain_words
from shiritori_dashboard.sessions.measures.tally import MINUTE_SECONDS

EVERYDAY = 4  # familiarity
PROMPT_SECONDS, HINT_SECONDS = 14, 15
QUESTIONS = 4
SAYINGS = [
    Word("落ちる", "おちる", EVERYDAY, clue="猿も木から"),
    Word("団子", "だんご", EVERYDAY, clue="花より"),
    Word("三年", "さんねん", EVERYDAY, clue="石の上にも"),
    Word("都", "みやこ", EVERYDAY, clue="住めば"),
    Word("回れ", "まわれ", EVERYDAY, clue="急がば"),
]
PRACTISED = [
    Word("洋子", "ようこ", EVERYDAY, clue="娘さんのお名前は？"),
    Word("杖", "つえ", EVERYDAY, clue="歩くときに、手でつくものは？"),
    Word("食堂", "しょくどう", EVERYDAY, clue="みなさんで食事をする部屋は？"),
    Word("眼鏡", "めがね", EVERYDAY, clue="字を読むときに、かけるものは？"),
    Word("小樽", "おたる", EVERYDAY, clue="お生まれになった町は？"),
]


class Ability(NamedTuple):
    """How an invented resident plays."""

    unaided: float  # the chance of needing no hint
    seconds: float
    level: float
    unheard: float = 0.04  # the chance that the table misses an answer
    slip: str = "search"  # what comes before a hint


@cache
def _links(theme_id: str | None) -> dict[str, list[tuple[Word, str]]]:
    """Each word with the kana that follows it, under its first kana and under ""."""
    links = defaultdict(list)
    for word in builtin_themes()[theme_id].words if theme_id else plain_words():
        following = next_kana(word.reading)
        if word.playable and word.familiarity >= FAMILIAR and following != "ん":
            for key in (kana.modern(word.reading[0]), ""):
                links[key].append((word, following))
    return dict(links)


class Play:
    """Its players answer in turn. They are given by position, which in みんなで is None."""

    def __init__(self, random: Random, players: Mapping[int | None, Ability]) -> None:
        self.random, self.players = random, cycle(players.items())
        self.level = min(ability.level for ability in players.values())
        self.turns: list[Turn] = []
        self.activity, self.game, self.wanted, self.elapsed = "", 0, "", 0.0

    def shiritori(self, theme_id: str, seconds: float, *, with_the_table: bool = True) -> None:
        self.activity, self.game, end = "shiritori", self.game + 1, self.elapsed + seconds
        used: set[str] = set()
        while self.elapsed < end and (link := self._link(theme_id, used)):
            if not used or (with_the_table and len(used) % 2 == 0):
                self._add("device", "word", link[0], accepted=True)
            else:
                self._answer(link[0])
            used.add(link[0].reading)
            self.wanted = link[1]
        self.wanted = ""

    def exercise(self, activity: str, theme_id: str) -> None:
        self.activity, self.game = activity, self.game + 1
        theme = builtin_themes()[theme_id]
        words = [word for word in theme.words if word.playable and word.familiarity >= EVERYDAY]
        if activity == "gathering":
            self._add("device", "posed", heard=theme.name, reading=theme_id)
            position, ability = next(self.players)
            count = max(3, round(self.random.gauss(16 - ability.seconds, 1.2)))
            for word in self.random.sample(words, min(count, len(words))):
                self._say(word, position=position)
            self.elapsed += MINUTE_SECONDS
            self._add("device", "minute")
            return
        riddles = [word for word in words if word.is_riddle]
        pool = {"proverbs": SAYINGS, "naming": PRACTISED}.get(activity, riddles)
        for word in self.random.sample(pool, min(QUESTIONS, len(pool))):
            self._add("device", "posed", heard=word.clue, reading=word.reading)
            self._answer(word)

    def talk(self, questions: Sequence[TalkQuestion]) -> None:
        self.activity, self.game = "course", self.game + 1
        for question in questions:
            self._add("device", "posed", heard=question.text)
            for _ in range(QUESTIONS):
                self.elapsed += PROMPT_SECONDS + HINT_SECONDS
                kind = "talk" if self.random.random() < 0.85 else "silent"
                self._add("resident", kind, position=next(self.players)[0])

    def _link(self, theme_id: str, used: set[str]) -> tuple[Word, str] | None:
        for links in (_links(theme_id), _links(None)):
            choices = links.get(self.wanted, [])
            for word, following in self.random.choices(choices, k=8) if choices else ():
                if word.reading not in used and following in _links(None):
                    return word, following
        return None

    def _answer(self, word: Word) -> None:
        random, (position, ability) = self.random, next(self.players)
        hint = 0 if random.random() < ability.unaided else random.choice((1, 1, 2, 2, 3, 4))
        seconds = round(ability.seconds * random.lognormvariate(0, 0.35), 1)
        self.elapsed += PROMPT_SECONDS + HINT_SECONDS * hint + seconds
        theirs = partial(self._add, "resident", position=position, via="voice")
        if hint and ability.slip != "search" and self.activity == "shiritori":
            earlier = random.choice([turn for turn in self.turns if turn.accepted])
            said = {"heard": earlier.heard, "reading": earlier.reading, "confidence": 0.9}
            theirs("word", None, verdict=ability.slip, **said)
        elif hint:
            theirs("search")
        if random.random() < ability.unheard:
            theirs("unheard", hint_level=hint)
        self._say(word, position=position, hint_level=hint, answer_seconds=seconds)

    def _say(self, word: Word, **details: Any) -> None:
        heard = {"via": "voice", "confidence": round(self.random.uniform(0.79, 0.99), 2)}
        self._add("resident", "word", word, verdict="ok", accepted=True, **heard, **details)

    def _add(self, speaker: Any, kind: Any, word: Word | None = None, **details: Any) -> None:
        details |= {"heard": word.written, "reading": word.reading} if word else {}
        details |= {"elapsed": round(self.elapsed), "level": self.level, "activity": self.activity}
        seq = len(self.turns) + 1
        self.turns.append(Turn(seq, self.game, speaker, kind, self.wanted, **details))
