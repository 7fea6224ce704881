"""Every saying and every riddle, answered in each way that the table itself offers."""

from copy import copy

import pytest

from shiritori_core.course.lessons import lessons
from shiritori_core.words.themes import builtin_themes
from shiritori_device.activities.course.activity import Circle
from shiritori_device.activities.posing import judgement
from shiritori_device.activities.quiz import Puzzle, Round
from shiritori_device.dialogue.state import Phase
from shiritori_device.dialogue.view import understood
from shiritori_device.language.question import Question
from shiritori_device.language.sayings import proverbs
from shiritori_device.language.understanding import understand
from support.simulation import Game

pytestmark = pytest.mark.thorough


def standing(game, puzzle):
    """A copy of the game in which this question has just been put."""
    game = copy(game)
    game.state, game.turns = copy(game.state), []
    game.state.play = Round(puzzle)
    return game


def outcome(game):
    is_play = game.phase is Phase.LISTENING and not game.state.raised
    return game.said.verdict if is_play else game.phase


def test_every_ending_is_right_in_kanji_in_kana_said_whole_and_in_each_variant():
    game, missed = Game(activity="proverbs").type("はい"), []
    for proverb in proverbs():
        opening, ending = proverb.opening, proverb.ending
        whole = (opening.written + ending.written, f"{opening.reading}、{ending.reading}でしょう")
        for said in (ending.written, ending.reading, *whole, *proverb.also):
            if outcome(standing(game, Puzzle(*proverb)).speak(said)) != "ok":
                missed.append((opening.written, said))
    assert missed == []


def test_every_ending_is_another_ending_of_other_sayings():
    game, sayings, missed = Game(activity="proverbs").type("はい"), proverbs(), []
    for at, proverb in enumerate(sayings):
        for other in (sayings[(at + step) % len(sayings)].ending for step in (1, 37, 71)):
            is_variant = other.reading in (proverb.ending.reading, *proverb.also)
            is_its_opening = proverb.opening.reading.endswith(other.reading)
            for said in () if is_its_opening else (other.written, other.reading):
                got = outcome(standing(game, Puzzle(*proverb)).speak(said))
                if got != ("ok" if is_variant else "another_ending"):
                    missed.append((proverb.opening.written, said, got))
    assert missed == []


def puzzles():
    yield from (("proverbs", "none", Puzzle(*proverb)) for proverb in proverbs())
    themes = builtin_themes().values()
    riddles = {word: theme.id for theme in themes for word in theme.words if word.is_riddle}
    yield from (("riddles", theme, Puzzle(word.clue, word)) for word, theme in riddles.items())


def test_of_every_questions_choices_only_the_right_one_is_right_and_none_is_a_call():
    games, missed = {}, []
    for activity, theme, puzzle in puzzles():
        if (activity, theme) not in games:
            games[activity, theme] = Game(theme=theme, activity=activity).type("はい")
        game, wrong = (
            games[activity, theme],
            "another_word" if puzzle.posed == puzzle.answer.clue else "another_ending",
        )
        choices = standing(game, puzzle).choices
        got = [outcome(standing(game, puzzle).tap(word.reading)) for word in choices]
        wanted = ["ok" if word == puzzle.answer else wrong for word in choices]
        if got != wanted or sorted(got) != [wrong, wrong, "ok"]:
            missed.append((puzzle.answer.written, got))
    assert missed == []


def test_every_riddles_answer_is_right_however_it_is_written():
    missed = []
    for word in (puzzle.answer for activity, _, puzzle in puzzles() if activity == "riddles"):
        question = Question.with_answer(word)
        for said in (word.written, f"{word.reading}かな"):
            if judgement(question, understand(said, question=question)) != {"verdict": "ok"}:
                missed.append(said)
    assert missed == []


def test_a_lessons_own_suggestions_are_never_calls():
    game, missed = Game(activity="course", lesson=1), []
    for question in (q for each in lessons() for q in (*each.first_talk, *each.second_talk)):
        game.state.activity, game.state.phase = "course", Phase.LISTENING
        game.state.play = Circle((question,))
        for said in (
            choice.text + ending for choice in question.choices for ending in ("", "です")
        ):
            if understood(game.state, game.world, said).intent not in (None, "thanks"):
                missed.append(said)
    assert missed == []
