"""ことわざ as the dialogue sees it."""

from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_device.activities import quiz
from shiritori_device.activities.quiz import Puzzle, Quiz, puzzle_of, round_of
from shiritori_device.dialogue import answers, hints
from shiritori_device.dialogue.activity import Fit, Ruling
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.rows import ONWARD
from shiritori_device.dialogue.rows import Transition as T
from shiritori_device.dialogue.state import Phase as P
from shiritori_device.dialogue.state import State
from shiritori_device.dialogue.world import World
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import CALLS, Utterance
from shiritori_device.language.wording import fill
from shiritori_device.language.wrapping import pieces_of, without_asides

# Of 100: how like the ending it must sound. A recogniser seldom writes a saying exactly.
ALIKE, ALIKE_FOR_A_CALL = 75, 88
SHORTEST_INEXACT = 5  # kana
COMMENT_CHANCE = 0.4


def _sounds(puzzle: Puzzle, said: Utterance) -> set[str]:
    """The saying's own spellings are read as it reads them, which the analyser may not."""
    assert isinstance(puzzle.posed, Ruby)
    text = "".join(without_asides(pieces_of(said.said or said.text)))
    for part in (puzzle.posed, puzzle.ruby):
        text = text.replace(part.written, part.reading, 1)
    reading = kana.to_hiragana(text)
    reading = reading if kana.is_reading(reading) else analysed_reading(text)
    return {kana.sound(each) for each in (*said.readings, reading) if each}


def _is_all_that_was_said(puzzle: Puzzle, said: Utterance) -> bool:
    """木から落ちる ends a saying, but a call with more to it than that is a call."""
    assert isinstance(puzzle.posed, Ruby)
    whole = kana.sound(puzzle.posed.reading) + kana.sound(puzzle.answer.reading)
    return any(
        fuzz.ratio(whole[-len(each) :], each) >= ALIKE_FOR_A_CALL for each in _sounds(puzzle, said)
    )


def accept(draft: Draft) -> None:
    puzzle, state = puzzle_of(draft), draft.state
    quiz.accept_answer(draft)
    state.own_words = state.own_words[:-1]  # Half a saying is nothing to look back on.
    draft.say("proverb_ended", opening=puzzle.posed, ending=puzzle.ruby)
    state.since_remark += 1
    welcome = all(player.hears_remarks for player in state.players)
    if welcome and state.since_remark >= 3 and draft.random.random() < COMMENT_CHANCE:
        state.since_remark = 0
        draft.sentences += fill(puzzle.comment, {})


def help_along(draft: Draft) -> None:
    answers.turn_down(draft, Ruling("another_ending", answers.held(draft).utterance.readings[0]))
    draft.say("proverb_other_ending")
    if draft.state.player.wants_hints:
        hints.on_request(draft)


def reveal(draft: Draft) -> None:
    puzzle = quiz.give_answer(draft)
    draft.say("proverb_revealed", opening=puzzle.posed, ending=puzzle.ruby)


class Proverbs(Quiz):
    id = "proverbs"
    name = "ことわざ遊び"
    themed = False
    rows = (
        *quiz.ROWS,
        T([P.JUDGING], ONWARD, P.DEVICE_TURN, "they end the saying", quiz.is_solved, accept),
        T([P.JUDGING], ONWARD, P.RETRYING, "another ending: a hint", None, help_along),
        T([P.COVERING], ONWARD, P.DEVICE_TURN, "the device ends the saying", None, reveal),
    )

    def pools(self, state: State, world: World) -> Iterator[Sequence[Puzzle]]:
        yield [Puzzle(*proverb) for proverb in world.proverbs]

    def solves(self, puzzle: Puzzle, said: Utterance) -> bool:
        assert isinstance(puzzle.posed, Ruby)
        endings = [kana.sound(each) for each in (puzzle.answer.reading, *puzzle.also)]
        for sounds in _sounds(puzzle, said):
            rest = _after_opening(sounds, kana.sound(puzzle.posed.reading))
            if sounds in endings or any(_holds(rest, ending) for ending in endings):
                return True
        return False

    def fit(self, draft: Draft) -> Fit:
        puzzle, said = round_of(draft.state).puzzle, draft.utterance
        if puzzle is None or not self.solves(puzzle, said):
            return Fit.NO
        if said.intent is None or _is_all_that_was_said(puzzle, said):
            return Fit.SURELY
        is_long = len(puzzle.answer.reading) >= SHORTEST_INEXACT
        is_whole = any(kana.sound(puzzle.answer.reading) in each for each in _sounds(puzzle, said))
        return Fit.SURELY if is_long and is_whole and said.intent not in CALLS else Fit.NO

    def put(self, draft: Draft, puzzle: Puzzle) -> None:
        level = draft.state.progress.hint_level
        if hints.hinted_in(draft.state) is None:
            draft.say("proverb", opening=puzzle.posed)
        elif level == hints.OFFER:
            draft.say("proverb_together", opening=puzzle.posed, ending=puzzle.ruby)
        else:
            hints.give(draft, puzzle.answer)
            draft.say("proverb_again", opening=puzzle.posed)


def _after_opening(sounds: str, opening: str) -> str:
    """People often take a run at it: 木から落ちる, for 猿も木から."""
    runs = (opening[start:] for start in range(len(opening) - 1))
    return next((sounds.removeprefix(run) for run in runs if sounds.startswith(run)), sounds)


def _holds(sounds: str, ending: str) -> bool:
    if len(ending) < SHORTEST_INEXACT:
        # A short key word is inside too much talk, so it must open what was said.
        return sounds.startswith(ending) and (len(ending) > 2 or len(sounds) <= len(ending) + 4)
    alike = fuzz.partial_ratio if len(sounds) > len(ending) else fuzz.ratio
    return alike(ending, sounds) >= ALIKE
