"""An activity, the world that it reads, and the draft of a step that it writes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple

from shiritori_core.activities import NAMES, THEMELESS
from shiritori_core.protocol.live import NO_THEME, ShownHint
from shiritori_core.records.sessions import Turn, TurnKind
from shiritori_core.words import kana
from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue.events import (
    Advice,
    AdviceRequest,
    Effect,
    Event,
    Record,
    Trigger,
)
from shiritori_device.dialogue.state import HeldAnswer, Phase, Played, State
from shiritori_device.language.sayings import Proverb, Remark
from shiritori_device.language.speech import Ruby, Sentence
from shiritori_device.language.utterance import Expectation, Outcome, Utterance
from shiritori_device.language.wording import Slot, fill

Loser = Literal["resident", "device"]
FREE = "free"  # the ID of a theme that a resident named, and that only an adviser knows
CHOICES = 3  # answers to tap
_NOTHING = Utterance(Outcome.NONE)


@dataclass(frozen=True)
class Snapshot:
    """How an activity stands, for the screen and for questions about the game."""

    words: tuple[Played, ...] = ()  # of this game so far
    wanted: str | None = None  # the kana that an answer must start with
    loser: Loser | None = None
    theme: Theme | None = None  # if it isn't the session's
    posed: Sentence = ()  # what the screen shows alone, such as a riddle's clue
    card: ShownHint | None = None  # what it shows of the answer, in place of the usual hints
    cue: int | None = None  # in 言葉の練習
    count: int | None = None  # for an activity whose point is how many words there were
    step: int = 0  # changes with whatever staff's 次へ would leave behind, short of the whole part


@lru_cache(maxsize=24)
def _by_sound(theme: Theme) -> Mapping[str, Word]:
    return {kana.sound(word.reading): word for word in reversed(theme.words)}


@dataclass(frozen=True)
class World:
    activities: Mapping[str, "Activity"]
    themes: Mapping[str, Theme]
    plain: Theme
    phrases: Mapping[str, Sequence[str]]
    remarks: Mapping[str, Remark]  # by the word as written
    proverbs: Sequence[Proverb]
    advised: bool = False
    home_words: Theme | None = None  # known in every game, and never played by the device

    def snapshot(self, state: State) -> Snapshot:
        return self.activities[state.activity].snapshot(state, self)

    def wanted(self, state: State) -> str | None:
        """The kana that a player is now asked to start with."""
        return None if state.ending or state.question else self.snapshot(state).wanted

    def word_list(self, theme_id: str | None) -> Theme | None:
        """None for a theme that has no list."""
        return self.plain if theme_id in (None, NO_THEME) else self.themes.get(theme_id)

    def staffs_words(self, theme_id: str | None) -> dict[str, str]:
        theme = self.themes.get(theme_id or "")
        lists = (self.home_words, theme if theme and theme.belongs_elsewhere is None else None)
        words = (word for each in lists if each for word in each.words)
        return {form: word.reading for word in words for form in (word.written, word.reading)}

    def listed(self, theme_id: str | None, reading: str) -> Word | None:
        """Of words that sound alike, the theme's own is the likeliest to be meant."""
        lists = filter(None, (self.word_list(theme_id), self.home_words, self.plain))
        return next(
            filter(None, (_by_sound(each).get(kana.sound(reading)) for each in lists)), None
        )


class Ruling(NamedTuple):
    verdict: str
    reading: str | None  # None for an unknown word


class NeedsAdvice(Exception):
    """Abandons the draft until an adviser has answered, or run out of time."""

    def __init__(self, question: AdviceRequest) -> None:
        self.question = question


