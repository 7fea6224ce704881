"""What riddles and sayings share: the device poses one at a time, and each has one answer."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import cast

from shiritori_core.words.themes import Word
from shiritori_device.dialogue import answers, guards, hints, turns
from shiritori_device.dialogue.activity import CHOICES, Activity
from shiritori_device.dialogue.draft import Draft, Ruling
from shiritori_device.dialogue.rows import ONWARD
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import HARDEST, Played, State
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.world import World
from shiritori_device.language.question import Question, Verdict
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

    @property
    def written(self) -> str:
        return self.posed if isinstance(self.posed, str) else self.posed.written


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


def verdict_on(question: Question, said: Utterance) -> Verdict | None:
    verdicts = [question.verdict(reading, known=said.known) for reading in said.readings]
    return Verdict.OK if Verdict.OK in verdicts else next(iter(verdicts), None)


class Quiz(Activity):
    play_type = Round

    @abstractmethod
    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        """What may be posed, the most suitable pool first."""

    @abstractmethod
    def question(self, puzzle: Puzzle, world: World) -> Question: ...

    @abstractmethod
    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        """Puts it to the player, with as much help as they have had."""

    @abstractmethod
    def praise(self, draft: Draft, puzzle: Puzzle, played: Played) -> None: ...

    @abstractmethod
    def reveal(self, draft: Draft, puzzle: Puzzle) -> None: ...

    def verdict(self, draft: Draft, said: Utterance) -> Verdict | None:
        return verdict_on(self.question(puzzle_of(draft), draft.world), said)

    def fits(self, draft: Draft) -> bool:
        return self.under_way(draft.state) and self.verdict(draft, draft.utterance) is Verdict.OK

    def ask(self, draft: Draft) -> None:
        verdict, puzzle = draft.ruling and draft.ruling.verdict, puzzle_of(draft)
        if draft.played or verdict == Verdict.OK:
            draft.say("next_puzzle")
        elif verdict == Verdict.NEAR:
            draft.say("near", word=puzzle.ruby)
            return
        self.put(draft, puzzle)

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
        question = self.question(puzzle, world)
        reading = puzzle.answer.reading
        readings = frozenset({reading, *question.answer.other_names})
        return Expectation(favoured=readings, suggested=reading, question=question)

    def choices(self, state: State, world: World) -> list[Word]:
        """Only one of them is right, however the others are read."""
        puzzle = round_of(state).puzzle
        if puzzle is None:
            return []
        question = self.question(puzzle, world)
        random = Random(f"{state.seed}/{puzzle.answer.reading}")
        chosen = {puzzle.answer.reading: puzzle.answer}
        for pool in self.pools(state, world):
            for word in (each.answer for each in random.sample(pool, min(len(pool), 20))):
                if not question.named(word.reading) and state.may_say(word.written, word.reading):
                    chosen.setdefault(word.reading, word)
                if len(chosen) == CHOICES:
                    return sorted(chosen.values(), key=lambda word: word.reading)
        return list(chosen.values())


def _quiz(draft: Draft) -> Quiz:
    return cast(Quiz, draft.activity)


def _verdict(draft: Draft) -> Verdict | None:
    return _quiz(draft).verdict(draft, answers.held(draft).utterance)


def is_right(draft: Draft) -> bool:
    return _verdict(draft) is Verdict.OK


def is_near(draft: Draft) -> bool:
    return _verdict(draft) is Verdict.NEAR


def is_near_again(draft: Draft) -> bool:
    return is_near(draft) and guards.was_offered(draft)


def is_unknown(draft: Draft) -> bool:
    return _verdict(draft) is None


def accept(draft: Draft) -> None:
    puzzle = puzzle_of(draft)
    played = answers.accept(draft, Ruling(Verdict.OK, puzzle.answer.reading), puzzle.ruby)
    _set_aside(draft, played)
    _quiz(draft).praise(draft, puzzle, played)


def take_near(draft: Draft) -> None:
    """The table says the word, so whatever follows has had all the help there is."""
    answers.settle(draft, _ruling(draft), None, accepted=False)
    draft.advance(hint=puzzle_of(draft).answer, hint_level=hints.OFFER)
    draft.asks = True


def help_along(draft: Draft) -> None:
    answers.turn_down(draft, _ruling(draft))
    draft.say("another_word")
    if draft.state.player.wants_hints:
        hints.on_request(draft)


def give_answer(draft: Draft) -> None:
    puzzle = puzzle_of(draft)
    turns.let_go(draft)
    _set_aside(draft, turns.play_for_device(draft, puzzle.answer, "covered"))
    _quiz(draft).reveal(draft, puzzle)


def _ruling(draft: Draft) -> Ruling:
    return Ruling(str(_verdict(draft)), answers.held(draft).utterance.readings[0])


def _set_aside(draft: Draft, played: Played) -> None:
    current = round_of(draft.state)
    draft.state.play = replace(current, puzzle=None, done=(*current.done, played))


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
        reading = puzzle.answer.reading
        draft.state.play = replace(current, puzzle=puzzle, asked=(*current.asked, reading))
        draft.record("device", "posed", heard=puzzle.written, reading=reading)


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
            is_sayable = state.may_say(word.written, word.reading)
            if word.reading not in asked and is_sayable and not state.avoids(puzzle.written):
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
    T([P.JUDGING], ONWARD, P.DEVICE_TURN, "the answer", is_right, accept),
    T([P.JUDGING], ONWARD, P.COVERING, "near, though the word was given", is_near_again, take_near),
    T([P.JUDGING], ONWARD, P.LISTENING, "near: it says the word", is_near, take_near),
    T([P.JUDGING], ONWARD, P.RETRYING, "no known word", is_unknown, answers.blame_own_ears),
    T([P.JUDGING], ONWARD, P.RETRYING, "another word: the next hint", None, help_along),
    T([P.COVERING], ONWARD, P.DEVICE_TURN, "the device gives the answer", None, give_answer),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "the device poses the next", None, pose_next),
)
# fmt: on
