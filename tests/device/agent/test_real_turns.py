"""Turn-taking with the real recogniser and the real voice."""

import pytest

from shiritori_core.protocol.live import Action
from shiritori_device.sound.canceller import Canceller
from support.scripted import said
from support.spoken import READER, echo, scene, shared_recogniser

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("first", "pause", "second", "move"),
    [("えーと", 3, "さくら", "さくら"), ("さく", 1, "らんぼ", "さくらんぼ")],
)
async def test_a_pause_inside_an_answer_does_not_end_it(settings, first, pause, second, move):
    async with scene(settings, "かさ", shared_recogniser) as game:
        await game.room.speak(said(first))
        await game.room.wait(pause)
        assert not game.replies
        await game.answer(second)
    assert game.moves == [move]


@pytest.mark.parametrize("room_echo", [None, echo(reverberation=0.3)], ids=["dry", "echoing"])
async def test_an_answer_may_begin_before_the_prompt_ends(settings, room_echo):
    room = {"room_echo": room_echo, "reader": READER, "settle": False}
    async with scene(settings, "いす", shared_recogniser, **room) as game:
        await game.until_the_prompt_has(0.3)
        await game.answer("すいか")
    asked_again = room_echo and not game.moves and len(game.replies) == 1
    assert game.moves == ["すいか"] or asked_again


async def test_a_call_for_help_is_heard_over_the_prompt_and_its_echo(settings):
    room = {"room_echo": echo(reverberation=0.3), "settle": False}
    async with scene(settings, "かさ", shared_recogniser, **room) as game:
        await game.until_the_prompt_has(5)
        prompt = game.speeches[-1]
        await game.answer("助けてください")
        assert [alert.reason for alert in game.table.status().alerts] == ["help"]
    assert not prompt[2]


@pytest.mark.parametrize("cancelled", [True, False], ids=["cancelled", "canceller fails"])
async def test_the_device_never_answers_itself(settings, monkeypatch, cancelled):
    if not cancelled:
        monkeypatch.setattr(Canceller, "cleaned", lambda _, block: block)
    room_echo = echo(0.12 if cancelled else 0.6, reverberation=0.3)
    async with scene(settings, "かさ", shared_recogniser, room_echo=room_echo) as game:
        await game.settle()
        for kind in ("hint", "call"):
            game.table.act(Action(kind=kind))
            await game.settle()
            await game.settle()
        assert len(game.table.status().alerts) == 1
    assert len(game.replies) == 2 and game.replies[1].say == "職員さんを呼んでいます。"
