"""What riddles, sayings and naming share: one question at a time, each with one answer."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from shiritori_core.words.themes import Word
from shiritori_device.activities.difficulty import STEP_DOWN, STEP_UP, familiarity_for, move_level
from shiritori_device.dialogue import answers, hints, turns
from shiritori_device.dialogue.activity import CHOICES, Activity, Draft, Ruling, Snapshot, World
from shiritori_device.dialogue.state import EASIEST, Phase, Played, State
from shiritori_device.language.question import Question, QuizVerdict
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Expectation, Utterance

QUICK_RUN = 3  # answers, after which the level rises twice as fast


@dataclass(frozen=True)
class Puzzle:
    posed: str | Ruby
    answer: Word
    also: tuple[str, ...] = ()  # a saying's other endings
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


def verdict_on(question: Question, said: Utterance) -> QuizVerdict | None:
    verdicts = [question.verdict(reading, known=said.known) for reading in said.readings]
    return QuizVerdict.OK if QuizVerdict.OK in verdicts else next(iter(verdicts), None)


class Quiz(Activity):
    play_type = Round
    in_a_warm_up: ClassVar[int] = 4  # questions
    allows_another_guess: ClassVar[bool] = True

    @abstractmethod
    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        """What may be posed, the most suitable pool first."""

    @abstractmethod
    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        """Puts it to the player, with as much help as they have had."""

    @abstractmethod
    def praise(self, draft: Draft, puzzle: Puzzle, played: Played) -> None: ...

    @abstractmethod
    def reveal(self, draft: Draft, puzzle: Puzzle) -> None: ...

    def question(self, puzzle: Puzzle, state: State) -> Question:
        return Question.with_answer(puzzle.answer)

    def choose(self, draft: Draft) -> Puzzle | None:
        return choose_from(draft, self.pools(draft.state, draft.world))

    def heading(self, puzzle: Puzzle) -> str:
        """What the record calls the question."""
        return puzzle.written

    def tells_level(self, state: State, puzzle: Puzzle) -> bool:
        return True

    def head_start(self, draft: Draft) -> int:
        return hints.OPENING if is_eased(draft.state) else 0

    def open(self, draft: Draft) -> None:
        earlier = round_of(draft.state)
        turns.open_game(draft, replace(earlier, puzzle=None, eased=draft.state.is_gentlest))
        if not earlier.asked:
            draft.say(f"open_{self.id}")
        self._pose(draft)

    def move(self, draft: Draft) -> Phase:
        state = draft.state
        turns.next_player(draft)
        enough = max(self.in_a_warm_up, state.seats)
        has_had_enough = state.next_activity and len(round_of(state).done) >= enough
        if not (has_had_enough or state.warm_up_has_run_long):
            self._pose(draft)
        return Phase.HANDING_OVER

    def _pose(self, draft: Draft) -> None:
        if puzzle := self.choose(draft):
            reading = puzzle.answer.reading
            draft.change_play(puzzle=puzzle, asked=(*round_of(draft.state).asked, reading))
            draft.record("device", "posed", heard=self.heading(puzzle), reading=reading)

    def judge(self, draft: Draft) -> Phase:
        puzzle, said = puzzle_of(draft), draft.held.utterance
        verdict = verdict_on(self.question(puzzle, draft.state), said)
        if verdict is None:
            return answers.blame_own_ears(draft)
        if verdict is QuizVerdict.OK:
            played = answers.accept(draft, Ruling(verdict, puzzle.answer.reading), puzzle.ruby)
            self._set_aside(draft, played)
            self.praise(draft, puzzle, played)
            return Phase.DEVICE_TURN
        ruling = Ruling(verdict, said.readings[0])
        if verdict is not QuizVerdict.NEAR:
            draft.say("another_word")
            if self.allows_another_guess:
                answers.turn_down(draft, ruling)
                if draft.state.player.wants_hints:
                    hints.on_request(draft)
                return Phase.RETRYING
        # The table says the word, so whatever follows has had all the help there is.
        had_the_word = draft.state.progress.hint_level == hints.OFFER
        answers.settle(draft, ruling, None, accepted=False)
        draft.advance(hint=puzzle.answer, hint_level=hints.OFFER)
        draft.asks = True
        return Phase.COVERING if had_the_word else Phase.LISTENING

    def cover(self, draft: Draft) -> Phase:
        puzzle = puzzle_of(draft)
        turns.let_go(draft)
        self._set_aside(draft, turns.play_for_device(draft, puzzle.answer, "covered"))
        self.reveal(draft, puzzle)
        return Phase.DEVICE_TURN

    def _set_aside(self, draft: Draft, played: Played) -> None:
        state, current, progress = draft.state, round_of(draft.state), draft.state.progress
        managed = not played.by_device and progress.hint_level <= progress.head_start
        is_stuck = not managed and state.player.level == EASIEST
        if self.tells_level(state, puzzle_of(draft)) and (managed or not progress.misheard):
            move_level(draft, _step_up(draft) if managed else -STEP_DOWN)
        draft.change_play(
            puzzle=None,
            done=(*current.done, played),
            results=(*current.results, (played.reading, managed)),
            eased=current.eased or is_stuck,
        )

    def fits(self, draft: Draft) -> bool:
        question = self.expectation(draft.state, draft.world).question
        return question is not None and any(map(question.named, draft.utterance.readings))

    def ask(self, draft: Draft) -> None:
        verdict, puzzle = draft.ruling and draft.ruling.verdict, puzzle_of(draft)
        if draft.played or verdict == QuizVerdict.OK:
            draft.say("next_puzzle")
        elif verdict == QuizVerdict.NEAR:
            draft.say("near", word=puzzle.ruby)
            return
        self.put(draft, puzzle)

    def under_way(self, state: State) -> bool:
        return round_of(state).puzzle is not None

    def snapshot(self, state: State, world: World) -> Snapshot:
        puzzle = round_of(state).puzzle
        posed = (puzzle.posed,) if puzzle and puzzle.posed else ()
        return Snapshot(round_of(state).done, posed=posed)

    def hint(self, draft: Draft) -> Word:
        return puzzle_of(draft).answer

    def expectation(self, state: State, world: World) -> Expectation:
        puzzle = round_of(state).puzzle
        if puzzle is None:
            return Expectation()
        question = self.question(puzzle, state)
        reading = puzzle.answer.reading
        readings = frozenset({reading, *question.answer.other_names})
        return Expectation(favoured=readings, suggested=reading, question=question)

    def choices(self, state: State, world: World) -> list[Word]:
        """Only one of them is right, however the others are read."""
        puzzle = round_of(state).puzzle
        if puzzle is None:
            return []
        question = self.question(puzzle, state)
        random = Random(f"{state.seed}/{puzzle.answer.reading}")
        chosen = {puzzle.answer.reading: puzzle.answer}
        for pool in self.pools(state, world):
            for word in (each.answer for each in random.sample(pool, min(len(pool), 20))):
                if not question.named(word.reading) and state.may_say(word.written, word.reading):
                    chosen.setdefault(word.reading, word)
                if len(chosen) == CHOICES:
                    return sorted(chosen.values(), key=lambda word: word.reading)
        return list(chosen.values())


def _step_up(draft: Draft) -> float:
    """A word that was tapped, or led up to, says little of being ready for harder ones."""
    if draft.event.via == "touch" or draft.state.progress.head_start:
        return STEP_UP / 2
    return STEP_UP * (2 if draft.state.streak >= QUICK_RUN else 1)


def is_eased(state: State) -> bool:
    return round_of(state).eased and state.kind == "solo" and state.is_gentlest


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