class Draft:
    def __init__(self, state: State, event: Event, world: World) -> None:
        self.state = copy(state)
        self.event = event
        self.world = world
        self.utterance = event.utterance or _NOTHING
        self.sentences: list[Sentence] = []
        self.effects: list[Effect] = []
        self.trigger: Trigger | None = None
        self.ruling: Ruling | None = None
        self.played: str | None = None
        self.asks = False  # the reply ends with the question of the phase that it leads to
        self.hinted = False  # the reply gives the next hint
        self.rephrases = False  # the question is put more plainly
        self.waits = False  # the wait starts again, though nothing is said

    @cached_property
    def random(self) -> Random:
        return Random(f"{self.state.seed}/{self.state.prompt}")

    @property
    def activity(self) -> "Activity":
        return self.world.activities[self.state.activity]

    @property
    def wanted(self) -> str:
        return self.world.wanted(self.state) or ""

    @property
    def gentle(self) -> bool:
        return self.state.mode == "gentle" or not self.activity.can_be_lost

    @property
    def spoken(self) -> bool:
        return self.event.via == "voice"

    @property
    def spelled(self) -> bool:
        return self.event.via in ("touch", "board")

    @property
    def under_way(self) -> bool:
        return self.activity.under_way(self.state)

    @property
    def could_be_a_move(self) -> bool:
        return not self.state.question and self.activity.fits(self)

    @property
    def held(self) -> HeldAnswer:
        assert self.state.answer is not None
        return self.state.answer

    def say(self, phrase: str, **slots: Slot) -> None:
        """Never the same variant twice running. {kana}, {theme} and {game} are always filled."""
        state = self.state
        variants = self.world.phrases[phrase]
        variants = [each for each in variants if not state.avoids(each)] or variants
        wordings = dict(state.wordings)
        others = [index for index in range(len(variants)) if index != wordings.get(phrase)]
        wordings[phrase] = self.random.choice(others or [0])
        state.wordings = tuple(wordings.items())
        wanted = Ruby(self.wanted, self.wanted)
        warming_up = (state.programme or state.lesson) and not state.agreed
        game = self.world.phrases["programme_name"][0] if warming_up else self.activity.name
        slots = {"kana": wanted, "theme": state.theme_name, "game": game, **slots}
        self.sentences += fill(variants[wordings[phrase]], slots)
        self.asks = True

    def read_out(self, text: str) -> None:
        """For what is no phrase: a remark, or a lesson's question."""
        self.sentences += fill(text, {})

    def repeat(self) -> None:
        """The reply ends with the question, and with whatever it takes to follow that."""
        if self.under_way and not (self.state.answer or self.state.question):
            self.activity.remind(self)
        self.asks = True

    def advance(self, **changes: Any) -> None:
        self.state.progress = replace(self.state.progress, **changes)

    def change_play(self, **changes: Any) -> None:
        self.state.play = replace(self.state.play or self.activity.play_type(), **changes)

    def change_player(self, position: int | None = None, **changes: Any) -> None:
        """The one whose turn it is, unless another is named."""
        state = self.state
        changed = state.position if position is None else position
        state.players = tuple(
            replace(player, **changes) if seat == changed else player
            for seat, player in enumerate(state.players)
        )

    def record(self, speaker: Literal["resident", "device"], kind: TurnKind, **rest: Any) -> None:
        state = self.state
        players_turn = speaker == "resident" or kind == "covered"
        if players_turn:
            position = None if state.kind == "together" or state.is_shared_turn else state.position
            rest = {"position": position} | rest | {"hint_level": state.progress.hint_level}
        state.rows += 1
        if state.checkpoint and kind in ("call", "talk", "arrive", "leave"):
            lasting = (*state.checkpoint.lasting, state.rows)
            state.checkpoint = replace(state.checkpoint, lasting=lasting)
        turn = Turn(
            state.rows,
            state.game,
            speaker,
            kind,
            wanted=self.wanted,
            elapsed=round(state.elapsed, 1),
            level=state.player.level,
            activity=state.activity,
            **rest,
        )
        self.effects.append(Record(turn))

    def advice(self, question: AdviceRequest) -> Advice:
        if not self.world.advised:
            return None
        if question not in self.event.advice:
            raise NeedsAdvice(question)
        return self.event.advice[question]


class Activity(ABC):
    """One thing to play. It keeps nothing itself: its state is `State.play`, None until it opens.

    The dialogue greets, hints, talks and takes calls, and leaves these to the activity:

        open ─▶ ask ─▶ judge (an answer) or cover (none) ─▶ move ─▶ ask ...

    It ends when nothing is `under_way`. What isn't abstract has a default that suits most.
    """

    id: ClassVar[str]
    play_type: ClassVar[type[Any]]  # a frozen dataclass
    asks_for_theme: ClassVar[bool] = False  # if staff chose none
    can_be_lost: ClassVar[bool] = False  # in classic play; the others are always gentle
    is_talk: ClassVar[bool] = False  # any reply will do, and it follows memories itself

    @property
    def name(self) -> str:
        """As the table says it."""
        return NAMES[self.id]

    @property
    def themed(self) -> bool:
        return self.id not in THEMELESS

    @abstractmethod
    def open(self, draft: Draft) -> None:
        """Gives its first state to `turns.open_game`."""

    @abstractmethod
    def under_way(self, state: State) -> bool:
        """Whether there is something for a player to answer."""

    @abstractmethod
    def ask(self, draft: Draft) -> None:
        """Invites the answer, with as much help as `Progress.hint_level` gives."""

    @abstractmethod
    def judge(self, draft: Draft) -> Phase:
        """Settles `draft.held`. DEVICE_TURN follows if it is taken, and RETRYING if it isn't."""

    @abstractmethod
    def move(self, draft: Draft) -> Phase:
        """The device's turn, such as posing the next question. HANDING_OVER usually follows."""

    def cover(self, draft: Draft) -> Phase:
        """The player has passed, or has run out of hints or tries."""
        return self.move(draft)

    def react(self, draft: Draft) -> Phase | None:
        """Its own reply to `draft.trigger` in this phase. None leaves it to the dialogue."""
        return None

    def fits(self, draft: Draft) -> bool:
        """Whether what was said would be taken, even if it is also a command or a call."""
        return False

    def hint(self, draft: Draft) -> Word | None:
        """The answer that this turn's hints lead to."""
        return None

    def rungs(self, draft: Draft) -> Sequence[int] | None:
        """The hint levels to go through, if it has a ladder of its own."""
        return None

    def head_start(self, draft: Draft) -> int:
        """The hint level at which this turn begins, for someone who would otherwise miss."""
        return 0

    def remind(self, draft: Draft) -> None:  # noqa: B027
        """Says what must come before the question, when that is put again."""

    def sum_up(self, draft: Draft) -> None:  # noqa: B027
        """Says how it went, as the session closes."""

    # What a state means for the ears and the screen.

    def expectation(self, state: State, world: World) -> Expectation:
        return Expectation()

    def choices(self, state: State, world: World) -> list[Word]:
        """A few answers to tap, the same for as long as the turn lasts."""
        return []

    def snapshot(self, state: State, world: World) -> Snapshot:
        return Snapshot()
