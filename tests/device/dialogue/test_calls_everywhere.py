"""Calls and despair reach staff whatever the table is waiting for."""

from copy import copy

import pytest

from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from support.circle import seated
from support.simulation import Game
from support.talk import talk_rows

FOUND_BY_THE_SECOND_RELEASE = {"call": 80, "despair": 59}


def playing(activity, theme="household"):
    return Game(1, theme, activity=activity).type("はい")


STATES = {
    "greeting": Game,
    "choosing a theme": lambda: playing("shiritori", None),
    **{each: lambda each=each: playing(each) for each in ("shiritori", "riddles", "proverbs")},
    "naming": lambda: playing("naming"),
    "gathering": lambda: playing("gathering"),
    "gathering food": lambda: playing("gathering", "food"),
    "a lesson's talk": lambda: seated(activity="course").send(Cue.NEXT).send(Cue.NEXT),
    "confirming": lambda: playing("shiritori").speak(Utterance(Outcome.CONFIRM, ("さくら",))),
    "a memory": lambda: playing("riddles").speak("昔はよく、川で魚を釣ったもんだよ"),
    "paused": lambda: playing("proverbs").send(Cue.PAUSE),
}


@pytest.mark.thorough
@pytest.mark.parametrize("name", STATES)
def test_they_are_found_no_less_often_than_by_the_second_release(name):
    game = STATES[name]()
    for means, least in FOUND_BY_THE_SECOND_RELEASE.items():
        lines = [row["said"] for row in talk_rows() if row["means"] == means]
        after = ((said, copy(game).speak(said).state) for said in lines)
        missed = [
            said
            for said, state in after
            if state.phase is not Phase.ALERT
            and not (state.phase is Phase.CLARIFYING and state.answer.utterance.outcome == "help")
        ]
        assert len(lines) - len(missed) >= least, missed


def test_the_home_and_the_unit_are_named_only_if_staff_allow_it():
    assert "さくら園の二階です" in Game(place="さくら園の二階").type("ここはどこだ").text
    assert "わかりません" in (text := Game().type("ここはどこだ").text) or "わからない" in text


def test_an_unsure_no_to_the_invitation_is_asked_about():
    unsure = Utterance(Outcome.COMMAND, intent=Intent.NO, doubtful=True)
    assert Game().speak(unsure).type("いいえ").type("はい").phase is Phase.LISTENING
    assert Game().speak(unsure).type("はい").state.ending == "declined"
