"""Turn-taking, as sound through the LiveKit session and the table, with a scripted recogniser."""

import logging
import threading

import numpy as np
import pytest

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Action
from shiritori_device.agent.listener import MOST_WAITING
from shiritori_device.agent.table_agent import TableAgent
from shiritori_device.agent.vad import speech_in
from shiritori_device.audio import RATE
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.language.utterance import Intent
from support.scripted import GATHERING, Script, meaning, said, talk, unsure, word
from support.spoken import scene

HELP = {"助けてください": meaning(Intent.HELP)}


async def test_a_word_is_the_agents_turn_and_is_recorded_but_never_logged(
    settings, db, caplog, monkeypatch
):
    script, turns, take = Script("さくら"), [], TableAgent.on_user_turn_completed

    def noted(player, context, new_message):
        turns.append(new_message.text_content)
        return take(player, context, new_message)

    monkeypatch.setattr(TableAgent, "on_user_turn_completed", noted)
    with caplog.at_level(1):
        async with scene(settings, "かさ", script) as game:
            await game.answer("さくら")
    assert turns == ["word"]
    assert game.moves == ["さくら"] and game.replies[-1].word.startswith("ら")
    rows = db["turns"].rows_where("speaker = 'resident' and accepted")
    assert [(row["reading"], row["via"]) for row in rows] == [("さくら", "voice")]
    seconds = len(speech_in(said("さくら"))) / RATE
    assert script.heard == [("さくら", pytest.approx(seconds, abs=0.15))]
    assert any(record.name == "livekit.agents" for record in caplog.records)
    for record in caplog.records:
        assert record.levelno < logging.WARNING and "さくら" not in str(vars(record))


@pytest.mark.parametrize(
    ("opener", "first", "pause", "second", "heard", "move"),
    [
        ("かさ", "さく", 1, "らんぼ", word("さく"), "さくらんぼ"),
        ("かさ", "さつま", 0.8, "いも", word("さつま"), "さつまいも"),
        ("いか", "か", 1, "らす", word("かお"), "からす"),
    ],
)
@pytest.mark.thorough
async def test_a_pause_inside_a_word_does_not_end_it(
    settings, opener, first, pause, second, heard, move
):
    script = Script(lines={first: heard, f"{first} {second}": word(move)})
    async with scene(settings, opener, script) as game:
        await game.say(first, pause)
        assert not game.replies
        await game.answer(second)
    assert game.moves == [move]


async def test_a_whole_word_is_answered_within_the_shorter_wait(settings):
    async with scene(settings, "かさ", Script("さくら")) as game:
        await game.say("さくら", 0.7)
        assert game.moves == ["さくら"]


@pytest.mark.thorough
async def test_a_remark_does_not_stretch_the_word_before_it(settings):
    script = Script("りんご", lines={"りんご あれは昔からよく食べたねえ": word("りんごあめ")})
    async with scene(settings, "くり", script) as game:
        await game.say("りんご", 0.32, "あれは昔からよく食べたねえ")
        await game.settle()
    assert len(script.heard) == 2 and game.moves == ["りんご"]


STORY = (
    "昔はね",
    "うちの裏に大きな木があってね",
    "春になると近所の人がみんな集まって",
    "お弁当を広げて歌をうたったものですよ",
    "あの頃は何もなかったけれど本当に楽しかった",
)


@pytest.mark.thorough
async def test_a_sentence_is_heard_to_its_end_through_its_pauses(settings):
    starts = (" ".join(STORY[:count]) for count in range(1, len(STORY) + 1))
    script = Script(lines={line: talk(line) for line in starts})
    async with scene(settings, "かさ", script, timed=True) as game:
        await game.room.wait(10)  # so that the hint falls due in the middle
        began = game.room.now()
        for clause, pause in zip(STORY, (1, 0.4, 0.9, 1.1, 0), strict=True):
            await game.say(clause, pause)
        assert game.room.now() - began > 14 and not game.replies
        await game.settle()
    assert [utterance.said for utterance in game.utterances] == [" ".join(STORY)]


@pytest.mark.thorough
async def test_in_a_run_each_word_is_an_answer_and_only_a_fragment_is_joined(settings):
    script = Script("すいか", "みかん", "ぶどう", "か", lines={"か らす": word("からす")})
    async with scene(settings, "かさ", script, expecting=GATHERING) as game:
        await game.say(
            "すいか", 0.4, "みかん", 0.4, "か", 0.6, "らす", 0.4, "か", 0.6, "ぶどう", 0.5
        )
        heard = [utterance.text for utterance in game.utterances]
    assert heard == ["すいか", "みかん", "からす", "か", "ぶどう"]


@pytest.mark.thorough
async def test_a_call_is_not_dropped_with_a_backlog(settings):
    script, caught_up = Script(lines={**HELP, "そうねえ": talk("そうねえ")}), threading.Event()
    script.before_hearing = lambda: caught_up.wait(60)
    async with scene(settings, "かさ", script) as game:
        game.room.waits_for_the_device = False
        for text in ("そうねえ", "助けてください", *["そうねえ"] * (MOST_WAITING + 3)):
            await game.say(text, 1.6)
        game.room.waits_for_the_device = True
        caught_up.set()
        await game.settle()
        assert [alert.reason for alert in game.table.status().alerts] == ["help"]


