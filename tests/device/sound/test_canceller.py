import numpy as np
import pytest

from shiritori_device.agent.webrtc import echo_suppressor
from shiritori_device.audio import RATE, blocks
from shiritori_device.sound.canceller import Canceller, EchoSearch
from shiritori_device.speaking.synthesiser import synthesise
from support.scripted import said
from support.spoken import echo


@pytest.fixture(scope="module")
def prompt():
    return blocks(synthesise("こんにちは。しりとりを始めましょう。", 0.9, -2) / 2)


def cancelled(played, heard):
    canceller, cleaned = Canceller(echo_suppressor()), []
    for out, back in zip(played, heard, strict=True):
        canceller.played(out)
        cleaned.append(canceller.cleaned(back))
    return np.concatenate(cleaned)


@pytest.mark.parametrize("after", [0.1, 1.3])
def test_with_no_echo_a_word_over_the_first_prompt_is_left_whole(prompt, after):
    heard = np.zeros(len(np.concatenate(prompt)), np.float32)
    heard[round(after * RATE) :][: len(said("きのこ"))] = said("きのこ")
    assert np.array_equal(cancelled(prompt, blocks(heard)), heard)


@pytest.mark.parametrize("gain", [1, 0.05])
def test_an_echo_is_found_within_half_a_second(prompt, gain):
    room = echo(reverberation=0.3)
    heard = [gain * room(block) for block in prompt]
    search = EchoSearch()
    for out, back in zip(prompt[:62], heard[:62], strict=True):
        search.look(out, back)
    assert search.found
