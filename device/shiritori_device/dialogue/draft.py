"""One step in the making: the next state, and what is to be said and done."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, Literal, NamedTuple

from shiritori_core.records.sessions import Turn, TurnKind
from shiritori_device.dialogue.events import Advice, Cue, Effect, Event, Question, Record
from shiritori_device.dialogue.state import State
from shiritori_device.dialogue.world import ActivityView, World
from shiritori_device.language.speech import Ruby, Sentence
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.language.wording import Slot, fill

_NOTHING = Utterance(Outcome.NONE)


class Ruling(NamedTuple):
    verdict: str
    reading: str | None  # None for an unknown word


class NeedsAdvice(Exception):
    """Abandons the draft until an adviser has answered, or run out of time."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Draft:
    def __init__(self, state: State, event: Event, world: World) -> None:
        self.state = copy(state)
        self.event = event
        self.world = world
        self.utterance = event.utterance or _NOTHING
        self.sentences: list[Sentence] = []
        self.effects: list[Effect] = []
        self.trigger: Cue | Intent | None = None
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
    def activity(self) -> ActivityView:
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

    def say(self, phrase: str, **slots: Slot) -> None:
        """Never the same variant twice running. {kana}, {theme} and {game} are always filled."""
        state = self.state
        variants = self.world.phrases[phrase]
        variants = [each for each in variants if not state.avoids(each)] or variants
        wordings = dict(state.wordings)
        others = [index for index in range(len(variants)) if index != wordings.get(phrase)]
        wordings[phrase] = self.random.choice(others or [0])
        state.wordings = tuple(wordings.items())
        kana = Ruby(self.wanted, self.wanted)
        warming_up = (state.programme or state.lesson) and not state.agreed
        game = self.world.phrases["programme_name"][0] if warming_up else self.activity.name
        slots = {"kana": kana, "theme": state.theme_name, "game": game, **slots}
        self.sentences += fill(variants[wordings[phrase]], slots)
        self.asks = True

    def advance(self, **changes: Any) -> None:
        self.state.progress = replace(self.state.progress, **changes)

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

    def advice(self, question: Question) -> Advice:
        if not self.world.advised:
            return None
        if question not in self.event.advice:
            raise NeedsAdvice(question)
        return self.event.advice[question]
