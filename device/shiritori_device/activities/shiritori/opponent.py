"""Chooses the device's words, looking ahead to what the player will be able to answer."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.words import kana
from shiritori_core.words.avoid import is_avoided
from shiritori_core.words.rules import HouseRules, has_length, next_kana, starts_with
from shiritori_core.words.themes import ENOUGH_ANSWERS, FAMILIAR, Theme, Word
from shiritori_device.activities.shiritori.game import game_of
from shiritori_device.dialogue.activity import Draft, World
from shiritori_device.dialogue.state import EASIEST, HARDEST, State
from shiritori_device.language.wording import sounds_like_blame

# The hardest level aims at a kana with this share of the easiest one's answers.
HARDEST_SHARE = 0.25
# How likely a word is to come to mind, by its familiarity.
RECALL = {1: 0.02, 2: 0.08, 3: 0.25, 4: 0.55, 5: 1.0}
OWN_WORD_RECALL = 3.0
# Higher keeps nearer to the level's aim; lower gives more variety.
FOCUS = 6
OPENING_FOCUS = 2
# Being asked for the same kana turn after turn is dull.
SAME_KANA_AGAIN = 0.2
MOST_OF_ONE_KANA, TURNS_REMEMBERED = 2, 10
MOST_FAMILIAR = 5


@dataclass(frozen=True)
class Option:
    """A word that can continue a chain."""

    word: Word
    sound: str
    next: str
    sayable: bool  # by the device


def option_for(word: Word, rules: HouseRules) -> Option | None:
    if word.reading.rstrip("ー").endswith("ん") or not has_length(word.reading, rules):
        return None
    sayable = word.playable and not sounds_like_blame(word.written, word.reading)
    return Option(word, kana.sound(word.reading), next_kana(word.reading, rules), sayable)


@lru_cache(maxsize=256)
def _plain_letter(letter: str) -> str:
    return kana.unvoiced(kana.modern(letter))


class Stock:
    """A list of words, indexed under one set of house rules."""

    def __init__(self, words: Sequence[Word], rules: HouseRules) -> None:
        self._rules = rules
        options = [option for word in words if (option := option_for(word, rules))]
        self._by_letter: dict[str, list[Option]] = defaultdict(list)
        for option in options:
            self._by_letter[_plain_letter(option.word.reading[0])].append(option)
        self._by_start = {"": options}
        self._familiar: dict[str, frozenset[str]] = {}
        self.readings = frozenset(word.reading for word in words)

    def starting(self, wanted: str) -> list[Option]:
        if wanted not in self._by_start:
            self._by_start[wanted] = [
                option
                for option in self._by_letter[kana.unvoiced(wanted[0])]
                if starts_with(option.word.reading, wanted, self._rules)
            ]
        return self._by_start[wanted]

    def familiar(self, wanted: str) -> frozenset[str]:
        """The sounds of the familiar words that start with it."""
        if wanted not in self._familiar:
            options = self.starting(wanted)
            self._familiar[wanted] = frozenset(
                option.sound for option in options if option.word.familiarity >= FAMILIAR
            )
        return self._familiar[wanted]


@lru_cache(maxsize=24)
def _stock(theme: Theme, rules: HouseRules) -> Stock:
    return Stock(theme.words, rules)


def stock_of(world: World, theme_id: str | None, rules: HouseRules) -> Stock:
    """Empty for a theme that has no list."""
    theme = world.word_list(theme_id)
    return _stock(theme, rules) if theme else Stock((), rules)


def _easy_to_follow(word: Word) -> bool:
    """A word of one mora is too easily missed by poor ears."""
    return word.familiarity >= FAMILIAR and len(kana.morae(word.reading)) > 1


def _preferring(options: list[Option], is_better: Callable[[Option], bool]) -> list[Option]:
    return list(filter(is_better, options)) or options


def _is_distinctive(written: str) -> bool:
    """A kana or two ends too many words that have nothing to do with it."""
    return len(written) > 2 or not kana.is_kana(written)


class Opponent:
    def __init__(self, state: State, world: World, random: Random) -> None:
        self._state = state
        self._random = random
        self._game = game_of(state)
        self._used = {kana.sound(link.reading) for link in self._game.chain}
        written = [link.written for link in self._game.chain]
        self._stems = tuple(filter(_is_distinctive, written))
        self._endings = {each[start:] for each in written for start in range(len(each))}
        handed = self._game.handed
        self._worn = {each for each in handed if handed.count(each) >= MOST_OF_ONE_KANA}
        self.plain = stock_of(world, NO_THEME, state.rules)
        self.themed = stock_of(world, state.theme_id, state.rules)
        # A theme with no list of its own is looked ahead in as if there were no theme.
        self._answers = self.themed if self.themed.readings else self.plain

    def may_play(self, word: Word) -> bool:
        option = option_for(word, self._state.rules)
        return option is not None and self._may_play(option)

    def is_open(self, reading: str) -> bool:
        """As far as can be told from the reading alone."""
        return self.may_play(Word(reading, reading, FAMILIAR))

    def playable(self, stock: Stock, wanted: str) -> list[Option]:
        return [option for option in stock.starting(wanted) if self._may_play(option)]

    def familiar_answers(self, wanted: str) -> int:
        return len(self._answers.familiar(wanted) - self._used)

    def reply(self, wanted: str) -> Word | None:
        return self._choose(self._options(wanted), self._state.player.level, FOCUS)

    def opener(self) -> Word | None:
        stale = (*self._state.history.openers, *self._game.openers)
        options = _preferring(self._options(""), lambda o: o.word.reading not in stale)
        options = _preferring(options, lambda o: o.word.familiarity > FAMILIAR)
        return self._choose(options, EASIEST, OPENING_FOCUS)

    def hint(self, wanted: str) -> Word | None:
        """The word to lead the player to, which the device plays if they don't."""
        refused = self._state.progress.refused
        options = [o for o in self._options(wanted) if o.word.reading not in refused]
        options = _preferring(options, lambda o: bool(o.word.clue))
        if self._state.is_gentlest:
            options = _preferring(options, lambda o: bool(o.word.picture))
            options = _preferring(options, self._has_pictured_answer)
        options = _preferring(options, lambda o: self.familiar_answers(o.next) > 0)
        options = _preferring(options, self._is_fresh)
        weights = [self._recall([option]) ** 3 for option in options]
        return self._random.choices(options, weights)[0].word if options else None

    def fresh_kana(self) -> str | None:
        """One of the easiest kana, for when the chain can't go on."""
        for stock in (self.themed, self.plain):
            starts = {kana.modern(option.word.reading[0]) for option in self.playable(stock, "")}
            if easiest := sorted(sorted(starts - self._worn), key=self._ease)[-3:]:
                return self._random.choice(easiest)
        return None

    def _options(self, wanted: str) -> list[Option]:
        """In the theme, unless only a word from outside it would do for this player now."""
        pools = [self.playable(stock, wanted) for stock in (self.themed, self.plain)]
        for will_do in (self._is_varied_and_known, self._is_varied):
            for pool in pools:
                if options := list(filter(will_do, pool)):
                    return _preferring(options, lambda o: not self._has_kin(o.word))
        return pools[0] or pools[1]

    def _is_varied(self, option: Option) -> bool:
        return option.next not in self._worn

    def _is_varied_and_known(self, option: Option) -> bool:
        known = option.word.familiarity > FAMILIAR or not self._state.is_gentlest
        return known and self._is_varied(option) and not self._has_kin(option.word)

    def _is_fresh(self, option: Option) -> bool:
        return option.word.reading not in self._state.history.table_words

    def _has_kin(self, word: Word) -> bool:
        """Such as 柿 for 渋柿, or 桃の花 for 梅の花."""
        mine = word.written
        _, particle, head = mine.partition("の")
        return (
            mine.endswith(self._stems)
            or (mine in self._endings and _is_distinctive(mine))
            or (bool(head) and particle + head in self._endings)
        )

    def _choose(self, options: list[Option], level: float, focus: int) -> Word | None:
        if not options:
            return None
        if self._state.is_gentlest:
            options = _preferring(options, self._has_pictured_answer)
        onward = {option.next for option in options}
        answers = {wanted: self.familiar_answers(wanted) for wanted in onward}

        def left_by(option: Option) -> int:
            spends_one = option.word.reading.startswith(option.next)
            return min(answers[option.next] - spends_one, ENOUGH_ANSWERS)

        most = max(map(left_by, options))
        options = [option for option in options if left_by(option) == most]
        options = _preferring(options, lambda o: _easy_to_follow(o.word))
        options = _preferring(options, self._is_fresh)
        if self._state.is_gentlest:
            options = _preferring(options, lambda o: o.word.familiarity == MOST_FAMILIAR)
        ease = {wanted: math.log(self._ease(wanted) + 0.1) for wanted in {o.next for o in options}}
        hardness = (level - EASIEST) / (HARDEST - EASIEST)
        aim = max(ease.values()) + hardness * math.log(HARDEST_SHARE)
        just_asked = {link.reading[0] for link in self._game.chain[-3:] if not link.by_device}
        weights = [
            RECALL[option.word.familiarity]
            * math.exp(-focus * abs(ease[option.next] - aim))
            * (SAME_KANA_AGAIN if option.next in just_asked else 1)
            for option in options
        ]
        return self._random.choices(options, weights)[0].word

    def _has_pictured_answer(self, option: Option) -> bool:
        return any(
            answer.word.picture and answer is not option and self._is_varied_and_known(answer)
            for answer in self.playable(self._answers, option.next)
        )

    def _may_play(self, option: Option) -> bool:
        word = option.word
        avoided = self._state.avoid and is_avoided(self._state.avoid, word.written, word.reading)
        return option.sayable and option.sound not in self._used and not avoided

    def _ease(self, wanted: str) -> float:
        return self._recall(self._answers.starting(wanted))

    def _recall(self, options: list[Option]) -> float:
        own, used = self._state.player.vocabulary, self._used
        return sum(
            OWN_WORD_RECALL if option.word.reading in own else RECALL[option.word.familiarity]
            for option in options
            if option.sound not in used
        )


def opponent_in(draft: Draft) -> Opponent:
    return Opponent(draft.state, draft.world, draft.random)
