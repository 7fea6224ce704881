"""What riddles, sayings and naming share: one question at a time, each with one answer."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar, cast

from shiritori_core.words.themes import Word
from shiritori_device.activities.difficulty import STEP_UP, adapt, familiarity_for, move_level
from shiritori_device.dialogue import answers, guards, hints, turns
from shiritori_device.dialogue.activity import CHOICES, Activity, Draft, Ruling, World
from shiritori_device.dialogue.rows import ONWARD
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import EASIEST, Played, State
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.language.question import Question, Verdict
from shiritori_device.language.speech import Ruby, Sentence
from shiritori_device.language.utterance import Expectation, Utterance

QUICK_RUN = 3  # answers, after which the level rises twice as fast


@dataclass(frozen=True)
class Puzzle:
    posed: str | Ruby
    answer: Word
    also: tuple[str, ...] = ()  # other readings that count
    comment: str = ""
    photo: str = ""  # the ID of a resident's own word that has one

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
    # Each answer's reading, and whether it came with no more help than its turn began with.
    results: tuple[tuple[str, bool], ...] = ()
    eased: bool = False  # at the gentlest level, each turn begins with a hint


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
    in_a_warm_up: ClassVar[int] = 4  # questions

    @abstractmethod
    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        """What may be posed, the most suitable pool first."""

    @abstractmethod
    def question(self, puzzle: Puzzle, state: State, world: World) -> Question: ...

    @abstractmethod
    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        """Puts it to the player, with as much help as they have had."""

    @abstractmethod
    def praise(self, draft: Draft, puzzle: Puzzle, played: Played) -> None: ...

    @abstractmethod
    def reveal(self, draft: Draft, puzzle: Puzzle) -> None: ...

    def choose(self, draft: Draft) -> Puzzle | None:
        return choose_from(draft, self.pools(draft.state, draft.world))

    def heading(self, puzzle: Puzzle) -> str:
        """What the record calls the question."""
        return puzzle.written

    def tells_level(self, state: State, puzzle: Puzzle) -> bool:
        return True

    def head_start(self, draft: Draft) -> int:
        return hints.OPENING if is_eased(draft.state) else 0

    def verdict(self, draft: Draft, said: Utterance) -> Verdict | None:
        return verdict_on(self.question(puzzle_of(draft), draft.state, draft.world), said)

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
        question = self.question(puzzle, state, world)
        reading = puzzle.answer.reading
        readings = frozenset({reading, *question.answer.other_names})
        return Expectation(favoured=readings, suggested=reading, question=question)

    def choices(self, state: State, world: World) -> list[Word]:
        """Only one of them is right, however the others are read."""
        puzzle = round_of(state).puzzle
        if puzzle is None:
            return []
        question = self.question(puzzle, state, world)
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


def held_verdict(draft: Draft) -> Verdict | None:
    return _quiz(draft).verdict(draft, answers.held(draft).utterance)


def is_right(draft: Draft) -> bool:
    return held_verdict(draft) is Verdict.OK


def is_near(draft: Draft) -> bool:
    return held_verdict(draft) is Verdict.NEAR


def is_near_again(draft: Draft) -> bool:
    return is_near(draft) and guards.was_offered(draft)


def is_unknown(draft: Draft) -> bool:
    return held_verdict(draft) is None


def accept(draft: Draft) -> None:
    puzzle = puzzle_of(draft)
    played = answers.accept(draft, Ruling(Verdict.OK, puzzle.answer.reading), puzzle.ruby)
    _set_aside(draft, played)
    _quiz(draft).praise(draft, puzzle, played)


def offer_the_answer(draft: Draft) -> None:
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
    return Ruling(str(held_verdict(draft)), answers.held(draft).utterance.readings[0])


def _set_aside(draft: Draft, played: Played) -> None:
    state, current, progress = draft.state, round_of(draft.state), draft.state.progress
    managed = not played.by_device and progress.hint_level <= progress.head_start
    is_stuck = not managed and state.player.level == EASIEST
    if _quiz(draft).tells_level(state, puzzle_of(draft)) and (managed or not progress.misheard):
        _adapt(draft, managed)
    state.play = replace(
        current,
        puzzle=None,
        done=(*current.done, played),
        results=(*current.results, (played.reading, managed)),
        eased=current.eased or is_stuck,
    )


def _adapt(draft: Draft, managed: bool) -> None:
    """A word that was tapped, or led up to, says little of being ready for harder ones."""
    if not managed:
        adapt(draft, unaided=False)
    elif draft.event.via == "touch" or draft.state.progress.head_start:
        move_level(draft, STEP_UP / 2)
    else:
        move_level(draft, STEP_UP * (2 if draft.state.streak >= QUICK_RUN else 1))


def is_eased(state: State) -> bool:
    return round_of(state).eased and state.kind == "solo" and state.is_gentlest


def open_round(draft: Draft) -> None:
    earlier = round_of(draft.state)
    turns.open_game(draft, replace(earlier, puzzle=None, eased=draft.state.is_gentlest))
    if not earlier.asked:
        draft.say(f"open_{draft.state.activity}")
    _pose(draft)


def pose_next(draft: Draft) -> None:
    state = draft.state
    turns.next_player(draft)
    enough = max(_quiz(draft).in_a_warm_up, state.present if state.kind == "turns" else 0)
    has_had_enough = state.next_activity and len(round_of(state).done) >= enough
    if not (has_had_enough or turns.warm_up_has_run_long(state)):
        _pose(draft)


def _pose(draft: Draft) -> None:
    current, puzzle = round_of(draft.state), _quiz(draft).choose(draft)
    if puzzle:
        reading = puzzle.answer.reading
        draft.state.play = replace(current, puzzle=puzzle, asked=(*current.asked, reading))
        draft.record("device", "posed", heard=_quiz(draft).heading(puzzle), reading=reading)


def may_pose(state: State, puzzle: Puzzle) -> bool:
    word = puzzle.answer
    return state.may_say(word.written, word.reading) and not state.avoids(puzzle.written)


def choose_from(
    draft: Draft, pools: Iterable[Sequence[Puzzle]], *, easiest: bool = False
) -> Puzzle | None:
    """One that they haven't had lately, at their level; failing that, the one had longest ago.

    For someone who finds it hard, an easy one again is better than a new one that isn't.
    """
    state, easiest = draft.state, easiest or draft.state.is_gentlest
    aim = familiarity_for(EASIEST if easiest else state.player.level)
    had = {reading: at for at, reading in enumerate(state.history.posed, 1)}

    def rank(puzzle: Puzzle) -> tuple[int, ...]:
        word = puzzle.answer
        when, distance = had.get(word.reading, 0), abs(word.familiarity - aim)
        return (distance, not word.picture, when) if easiest else (when, distance)

    again = []
    for pool in pools:
        order = sorted(draft.random.sample(pool, len(pool)), key=rank)
        unasked = (each for each in order if each.answer.reading not in round_of(state).asked)
        if puzzle := next((each for each in unasked if may_pose(state, each)), None):
            if easiest or puzzle.answer.reading not in had:
                return puzzle
            again.append(puzzle)
    return min(again, key=rank, default=None)


# fmt: off
ROWS = (
    T([P.OPENING], ONWARD, P.HANDING_OVER, "the device poses the first", None, open_round),
    T([P.JUDGING], ONWARD, P.DEVICE_TURN, "the answer", is_right, accept),
    T([P.JUDGING], ONWARD, P.COVERING, "near, though the word was given",
      is_near_again, offer_the_answer),
    T([P.JUDGING], ONWARD, P.LISTENING, "near: it says the word", is_near, offer_the_answer),
    T([P.JUDGING], ONWARD, P.RETRYING, "no known word", is_unknown, answers.blame_own_ears),
    T([P.JUDGING], ONWARD, P.RETRYING, "another word: the next hint", None, help_along),
    T([P.COVERING], ONWARD, P.DEVICE_TURN, "the device gives the answer", None, give_answer),
    T([P.DEVICE_TURN], ONWARD, P.HANDING_OVER, "the device poses the next", None, pose_next),
)
# fmt: on
