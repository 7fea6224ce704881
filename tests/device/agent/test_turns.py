"""Turn-taking, as sound through the LiveKit session, the recogniser and the table."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

from shiritori_core.errors import Refusal
from shiritori_core.live import Action
from shiritori_device.agent.vad import LONGEST, speech_in
from shiritori_device.audio import RATE
from shiritori_device.dialogue import asking
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.sound.canceller import Canceller
from shiritori_device.speaking import reader
from support.spoken import echo, said, scene, shared_recogniser

pytestmark = pytest.mark.slow


def through(hear):
    """A recogniser that calls `hear(real_hear, samples, ...)`."""

    def load(settings):
        real = shared_recogniser(settings)
        return SimpleNamespace(hear=lambda *heard: hear(real.hear, *heard))

    return load


async def test_a_spoken_word_is_answered_and_recorded(settings, db):
    lengths = []

    def measuring(hear, samples, *rest):
        lengths.append(len(samples))
        return hear(samples, *rest)

    async with scene(settings, "かさ", recogniser=through(measuring)) as game:
        await game.answer("さくら")
    assert game.moves == ["さくら"] and game.replies[-1].word.startswith("ら")
    turns = db["turns"].rows_where("speaker = 'resident' and accepted")
    assert [(turn["reading"], turn["via"]) for turn in turns] == [("さくら", "voice")]
    assert lengths == [pytest.approx(len(speech_in(said("さくら"))), abs=0.15 * RATE)]


@pytest.mark.parametrize(
    ("first", "pause", "second", "move"),
    [("えーと", 3, "さくら", "さくら"), ("さく", 1, "らんぼ", "さくらんぼ")],
)
async def test_a_pause_inside_an_answer_does_not_end_it(settings, first, pause, second, move):
    async with scene(settings, "かさ") as game:
        await game.room.speak(said(first))
        await game.room.wait(pause)
        assert not game.replies
        await game.answer(second)
    assert game.moves == [move]


@pytest.mark.parametrize("room_echo", [None, echo(reverberation=0.3)], ids=["dry", "echoing"])
async def test_an_answer_may_begin_before_the_prompt_ends(settings, room_echo):
    async with scene(settings, "いす", room_echo=room_echo, settle=False) as game:
        await game.until_the_prompt_has(0.3)
        await game.answer("すいか")
    asked_again = room_echo and not game.moves and len(game.replies) == 1
    assert game.moves == ["すいか"] or asked_again


async def test_a_word_that_lost_its_first_sound_to_the_prompt_is_asked_for_again(settings):
    async with scene(settings, "いす", settle=False) as game:
        await game.until_the_prompt_has(0.1)
        await game.answer("ねこ")
    assert not game.moves and [reply.next for reply in game.replies] == ["す"]


async def test_a_call_for_help_is_heard_over_the_prompt_and_its_echo(settings):
    async with scene(settings, "かさ", room_echo=echo(reverberation=0.3), settle=False) as game:
        await game.until_the_prompt_has(5)
        prompt = game.speeches[-1]
        await game.answer("助けてください")
        assert [alert.reason for alert in game.table.status().alerts] == ["help"]
    assert not prompt[2]


async def test_a_remark_while_the_device_thinks_is_not_the_next_move(settings):
    done_talking = threading.Event()

    def slowly(hear, *heard):
        done_talking.wait(60)
        return hear(*heard)

    async with scene(settings, "かさ", recogniser=through(slowly)) as game:
        game.room.waits_for_the_device = False
        await game.room.speak(said("さくら"))
        await game.room.wait(2.5)
        await game.room.speak(said("りんご"))
        game.room.waits_for_the_device = True
        done_talking.set()
        await game.settle()
        await game.agree_if_asked()
    assert game.moves == ["さくら"] and game.replies[-1].word


@pytest.mark.parametrize("sound", ["clatter", "そうねえ", "さくら"])
async def test_a_sound_as_the_reply_starts_does_not_stop_it(settings, sound):
    clatter = np.random.default_rng(0).normal(0, 0.2, RATE // 3).astype(np.float32)
    async with scene(settings, "かさ") as game:
        await game.table.type_line("さくら")
        await game.until_it_speaks()
        await game.room.speak(clatter if sound == "clatter" else said(sound))
        await game.settle()
    assert len(game.replies) == 1 and game.speeches[-1][2]


@pytest.mark.parametrize("cancelled", [True, False], ids=["cancelled", "canceller fails"])
async def test_the_device_never_answers_itself(settings, monkeypatch, cancelled):
    if not cancelled:
        monkeypatch.setattr(Canceller, "cleaned", lambda _, block: block)
    room_echo = echo(0.12 if cancelled else 0.6, reverberation=0.3)
    async with scene(settings, "かさ", room_echo=room_echo) as game:
        await game.settle()
        for kind in ("hint", "call"):
            game.table.act(Action(kind=kind))
            await game.settle()
            await game.settle()
        assert len(game.table.status().alerts) == 1
    assert len(game.replies) == 2 and game.replies[1].say == "職員さんを呼んでいます。"


async def test_under_a_television_listening_is_cut_and_the_device_speaks_again(
    settings, monkeypatch
):
    talk = said("続いてのニュースです今日は各地で気温が上がり多くの人が公園を訪れました")
    television = np.resize(talk + np.roll(talk, len(talk) // 2), 300 * RATE)
    lengths, attempts = [], []

    def remembering(hear, samples, *rest):
        lengths.append(len(samples))
        if len(attempts) < 2:  # it is the same programme all through
            attempts.append(hear(samples, *rest))
        return attempts[-1]

    monkeypatch.setattr(asking, "wait_seconds", lambda draft: 3600 if not lengths else 0.1)
    async with scene(settings, "かさ", recogniser=through(remembering), timed=True) as game:
        await game.room.speak(television[: 20 * RATE])
        assert not game.replies
        await game.table.type_line("もう一度")
        for second in np.split(television[20 * RATE :], 280):
            await game.room.speak(second)
            if len(game.replies) > 2:
                break
    assert len(game.replies) > 2 and not game.moves
    assert max(lengths) < (LONGEST + 0.5) * RATE


async def test_a_failure_in_recognition_costs_one_turn(settings, caplog):
    failures = [KeyError("さくら")]

    def failing_once(hear, *heard):
        if failures:
            raise failures.pop()
        return hear(*heard)

    async with scene(settings, "かさ", recogniser=through(failing_once)) as game:
        await game.answer("さくら")
        assert not game.moves and len(game.replies) == 1
        await game.answer("さくら")
    assert game.moves == ["さくら"]
    assert "KeyError" in caplog.text and "さくら" not in caplog.text


async def test_a_failure_in_speech_costs_one_reply(settings, monkeypatch):
    async with scene(settings, "かさ") as game:
        with monkeypatch.context() as broken:
            broken.setattr(reader, "clauses", lambda sentence: 1 / 0)
            await game.table.type_line("もう一度")
            await game.settle(0)
        sound = []
        game.room.record = sound.append
        await game.table.type_line("もう一度")
        await game.settle(0)
        assert np.abs(sound).max() > 0.1
        await game.answer("さくら")
    assert game.moves == ["さくら"]


async def test_without_the_models_it_says_what_is_missing_and_plays_by_touch(settings, tmp_path):
    bare = settings.model_copy(update={"models": tmp_path / "no models"})
    async with scene(bare, "かさ", recogniser=Recogniser) as game:
        with pytest.raises(Refusal, match="whisper-base"):
            await game.voice.ready()
        assert game.table.status().troubles == ["models"]
        await game.answer("さくら")
        game.table.act(Action(kind="word", text="さかな"))
        await game.until_it_speaks()
    assert game.moves == ["さかな"]
