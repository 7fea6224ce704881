"""Sessions with talk behind the table. Only the recogniser is scripted."""

from functools import cache

import numpy as np
import pytest

from shiritori_core.protocol.live import Action
from shiritori_device.audio import RATE, silence, speech_level
from shiritori_device.language.utterance import Expectation, Intent
from shiritori_device.sound import segments
from shiritori_device.sound.segments import LONGEST
from shiritori_device.speaking.synthesiser import synthesise
from support.scripted import Script, meaning, said
from support.spoken import scene

pytestmark = pytest.mark.thorough

HELP = {"助けてください": meaning(Intent.HELP)}


@cache
def news():
    """From across a room."""
    talk = synthesise(
        "続いてのニュースです、今日は各地で気温が上がり、多くの人が公園を訪れました", 1.1, -5
    )
    room = np.random.default_rng(0).normal(size=RATE // 2) * np.exp(-np.arange(RATE // 2) / 1200)
    return np.fft.irfft(np.fft.rfft(talk) * np.fft.rfft(room, len(talk))).astype(np.float32)


def television(below):
    return news(), speech_level(said("さくら")) / 10 ** (below / 20)


async def test_a_television_is_never_recognised_and_holds_up_no_hint(settings):
    async def hint_comes_after(**room):
        async with scene(settings, "かさ", script, timed=True, **room) as game:
            began = game.room.now()
            await game.room.wait_until(lambda: game.replies)
            assert "too_loud" not in game.table.status().troubles
            waited = game.room.now() - began
            game.table.act(Action(kind="stop"))
            await game.table.reply()
            return waited

    script = Script()
    quiet = await hint_comes_after()
    assert await hint_comes_after(television=television(12)) == pytest.approx(quiet, abs=0.5)
    assert not script.heard


async def test_a_television_that_pauses_as_the_session_opens_is_learnt_all_the_same(settings):
    talk, level = television(12)
    pausing = np.concatenate([silence(2), talk[:RATE], silence(2), talk, talk, talk, talk])
    async with scene(settings, "かさ", Script(), television=(pausing, level)) as game:
        await game.room.wait(10)
    assert not game.utterances


async def test_an_answer_and_a_call_are_heard_over_it(settings):
    async with scene(
        settings, "かさ", Script("さくら", lines=HELP), television=television(12)
    ) as game:
        await game.answer("さくら")
        await game.answer("助けてください")
        assert game.moves == ["さくら"] and game.table.status().alerts


@pytest.mark.parametrize(
    ("text", "intent", "is_taken"), [("はい", Intent.YES, True), ("いいえ", Intent.NO, False)]
)
async def test_a_faint_yes_is_taken_and_a_faint_no_is_not(
    settings, monkeypatch, text, intent, is_taken
):
    monkeypatch.setattr(segments, "SURELY_NEAR", np.inf)
    script = Script(lines={text: meaning(intent, text)})
    question = Expectation(yes_or_no=True)
    async with scene(
        settings, "かさ", script, television=television(18), expecting=question
    ) as game:
        await game.room.speak(said(text))
        await game.room.wait(3)
    assert text in dict(script.heard)
    assert [utterance.intent for utterance in game.utterances] == [intent] * is_taken


async def test_with_no_television_a_loud_seat_does_not_shut_out_a_very_soft_one(settings):
    async with scene(settings, "かさ", Script("さくら", lines=HELP)) as game:
        await game.answer("さくら")
        await game.room.speak(said("助けてください") / 30)
        await game.settle()
        assert game.table.status().alerts


async def test_a_television_that_is_turned_on_in_mid_game_is_soon_left_out(settings):
    script = Script("さくら", lines=HELP)
    async with scene(settings, "かさ", script) as game:
        await game.answer("さくら")
        game.room.loop_background(*television(12))
        await game.room.wait(30)
        heard = len(script.heard)
        await game.room.wait(15)
        assert len(script.heard) == heard and len(game.replies) == 1
        await game.answer("助けてください")
        assert game.table.status().alerts
    assert max(seconds for _, seconds in script.heard) < LONGEST + 2


async def test_a_resident_who_talks_on_and_on_is_not_taken_for_a_television(settings):
    async with scene(settings, "かさ", Script("さくら", lines=HELP)) as game:
        await game.answer("さくら")
        await game.say(*["うちの裏に大きな木があってね", 0.3] * 13, 1.5)
        await game.answer("助けてください")
        assert game.table.status().alerts


async def test_staff_are_told_while_the_room_is_too_loud(settings):
    async with scene(settings, "かさ", Script(), television=television(0)) as game:
        assert game.table.status().troubles == ["too_loud"]
        game.room.loop_background(*television(20))
        await game.room.wait(25)
        assert not game.table.status().troubles


async def test_staff_are_told_while_the_microphone_is_muted(settings):
    async with scene(settings, "かさ", Script()) as game:
        await game.room.wait(15)
        assert game.table.status().troubles == ["muted"]
        await game.room.speak(np.random.default_rng(0).normal(0, 2e-4, RATE).astype(np.float32))
        assert not game.table.status().troubles
