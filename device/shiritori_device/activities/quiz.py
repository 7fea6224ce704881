"""What riddles and sayings share: the device poses one at a time, and each has one answer."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from random import Random
from typing import cast

from shiritori_core.words.themes import Word
from shiritori_device.dialogue import answers, turns
from shiritori_device.dialogue.activity import CHOICES, Activity, Ruling
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.rows import ONWARD
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import HARDEST, Played, State
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.world import World
from shiritori_device.language.speech import Ruby, Sentence
from shiritori_device.language.utterance import Expectation, Utterance

IN_A_WARM_UP = 4


@dataclass(frozen=True)
class Puzzle:
    posed: str | Ruby
    answer: Word
    also: tuple[str, ...] = ()  # other readings that count
    comment: str = ""

    @property
    def ruby(self) -> Ruby:
        return Ruby(self.answer.written, self.answer.reading)


@dataclass(frozen=True)
class Round:
    puzzle: Puzzle | None = None
    done: tuple[Played, ...] = ()
    asked: tuple[str, ...] = ()  # the answers' readings


def round_of(state: State) -> Round:
    return state.play or Round()


def puzzle_of(draft: Draft) -> Puzzle:
    puzzle = round_of(draft.state).puzzle
    assert puzzle is not None
    return puzzle


class Quiz(Activity):
    play_type = Round

    @abstractmethod
    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        """What may be posed, the most suitable pool first."""

    @abstractmethod
    def solves(self, puzzle: Puzzle, said: Utterance) -> bool: ...

    @abstractmethod
    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        """Puts it to the player, with as much help as they have had."""

    def ask(self, draft: Draft) -> None:
        if draft.played or (draft.ruling and draft.ruling.verdict == "ok"):
            draft.say("next_puzzle")
        self.put(draft, puzzle_of(draft))

    def under_way(self, state: State) -> bool:
        return round_of(state).puzzle is not None

    def words(self, state: State) -> tuple[Played, ...]:
        return round_of(state).done

    def posed(self, state: State, world: World) -> Sentence | None:
        puzzle = round_of(state).puzzle
        return (puzzle.posed,) if puzzle else None

    def hint(self, draft: Draft) -> Word:
        return puzzle_of(draft).answer

    def expectation(self, state: State, world: World) -> Expectation:
        puzzle = round_of(state).puzzle
        if puzzle is None:
            return Expectation()
        readings = frozenset({puzzle.answer.reading, *puzzle.also})
        return Expectation(favoured=readings, suggested=puzzle.answer.reading)

    def choices(self, state: State, world: World) -> list[Word]:
        puzzle = round_of(state).puzzle
        if puzzle is None:
            return []
        random = Random(f"{state.seed}/{puzzle.answer.reading}")
        pool = next(pool for pool in self.pools(state, world) if len(pool) > CHOICES)
        chosen = {puzzle.answer.reading: puzzle.answer}
        for word in (each.answer for each in chain(reversed(random.sample(pool, CHOICES)), pool)):
            if len(chosen) == CHOICES:
                break
            if state.may_say(word.written, word.reading):
                chosen.setdefault(word.reading, word)
        return sorted(chosen.values(), key=lambda word: word.reading)


def _quiz(draft: Draft) -> Quiz:
    return cast(Quiz, draft.activity)


def is_solved(draft: Draft) -> bool:
    return _quiz(draft).solves(puzzle_of(draft), answers.held(draft).utterance)


def is_unknown(draft: Draft) -> bool:
    said = answers.held(draft).utterance
    return not is_solved(draft) and not (said.known and said.readings)


def accept_answer(draft: Draft) -> Played:
    puzzle = puzzle_of(draft)
    played = answers.accept(draft, Ruling("ok", puzzle.answer.reading), puzzle.ruby)
    set_aside(draft, played)
    return played


def set_aside(draft: Draft, played: Played) -> None:
    current = round_of(draft.state)
    draft.state.play = replace(current, puzzle=None, done=(*current.done, played))


def give_answer(draft: Draft) -> Puzzle:
    puzzle = puzzle_of(draft)
    turns.let_go(draft)
    set_aside(draft, turns.play_for_device(draft, puzzle.answer, "covered"))
    return puzzle


def open_round(draft: Draft) -> None:
    earlier = round_of(draft.state)
    turns.open_game(draft, replace(earlier, puzzle=None))
    if not earlier.asked:
        draft.say(f"open_{draft.state.activity}")
    _pose(draft)


def pose_next(draft: Draft) -> None:
    state = draft.state
    turns.next_player(draft)
    enough = max(IN_A_WARM_UP, len(state.players) if state.kind == "turns" else 0)
    has_had_enough = state.next_activity and len(round_of(state).done) >= enough
    if not (has_had_enough or turns.warm_up_has_run_long(state)):
        _pose(draft)


def _pose(draft: Draft) -> None:
    current, puzzle = round_of(draft.state), _choose(draft)
    if puzzle:
        posed, reading = puzzle.posed, puzzle.answer.reading
        draft.state.play = replace(current, puzzle=puzzle, asked=(*current.asked, reading))
        heard = posed if isinstance(posed, str) else posed.written
        draft.record("device", "posed", heard=heard, reading=reading)


def _choose(draft: Draft) -> Puzzle | None:
    """One that they haven't had lately, at their level; failing that, the one had longest ago."""
    state = draft.state
    asked, lately = round_of(state).asked, state.history.posed
    had: list[Puzzle] = []
    for pool in _quiz(draft).pools(state, draft.world):
        order = draft.random.sample(pool, len(pool))
        order.sort(key=lambda puzzle: not _suits(state, puzzle.answer))
        for puzzle in order:
            word = puzzle.answer
            if word.reading not in asked and draft.state.may_say(word.written, word.reading):
                if word.reading not in lately:
                    return puzzle
                had.append(puzzle)
    return min(had, key=lambda puzzle: lately.index(puzzle.answer.reading), default=None)


def _suits(state: State, word: Word) -> bool:
    if state.is_gentlest:
        return word.familiarity == 5 and (bool(word.picture) or state.activity != "riddles")
    return word.familiarity < 5 if state.player.level > HARDEST - 0.5 else word.familiarity > 3


# fmt: off
ROWS = (
    T([P.OPENING], ONWARD, P.HANDING_OVER, "the device poses the first", None, open_round),
    T([P.JUDGING], ONWARD, P.RETRYING, "no known word", is_unknown, answers.blame_own_ears),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "the device poses the next", None, pose_next),
)
# fmt: on