async def test_an_unsure_word_over_the_prompt_is_asked_about_when_the_prompt_ends(settings):
    async with scene(
        settings, "いす", Script(lines={"すいか": unsure("すいか")}), settle=False
    ) as game:
        await game.until_the_prompt_has(3)
        prompt = game.speeches[-1]
        await game.say("すいか")
        await game.settle(4)
    assert prompt[2] and [reply.confirming for reply in game.replies] == ["すいか"]


async def test_an_unclear_word_over_the_prompt_is_asked_for_again_when_the_prompt_ends(settings):
    async with scene(
        settings, "いす", Script(lines={"すいか": unsure("ついか")}), settle=False
    ) as game:
        await game.until_the_prompt_has(3)
        prompt = game.speeches[-1]
        await game.say("すいか")
        await game.settle(4)
    assert prompt[2] and [(r.confirming, r.next) for r in game.replies] == [(None, "す")]


async def test_an_answer_may_begin_before_the_prompt_ends(settings):
    async with scene(settings, "いす", Script("すいか"), settle=False) as game:
        await game.until_the_prompt_has(0.3)
        await game.answer("すいか")
    assert game.moves == ["すいか"]


async def test_a_word_that_lost_its_first_sound_to_the_prompt_is_asked_for_again(settings):
    async with scene(settings, "いす", Script("ねこ"), settle=False) as game:
        await game.until_the_prompt_has(0.1)
        await game.answer("ねこ")
    assert not game.moves and [reply.next for reply in game.replies] == ["す"]


async def test_a_call_cuts_the_prompt_short(settings):
    async with scene(settings, "かさ", Script(lines=HELP), settle=False) as game:
        await game.until_the_prompt_has(3)
        prompt = game.speeches[-1]
        await game.answer("助けてください")
        assert [alert.reason for alert in game.table.status().alerts] == ["help"]
    assert not prompt[2]


async def test_livekit_alone_would_drop_a_call_made_over_the_prompt(settings, monkeypatch, caplog):
    """The reason why such a turn goes round `on_user_turn_completed`."""
    monkeypatch.setattr(TableAgent, "_is_speaking", False)
    monkeypatch.setattr("shiritori_device.agent.table_agent.TURN_LOST_AFTER", 0.3)
    async with scene(settings, "かさ", Script(lines=HELP), settle=False) as game:
        await game.until_the_prompt_has(3)
        await game.answer("助けてください")
        assert game.table.status().alerts
    assert "cannot be interrupted" in caplog.text and "LiveKit lost a turn" in caplog.text


@pytest.mark.thorough
async def test_a_remark_while_the_device_thinks_is_not_the_next_move(settings):
    script, done_talking = Script("さくら", "りんご"), threading.Event()
    script.before_hearing = lambda: done_talking.wait(60)
    async with scene(settings, "かさ", script) as game:
        game.room.waits_for_the_device = False
        await game.room.speak(said("さくら"))
        await game.room.wait(2.5)
        await game.room.speak(said("りんご"))
        game.room.waits_for_the_device = True
        done_talking.set()
        await game.settle()
    assert game.moves == ["さくら"] and len(game.replies) == 1 and game.replies[0].word


@pytest.mark.parametrize("sound", ["clatter", "そうねえ", "さくら"])
@pytest.mark.thorough
async def test_a_sound_as_the_reply_starts_does_not_stop_it(settings, sound):
    clatter = np.random.default_rng(0).normal(0, 0.2, RATE // 3).astype(np.float32)
    script = Script("さくら", lines={"そうねえ": talk("そうねえ")})
    async with scene(settings, "かさ", script) as game:
        await game.table.type_line("さくら")
        await game.until_it_speaks()
        await game.room.speak(clatter if sound == "clatter" else said(sound))
        await game.settle()
    assert len(game.replies) == 1 and game.speeches[-1][2]


async def test_a_failure_in_recognition_costs_one_turn(settings, caplog):
    script = Script("さくら")
    async with scene(settings, "かさ", script) as game:
        script.before_hearing = lambda: {}["さくら"]
        await game.answer("さくら")
        assert not game.moves and len(game.replies) == 1
        script.before_hearing = lambda: None
        await game.answer("さくら")
    assert game.moves == ["さくら"]
    assert "KeyError" in caplog.text and "さくら" not in caplog.text


async def test_a_failure_in_speech_costs_one_reply(settings, monkeypatch, caplog):
    async with scene(settings, "かさ", Script("さくら")) as game:
        with monkeypatch.context() as broken:
            broken.setattr("support.scripted.caption", lambda speech: {}[speech])
            await game.table.type_line("もう一度")
            await game.settle(0)
        sound = []
        game.room.record = sound.append
        await game.table.type_line("もう一度")
        await game.settle(0)
        assert np.abs(sound).max() > 0.1
        await game.answer("さくら")
    assert game.moves == ["さくら"]
    assert "KeyError" in caplog.text and "かさ" not in caplog.text


async def test_without_the_models_it_says_what_is_missing_and_plays_by_touch(settings, tmp_path):
    bare = settings.model_copy(update={"models": tmp_path / "no models"})
    async with scene(bare, "かさ", Recogniser) as game:
        with pytest.raises(Refusal, match="whisper-small"):
            await game.voice.ready()
        assert game.table.status().troubles == ["models"]
        await game.answer("さくら")
        game.table.act(Action(kind="word", text="さかな", via="board"))
        await game.until_it_speaks()
    assert game.moves == ["さかな"]
