"""ことわざ as the dialogue sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from shiritori_device.activities.quiz import Puzzle, Quiz
from shiritori_device.dialogue import hints
from shiritori_device.dialogue.activity import Draft, World
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.question import Question
from shiritori_device.language.sayings import proverbs
from shiritori_device.language.speech import Ruby

COMMENT_CHANCE = 0.4


@lru_cache(maxsize=4)
def question_of(puzzle: Puzzle) -> Question:
    assert isinstance(puzzle.posed, Ruby)
    answer = replace(puzzle.answer, other_names=puzzle.also)
    return Question.with_answer(answer, puzzle.posed, tuple(each.ending for each in proverbs()))


class Proverbs(Quiz):
    id = "proverbs"

    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        yield [Puzzle(*proverb) for proverb in world.proverbs]

    def question(self, puzzle: Puzzle, state: State) -> Question:
        return question_of(puzzle)

    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        hinted, progress = hints.hinted_in(draft.state), draft.state.progress
        if hinted is None:
            draft.say("proverb", opening=puzzle.posed)
        elif progress.hint_level == progress.head_start:
            start = hints.opening_of(hinted)
            draft.say("proverb_led", opening=puzzle.posed, start=Ruby(start, start))
        elif progress.hint_level == hints.OFFER:
            draft.say("proverb_together", opening=puzzle.posed, ending=puzzle.ruby)
        else:
            hints.give(draft, hinted)
            draft.say("proverb_again", opening=puzzle.posed)

    def praise(self, draft: Draft, puzzle: Puzzle, played: Played) -> None:
        state = draft.state
        state.own_words = state.own_words[:-1]  # Half a saying is nothing to look back on.
        draft.say("proverb_ended", opening=puzzle.posed, ending=puzzle.ruby)
        state.since_remark += 1
        welcome = all(each.hears_remarks for each in state.players)
        welcome &= not state.avoids(puzzle.comment)
        if welcome and state.since_remark >= 3 and draft.random.random() < COMMENT_CHANCE:
            state.since_remark = 0
            draft.read_out(puzzle.comment)

    def reveal(self, draft: Draft, puzzle: Puzzle) -> None:
        draft.say("proverb_revealed", opening=puzzle.posed, ending=puzzle.ruby)
