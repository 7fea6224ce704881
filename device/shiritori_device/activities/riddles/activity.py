"""なぞなぞ as the dialogue sees it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.themes import Theme
from shiritori_device.activities import quiz
from shiritori_device.activities.quiz import Puzzle, Quiz, puzzle_of, round_of
from shiritori_device.dialogue import answers, hints, remarks, waiting
from shiritori_device.dialogue.activity import Fit, Ruling
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.rows import ONWARD, WORDS
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.state import State
from shiritori_device.dialogue.world import World
from shiritori_device.language.speech import Ruby
from shiritori_device.language.understanding import words_in
from shiritori_device.language.utterance import Intent, Utterance


@lru_cache(maxsize=8)
def _riddles(theme: Theme) -> Sequence[Puzzle]:
    """A word of one mora is too hard to hear, and its first kana would give it away."""
    words = (word for word in theme.words if word.clue and word.playable)
    return [Puzzle(word.clue, word) for word in words if len(kana.morae(word.reading)) > 1]


def repeats_the_clue(draft: Draft) -> bool:
    said = draft.utterance.text
    return draft.spoken and bool(said) and said in puzzle_of(draft).answer.clue


def accept(draft: Draft) -> None:
    played = quiz.accept_answer(draft)
    draft.say("riddle_solved", word=played.ruby)
    remarks.remark_on(draft, played)


def welcome(draft: Draft) -> None:
    """Nothing here can tell whether another word fits the clue, so it is never refused."""
    puzzle = puzzle_of(draft)
    played = answers.accept(draft, Ruling("ok", answers.held(draft).utterance.readings[0]))
    quiz.set_aside(draft, played)
    answers.echo(draft, played.ruby)
    draft.say("riddle_other_answer", word=puzzle.ruby)


def reveal(draft: Draft) -> None:
    draft.say("riddle_revealed", word=quiz.give_answer(draft).ruby)


class Riddles(Quiz):
    id = "riddles"
    name = "なぞなぞ"
    rows = (
        *quiz.ROWS,
        T(
            [P.LISTENING],
            WORDS,
            None,
            "they mull over the clue",
            repeats_the_clue,
            waiting.give_time,
        ),
        T([P.JUDGING], ONWARD, P.DEVICE_TURN, "the word that was meant", quiz.is_solved, accept),
        T([P.JUDGING], ONWARD, P.DEVICE_TURN, "another word is welcomed", None, welcome),
        T([P.COVERING], ONWARD, P.DEVICE_TURN, "the device gives the answer", None, reveal),
    )

    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        return map(_riddles, filter(None, (world.word_list(state.theme_id), world.plain)))

    def solves(self, puzzle: Puzzle, said: Utterance) -> bool:
        answer = puzzle.answer
        if not said.readings and len(answer.reading) > 2:
            return answer.written in said.said or answer.reading in analysed_reading(said.said)
        readings = said.readings or [r for noun in words_in(said.said) for r in noun.readings]
        bare = kana.sound(puzzle.answer.reading).removeprefix("お")
        return any(kana.sound(reading).removeprefix("お") == bare for reading in readings)

    def fit(self, draft: Draft) -> Fit:
        puzzle, said = round_of(draft.state).puzzle, draft.utterance
        if puzzle is None or (said.intent and not said.readings) or not self.solves(puzzle, said):
            return Fit.NO
        # 帰る is the frog when that is the answer, but トイレ may still be a call.
        return Fit.SURELY if said.intent in (None, Intent.HOME) else Fit.MAYBE

    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        word, hinted = puzzle.answer, hints.hinted_in(draft.state)
        if hinted is None:
            draft.say("riddle", clue=word.clue)
        elif draft.state.progress.hint_level == hints.CLUE:
            first = kana.morae(word.reading)[0]
            draft.say("riddle_first_kana", clue=word.clue, opening=Ruby(first, first))
        else:
            hints.give(draft, word)
