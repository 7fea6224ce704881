"""なぞなぞ as the dialogue sees it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from shiritori_core.words import kana
from shiritori_core.words.themes import Theme
from shiritori_device.activities.quiz import Puzzle, Quiz
from shiritori_device.dialogue import hints, remarks
from shiritori_device.dialogue.activity import Draft, World
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.speech import Ruby


@lru_cache(maxsize=8)
def _riddles(theme: Theme) -> Sequence[Puzzle]:
    """A word of one mora is too hard to hear, and its first kana would give it away."""
    words = (word for word in theme.words if word.is_riddle and word.playable)
    return [Puzzle(word.clue, word) for word in words if len(kana.morae(word.reading)) > 1]


class Riddles(Quiz):
    id = "riddles"

    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        return map(_riddles, filter(None, (world.word_list(state.theme_id), world.plain)))

    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        word, hinted = puzzle.answer, hints.hinted_in(draft.state)
        level = draft.state.progress.hint_level
        if hinted is None:
            draft.say("riddle", clue=word.clue)
        elif level == hints.CLUE:
            first = kana.morae(word.reading)[0]
            draft.say("riddle_first_kana", clue=word.clue, opening=Ruby(first, first))
        elif level == draft.state.progress.head_start:
            opening = hints.opening_of(word)
            draft.say("riddle_first_kana", clue=word.clue, opening=Ruby(opening, opening))
        else:
            hints.give(draft, word)

    def praise(self, draft: Draft, puzzle: Puzzle, played: Played) -> None:
        draft.say("riddle_solved", word=played.ruby)
        remarks.remark_on(draft, played)

    def reveal(self, draft: Draft, puzzle: Puzzle) -> None:
        draft.say("riddle_revealed", word=puzzle.ruby)
