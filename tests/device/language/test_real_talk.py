import pytest

from support.real_talk import TURNS, misreadings, miswritten, trial_lines

pytestmark = pytest.mark.thorough


@pytest.mark.parametrize("wanted", TURNS)
def test_real_talk_is_seldom_a_call_or_a_word_even_when_miswritten(real_talk, wanted):
    lines = trial_lines(real_talk)
    alarms, words = misreadings(lines, TURNS[wanted])
    assert alarms <= 1
    assert words <= 1.5
    miswritten_alarms, miswritten_words = misreadings(miswritten(lines), TURNS[wanted])
    assert miswritten_alarms <= alarms + 2
    assert miswritten_words <= words + 2
