"""The dialogue hosts an activity that has nothing in common with shiritori."""

from dataclasses import dataclass, replace

import pytest

from shiritori_core.words.themes import Word
from shiritori_device.dialogue import answers, hints, turns
from shiritori_device.dialogue.activity import Activity, Ruling
from shiritori_device.dialogue.events import Amend, Cue, RaiseAlert
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.utterance import Expectation
from support.simulation import Game, default_world

ROOMS = ("だいどころ", "といれ", "げんかん")


@dataclass(frozen=True)
class Tour:
    visited: int = 0


class SayAfterMe(Activity):
    id, name, play_type = "rooms", "おうむ返し", Tour

    def open(self, draft):
        turns.open_game(draft, Tour())

    def judge(self, draft):
        room = ROOMS[draft.state.play.visited]
        if room not in draft.held.utterance.readings:
            return answers.blame_own_ears(draft)
        answers.echo(draft, answers.accept(draft, Ruling("ok", room)).ruby)
        return Phase.DEVICE_TURN

    def move(self, draft):
        draft.change_play(visited=draft.state.play.visited + 1)
        return Phase.HANDING_OVER

    def under_way(self, state):
        return state.play is not None and state.play.visited < len(ROOMS)

    def fits(self, draft):
        return ROOMS[draft.state.play.visited] in draft.utterance.readings

    def ask(self, draft):
        if word := hints.hinted_in(draft.state):
            hints.give(draft, word)
        else:
            draft.say("say_after_me", word=self.hint(draft).written)

    def hint(self, draft):
        return Word(ROOMS[draft.state.play.visited], ROOMS[draft.state.play.visited], 5)

    def expectation(self, state, world):
        return Expectation(starts=(ROOMS[state.play.visited][0],) if self.under_way(state) else ())


@pytest.fixture
def tour():
    world = default_world()
    phrases = {**world.phrases, "say_after_me": ["{word}、とどうぞ。"]}
    world = replace(world, activities={"rooms": SayAfterMe()}, phrases=phrases)
    game = Game(world=world, activity="rooms")
    assert "おうむ返し" in game.text and "しりとり" not in game.text
    return game.type("はい")


def test_it_is_played_to_its_end_and_recorded(tour):
    tour.type("台所").type("パス").type("玄関")
    assert tour.state.ending == "completed" and "台所" in tour.text
    assert [turn.reading for turn in tour.turns] == ["だいどころ", "げんかん"]


def test_a_call_stops_it_until_staff_resume(tour):
    assert RaiseAlert("toilet", None) in tour.type("トイレ").effects
    assert tour.type("台所").phase is Phase.ALERT
    assert "だいどころ、とどうぞ" in tour.send(Cue.RESUME).text


@pytest.mark.parametrize(("reply", "phase"), [("いいえ", Phase.LISTENING), ("はい", Phase.ALERT)])
def test_a_call_that_could_be_its_move_is_asked_about(tour, reply, phase):
    assert tour.type("台所").type("トイレ").phase is Phase.CLARIFYING
    assert tour.type(reply).phase is phase


def test_it_has_the_hints_and_the_taking_back(tour):
    assert "『だい』" in tour.type("わからない").text
    tour.type("台所").type("違う")
    assert Amend(1, "retracted") in tour.effects and tour.state.play == Tour(0)


def test_it_goes_on_after_a_fault_and_closes_for_staff(tour):
    assert "だいどころ" in tour.send(Cue.FAULT).text
    assert tour.send(Cue.STOP).state.ending == "staff"
