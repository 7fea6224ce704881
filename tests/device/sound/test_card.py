import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.audio import RATE, silence
from shiritori_device.sound.card import find_microphone, microphone_level, play_test_sound
from shiritori_device.table import Table
from support.scripted import Script, said
from support.spoken import READER, opening_with, shared_recogniser
from support.virtual_card import virtual_card

pytestmark = pytest.mark.slow


@pytest.fixture
def card():
    with virtual_card() as card:
        yield card


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"microphone": "pulse", "speaker": "pulse"})


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.1)


async def test_a_turn_is_played_on_a_card_that_was_unplugged_and_came_back(settings, card):
    replies = []
    voice = LiveVoice(settings, recogniser=shared_recogniser, reader=READER)
    async with voice, Table(settings, voice) as table:
        await voice.ready()
        await table.start(StartRequest(theme="none"))
        assert table.status().session.audio == "card" and not table.status().troubles

        await asyncio.to_thread(card.unplug)
        with opening_with("かさ"):
            table.act(Action(kind="yes"))
            await table.reply()
        await until(lambda: table.status().troubles == ["microphone"])
        await asyncio.to_thread(card.plug_in)
        await until(lambda: not table.status().troubles and table.status().activity == "listening")

        table.on_reply.append(replies.append)
        with card.listening() as played:
            answer = np.concatenate([silence(0.5), said("さくら"), silence(0.3)])
            await asyncio.to_thread(card.speak, answer)
            await until(lambda: replies and np.sum(np.abs(played()) > 0.02) > RATE / 4)
    assert "さくら" in (replies[0].heard, replies[0].confirming)


def test_the_doctors_level_and_test_sound(settings, card):
    find_microphone(settings)
    assert microphone_level(settings, 0.3) < -80
    with ThreadPoolExecutor() as threads, card.listening() as played:
        threads.submit(card.speak, 0.1 * np.sin(np.arange(3 * RATE) / 5))
        assert microphone_level(settings, 2) == pytest.approx(-20, abs=2)
        play_test_sound(settings)
        assert np.abs(played()).max() > 0.1


async def test_a_named_microphone_that_is_missing_is_a_trouble(settings):
    settings = settings.model_copy(update={"microphone": "Jabra"})
    with pytest.raises(Refusal, match="Jabra"):
        find_microphone(settings)
    async with LiveVoice(settings, recogniser=Script()) as voice:
        assert voice.troubles() == ["microphone"]


async def test_no_portaudio_is_no_crash(settings, monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    with pytest.raises(Refusal, match="libportaudio2"):
        microphone_level(settings)
    unnamed = settings.model_copy(update={"microphone": None})
    async with LiveVoice(unnamed, recogniser=Script()) as voice:
        assert not voice.has_sound_card() and not voice.troubles()
