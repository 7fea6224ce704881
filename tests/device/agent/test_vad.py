import numpy as np
import pytest

from shiritori_device.agent.vad import Silero, speech_in
from shiritori_device.audio import RATE, WINDOW, silence
from shiritori_device.sound.segments import LEAD_IN
from shiritori_device.speaking.synthesiser import synthesise
from support.silero_stream import streamed

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("word", ["木", "歯", "酢", "目", "牛", "靴"])
@pytest.mark.parametrize("decibels", [0, -20, -30])
def test_a_short_word_is_found_whole_wherever_it_falls(word, decibels):
    sound = synthesise(word) * np.float32(10 ** (decibels / 20))
    for offset in range(0, WINDOW, WINDOW // 3):
        found = speech_in(np.concatenate([silence(1), np.zeros(offset, np.float32), sound]))
        assert np.sum(found**2) == pytest.approx(np.sum(sound**2), rel=0.02)


def test_silence_holds_no_speech():
    assert speech_in(silence(0)) is None
    assert speech_in(np.random.default_rng(0).normal(0, 1e-3, 3 * RATE).astype("f")) is None


async def test_each_window_is_judged_as_the_plugins_public_stream_judges_it():
    sound = np.concatenate([silence(0.5), synthesise("さくら"), silence(0.5)])
    ours = [speech for _, speech in Silero().judged(sound)]
    assert max(ours) > 0.9 and ours == pytest.approx(await streamed(sound), abs=0.02)


def test_a_pause_is_shortened():
    first, second = synthesise("さく"), synthesise("らんぼ")
    found = speech_in(np.concatenate([silence(2), first, silence(2), second, silence(2)]))
    assert 0 < len(found) - len(first) - len(second) < (2 * LEAD_IN + 0.5) * RATE
