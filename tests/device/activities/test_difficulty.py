"""Simulated residents: a sharp one is stretched, and one who finds it hard mostly succeeds."""

from random import Random
from statistics import mean

import pytest

from shiritori_core.words.themes import builtin_themes
from shiritori_device.activities.quiz import round_of
from shiritori_device.dialogue.state import History, Player
from shiritori_device.language.utterance import Outcome, Utterance
from support.learner import Memory, compare
from support.simulation import YES, Game

pytestmark = pytest.mark.thorough

# The chance of a word by its familiarity: with no help, and once its first sound is given.
SHARP = {5: (0.99, 1), 4: (0.95, 1), 3: (0.7, 0.95)}
SEVERE = {5: (0.25, 0.85), 4: (0.1, 0.5), 3: (0, 0.2)}


def said(reading):
    return Utterance(Outcome.WORD, (reading,))


def later_questions(activity, chances):
    """Of the second and third sessions: each one's familiarity, and if it came at first asking."""
    random, player, posed, questions = Random(0), Player(), (), []
    first_sound = 2 if activity == "naming" else 3
    for seed in range(3):
        setup = {"players": (player,), "history": History(posed=posed), "minutes": 60}
        game = Game(seed, activity=activity, **setup).speak(YES)
        for _ in range(15):
            word = round_of(game.state).puzzle.answer
            is_led = game.state.progress.hint_level >= first_sound
            comes = random.random() < chances[word.familiarity][is_led]
            if not comes:
                game.silence()
            game.speak(said(word.reading))
            questions.append((word.familiarity, comes))
        player, posed = game.state.player, posed + round_of(game.state).asked
    return [mean(each) for each in zip(*questions[15:], strict=True)]


@pytest.mark.parametrize("activity", ["riddles", "proverbs", "naming"])
def test_the_questions_follow_the_resident(activity):
    (rare, sharp), (common, severe) = (later_questions(activity, each) for each in (SHARP, SEVERE))
    assert rare < 4 and 0.7 <= sharp < 0.95
    assert common == 5 and severe > 2 / 3


def gathering_after(words):
    """The third session of someone who finds so many words in each."""
    player = Player()
    for seed in range(3):
        game = Game(seed, theme=None, activity="gathering", players=(player,)).speak(YES)
        theme = builtin_themes()[game.state.play.theme_id]
        things = [word for word in theme.words if theme.member(word.reading) is word]
        for word in things[:words]:
            game.send(utterance=said(word.reading), delay=1, after=3)
        while game.state.play.flowing:
            game.silence()
        player = game.state.player
    return game


def test_gathering_narrows_its_theme_for_one_and_leads_the_other_with_pictures():
    sharp, severe = gathering_after(14), gathering_after(1)
    assert sharp.state.play.theme_id in ("birds", "fish", "summer", "winter")
    assert sharp.silence().state.progress.hint.familiarity == 3
    assert severe.state.play.theme_id in ("animals", "fruit", "household")
    for _ in range(5):
        hint = severe.state.progress.hint
        assert (hint.familiarity, severe.state.progress.hint_level) == (5, 3) and hint.picture
        assert severe.speak(said(hint.reading)).said.verdict == "ok"


def test_a_level_that_staff_fixed_stays():
    game = Game(activity="riddles", players=(Player(level=3, adapts=False),)).speak(YES)
    assert game.type("パス").state.player.level == 3


def test_a_learner_who_forgets_mostly_succeeds_and_keeps_more_than_in_random_order():
    ours, shuffled, drawn = compare(Memory(), learners=4)
    assert ours.succeeded >= 0.75
    assert ours.kept > max(shuffled.kept, drawn.kept)
