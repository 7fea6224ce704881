import asyncio

import numpy as np
import pytest

from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.audio import RATE, from_pcm, silence, to_pcm
from shiritori_device.language.speech import VoiceStyle
from shiritori_device.sound.browser import BURST, LARGEST_FEED, BrowserLink
from shiritori_device.sound.line import Line
from shiritori_device.speaking.reader import chime
from support.scripted import Ear, Script, said
from support.spoken import READER

pytestmark = pytest.mark.slow

HELLO = (("こんにちは。",),)


def voice_for(settings):
    cardless = settings.model_copy(update={"microphone": "no such card"})
    return LiveVoice(cardless, recogniser=Script("さくら"), reader=READER)


def sound_in(chunks):
    return np.trim_zeros(from_pcm(b"".join(chunks)))


async def test_with_no_card_the_page_hears_and_is_heard_even_if_it_closes_in_mid_word(settings):
    ear, chunks = Ear(), []
    async with voice_for(settings) as voice:
        voice.browser.attach(chunks.append)
        assert not voice.has_sound_card() and not voice.browser.listening
        assert await voice.open(ear, "auto") == "browser" and voice.browser.listening
        await voice.say(HELLO, VoiceStyle())
        expected = sound_in([to_pcm(piece) for piece in READER.read(HELLO, VoiceStyle())])
        assert np.array_equal(sound_in(chunks), expected)
        voice.browser.feed(to_pcm(silence(0.5)))
        voice.browser.feed(to_pcm(said("さくら")))
        voice.browser.detach()
        assert (await asyncio.wait_for(ear.utterances.get(), 60)).readings == ("さくら",)
        await voice.say(HELLO, VoiceStyle())
        await voice.close()
        assert not voice.browser.listening
    assert {"speaking", "hearing", "thinking", "listening"} < set(ear.shown)
    assert ear.shown[-1] == "idle"


async def test_cancelled_speech_stops_on_the_page_and_closing_releases_the_wait(settings):
    ear, chunks = Ear(), asyncio.Queue()
    async with voice_for(settings) as voice, asyncio.timeout(60):
        voice.browser.attach(chunks.put_nowait)
        await voice.open(ear, "browser")
        speaking = asyncio.create_task(voice.say(HELLO * 20, VoiceStyle()))
        await chunks.get()
        speaking.cancel()
        while await chunks.get() is not None:
            pass
        voice.browser.feed(to_pcm(said("さくら")))
        while not ear.open:
            await asyncio.sleep(0.01)
        await voice.close()
    assert chunks.empty() and not ear.open


async def test_the_chime_sounds_with_the_microphone_off(settings):
    chunks = []
    async with voice_for(settings) as voice:
        voice.browser.attach(lambda pcm: chunks.append((pcm, voice.browser.listening)))
        await voice.chime(0.5)
    assert np.array_equal(sound_in(pcm for pcm, _ in chunks), sound_in([to_pcm(chime(0.5))]))
    assert not any(listening for _, listening in chunks)


async def test_what_a_page_feeds_is_bounded():
    link, line = BrowserLink(), Line(microphone=True)
    link.feed(bytes(3200))
    async with link.connected(line):
        for wrong in (bytes(3201), bytes(LARGEST_FEED + 2)):
            link.feed(wrong)
        assert line.echo.position == 0
        for _ in range(100):
            link.feed(bytes(LARGEST_FEED))
        assert BURST * RATE <= line.echo.position <= 2 * BURST * RATE
