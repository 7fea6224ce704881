"""Chromium's fake microphone and its speaker, into the real voice and the real recogniser."""

import wave
from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.audio import RATE, silence, to_pcm
from shiritori_device.sound.browser import BrowserLink
from shiritori_device.speaking.synthesiser import synthesise
from shiritori_device.table import Table
from support.screen import (
    Device,
    add_ring_theme,
    hold,
    open_page,
    ring_word,
    start_game,
    tap,
    wanted,
)

SLOW = 60_000
WATCH_THE_SOUND = """
    window.tracks = [];
    window.playedSeconds = 0;
    const { mediaDevices } = navigator;
    const getUserMedia = mediaDevices.getUserMedia.bind(mediaDevices);
    mediaDevices.getUserMedia = async (wanted) => {
        const stream = await getUserMedia(wanted);
        tracks.push(...stream.getTracks());
        return stream;
    };
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
        const audible = this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.02);
        if (audible) this.addEventListener("ended", () => (playedSeconds += this.buffer.duration));
        start.call(this, when);
    };
    window.microphoneIsOn = () => tracks.some((track) => track.readyState === "live");
"""


@pytest.fixture
def device(settings, db):
    async def parts(stack):
        # A room that is never used keeps the voice away from this machine's own sound card.
        voice = LiveVoice(settings, room=BrowserLink())
        voice.has_sound_card = lambda: False
        await stack.enter_async_context(voice)
        await voice.ready()
        return await stack.enter_async_context(Table(settings, voice)), voice.browser

    add_ring_theme(db)
    with Device(settings, parts) as running:
        yield running


def record(path, speech):
    """Chromium plays this file once, each time that the microphone opens."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(to_pcm(np.concatenate([silence(1), speech, silence(1)])))


def speak(page, path, text):
    """Waits for the prompt to end, and reloads: the page takes its sound back, with new speech."""
    expect(page.locator("#activity")).to_have_attribute("data-is", "speaking", timeout=SLOW)
    record(path, synthesise(text))
    expect(page.locator("#activity")).to_have_attribute("data-is", "listening", timeout=SLOW)
    page.reload()


def until(page, condition):
    page.wait_for_function(f"() => {condition}", timeout=SLOW)


def test_a_guest_plays_by_voice_after_three_taps(launch_chromium, device, db, tmp_path):
    spoken = tmp_path / "spoken.wav"
    record(spoken, silence(0))
    chromium = launch_chromium(
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={spoken}%noloop",
    )
    with closing(chromium), open_page(chromium, device.address, script=WATCH_THE_SOUND) as page:
        expect(page.locator("#guest")).to_be_visible()
        assert page.evaluate("tracks.length") == 0
        start_game(page)
        speak(page, spoken, "はい、お願いします")
        expect(page.locator("#wanted")).to_be_visible(timeout=SLOW)

        word = ring_word(wanted(page))
        reply = ring_word(word[-1])
        speak(page, spoken, word)
        taken = page.locator("#chain", has_text=word)
        asked = page.locator("#stage:has(#answers:visible)", has_text=word)
        expect(taken.or_(asked)).to_be_visible(timeout=SLOW)
        expect(page.locator("#play-notice")).to_be_hidden()
        if asked.count():
            tap(page, "はい")
        expect(page.locator("#chain")).to_contain_text(word, timeout=SLOW)
        expect(page.locator("#last-word .pictured > :last-child")).to_have_text(reply)
        expect(page.locator("#wanted")).to_have_text(reply[-1])
        before = page.evaluate("playedSeconds")
        until(page, f"playedSeconds > {before} + 1")
        assert db["turns"].count_where("reading = ? and via = 'voice'", [word]) >= 1

        assert page.evaluate("microphoneIsOn()")
        record(spoken, silence(0))
        device.stop()
        until(page, "!microphoneIsOn()")
        with db.conn:
            db.execute("update contexts set boot_id = 'before the plug was pulled'")
        device.start()
        expect(page.locator("#resume")).to_be_visible()
        expect(page.locator("#offline")).to_be_hidden()
        page.wait_for_timeout(1000)
        assert not page.evaluate("microphoneIsOn()")

        hold(page, "#resume")
        expect(page.locator("#wanted:visible")).to_have_text(reply[-1])
        until(page, "microphoneIsOn()")
        page.press("#staff-open", "Enter")
        page.click("#staff-stop")
        expect(page.locator("#farewell")).to_be_visible(timeout=SLOW)
        until(page, "!microphoneIsOn()")


def test_a_refused_microphone_is_explained_and_touch_still_works(launch_chromium, device):
    chromium = launch_chromium("--use-fake-device-for-media-stream", "--deny-permission-prompts")
    with closing(chromium), open_page(chromium, device.address, script=WATCH_THE_SOUND) as page:
        start_game(page)
        expect(page.locator("#play-notice")).to_contain_text("マイクが許可されていません")
        tap(page, "はい")
        word = ring_word(wanted(page))
        tap(page, "選んで答える")
        tap(page, word)
        expect(page.locator("#chain")).to_contain_text(word)
        until(page, "playedSeconds > 0.5")
