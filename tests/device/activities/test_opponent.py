from random import Random

import pytest

from shiritori_core.words.themes import Word
from shiritori_device.activities.shiritori.opponent import Opponent
from shiritori_device.dialogue.state import History, Player, State
from shiritori_device.table.setup import avoided
from support.simulation import Game, SimulatedResident, default_world, play_session, vocabulary


def answers_left_at(level):
    total = 0
    for seed, wanted in enumerate("あかさたなはまやきしちひみくすつ" * 3):
        opponent = Opponent(State(seed, (Player(level=level),)), default_world(), Random(seed))
        total += opponent.familiar_answers(opponent.reply(wanted).reading[-1])
    return total


def test_an_easier_level_leaves_more_answers():
    assert answers_left_at(1) > answers_left_at(2) > answers_left_at(3)


def test_the_level_follows_the_resident_unless_staff_fix_it():
    def level_after(size, **player):
        resident = SimulatedResident(vocabulary(size, 1))
        return play_session(resident, 1, players=(Player(level=2, **player),)).state.player.level

    assert level_after(30) < 2 < level_after(8000)
    assert level_after(30, adapts=False) == 2


@pytest.mark.parametrize("staff_wrote", ["猫", "ねこ", "ネコ", "ﾈｺ"])
def test_a_word_to_avoid_is_avoided_in_any_script_and_inside_others(staff_wrote):
    opponent = Opponent(State(0, avoid=avoided([staff_wrote])), default_world(), Random(0))
    assert not opponent.may_play(Word("猫", "ねこ", 5))
    assert not opponent.may_play(Word("招き猫", "まねきねこ", 5))
    assert opponent.may_play(Word("犬", "いぬ", 5))


def test_it_opens_with_another_word_even_on_the_same_seed():
    openers = ()
    for _ in range(10):
        openers += (Game(1, "food", history=History(openers)).type("はい").said.word,)
    assert len(set(openers)) == 10
