from dataclasses import replace

import pytest

from shiritori_core.words.themes import builtin_themes
from support.simulation import default_world
from support.theme_games import RICH_THEMES, play_theme


@pytest.mark.parametrize("theme_id", RICH_THEMES)
def test_a_rich_theme_carries_its_games(theme_id):
    figures = play_theme(theme_id, games=5)
    assert figures.stalls == 0
    assert figures.in_theme >= 0.9
    assert figures.answerable >= 0.95


@pytest.mark.parametrize("theme_id", [each for each in builtin_themes() if each not in RICH_THEMES])
def test_no_theme_stalls(theme_id):
    assert play_theme(theme_id, games=1).stalls == 0


def test_a_list_that_is_too_short_misses_the_marks_but_does_not_stall():
    world = default_world()
    food = world.themes["food"]
    short = replace(world, themes={"food": replace(food, words=food.words[::40])})
    figures = play_theme("food", games=2, world=short)
    assert figures.stalls == 0
    assert figures.in_theme < 0.9
    assert figures.answerable < 0.95
