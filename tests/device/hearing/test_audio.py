import wave

import numpy as np
import pytest

from shiritori_core.errors import Refusal
from shiritori_device.audio import RATE, to_pcm
from shiritori_device.hearing.audio import read_audio


def write_wave(path, samples, rate=RATE, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(to_pcm(np.repeat(samples, channels)))
    return path


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000])
def test_any_rate_and_stereo_give_the_same_tone(tmp_path, rate, channels):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    samples = read_audio(write_wave(tmp_path / "録音 1.wav", tone, rate, channels))
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(RATE, abs=2)
    assert np.abs(np.fft.rfft(samples, RATE)).argmax() == 440
    assert samples.max() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "damaged"),
        ("これは録音ではありません".encode(), "not audio"),
        (np.random.default_rng(1).bytes(5000), "not audio"),
    ],
    ids=["empty", "cut short", "text", "random"],
)
def test_a_file_that_is_not_audio_is_refused(tmp_path, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        read_audio(tmp_path / "a.wav")


def test_a_header_with_no_samples_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no audio"):
        read_audio(write_wave(tmp_path / "a.wav", np.zeros(0)))


@pytest.mark.parametrize("name", ["missing.wav", ".", "nul\0.wav"])
def test_a_path_that_cannot_be_read_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match="Cannot read"):
        read_audio(tmp_path / name)


def test_the_limit_is_one_minute(tmp_path):
    assert len(read_audio(write_wave(tmp_path / "a.wav", np.zeros(60 * RATE)))) == 60 * RATE
    with pytest.raises(Refusal, match="limit of 60 seconds"):
        read_audio(write_wave(tmp_path / "b.wav", np.zeros(61 * RATE)))


def test_a_playlist_is_not_followed_to_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wave(tmp_path / "other.wav", np.ones(RATE) / 2)
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(Refusal):
        read_audio(tmp_path / "a.wav")
