"""The sound card, through PortAudio. Everything here blocks."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, Literal

import av
import numpy as np

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_device.audio import QUIET, RATE, Samples, blocks, decibels, from_pcm, to_pcm
from shiritori_device.language.speech import VoiceStyle
from shiritori_device.speaking.reader import chime

Side = Literal["microphone", "speaker"]
Stream = Any  # sounddevice has no types

# Callbacks wait for Python's lock, so the card needs enough in hand to ride that out.
LATENCY = 0.12
PERIODS_A_SECOND = 50


@contextmanager
def _portaudio(side: Side) -> Iterator[Any]:
    try:
        import sounddevice
    except OSError:
        raise Refusal("PortAudio is missing: install the package libportaudio2") from None
    try:
        yield sounddevice
    except (sounddevice.PortAudioError, ValueError) as error:
        raise Refusal(f"Cannot use the {side}: {' '.join(str(error).split())}") from None


def _device(sounddevice: Any, settings: Settings, side: Side) -> tuple[int, int]:
    """Its index, and its own rate: a USB speakerphone may offer no other."""
    name = settings.microphone if side == "microphone" else settings.speaker
    kind = "input" if side == "microphone" else "output"
    if name is None and sounddevice.default.device[kind] < 0:
        raise Refusal(f"No {side} is connected")
    device = sounddevice.query_devices(name, kind)
    return device["index"], round(device["default_samplerate"])


def find_microphone(settings: Settings) -> None:
    """Looks afresh, and refuses if there is none. No stream may be open."""
    with _portaudio("microphone") as sounddevice:
        # PortAudio lists devices only as it starts. sounddevice documents these two under
        # "Expert Mode", and has no other way to restart it.
        with suppress(sounddevice.PortAudioError):  # the last start failed
            sounddevice._terminate()
        sounddevice._initialize()
        _device(sounddevice, settings, "microphone")


def open_microphone(settings: Settings, hear: Callable[[Samples], None]) -> Stream:
    """`hear` is called on PortAudio's thread."""
    with _portaudio("microphone") as sounddevice:
        index, rate = _device(sounddevice, settings, "microphone")
        resample = _resampler(rate, RATE)

        def captured(pcm: memoryview, *_: object) -> None:
            hear(from_pcm(resample(bytes(pcm))))

        return _started(sounddevice.RawInputStream, index, rate, captured)


def open_speaker(settings: Settings, next_block: Callable[[], Samples]) -> Stream:
    """`next_block` is called on PortAudio's thread."""
    with _portaudio("speaker") as sounddevice:
        index, rate = _device(sounddevice, settings, "speaker")
        resample = _resampler(RATE, rate)
        ready = bytearray()

        def wanted(pcm: memoryview, *_: object) -> None:
            while len(ready) < len(pcm):
                ready.extend(resample(to_pcm(next_block())))
            pcm[:] = bytes(ready[: len(pcm)])
            del ready[: len(pcm)]

        return _started(sounddevice.RawOutputStream, index, rate, wanted)


def _started(kind: Any, index: int, rate: int, callback: Callable[..., None]) -> Stream:
    stream = kind(rate, rate // PERIODS_A_SECOND, index, 1, "int16", LATENCY, callback=callback)
    try:
        stream.start()
    except BaseException:
        stream.close()
        raise
    return stream


def _resampler(from_rate: int, to_rate: int) -> Callable[[bytes], bytes]:
    resampler = av.AudioResampler("s16", "mono", to_rate)

    def resample(pcm: bytes) -> bytes:
        frame = av.AudioFrame.from_ndarray(np.frombuffer(pcm, "<i2")[None], "s16", "mono")
        frame.sample_rate = from_rate
        return b"".join(part.to_ndarray().tobytes() for part in resampler.resample(frame))

    return resample


def microphone_level(settings: Settings, seconds: float = 1.0) -> float:
    """The peak, in dB below full scale."""
    heard: list[Samples] = []
    with closing(open_microphone(settings, heard.append)):
        time.sleep(seconds)
    peak = max((float(np.abs(samples).max(initial=0)) for samples in heard), default=0.0)
    return decibels(peak)


def play_test_sound(settings: Settings) -> None:
    sound = chime(VoiceStyle().volume)
    left = iter(blocks(sound))
    with closing(open_speaker(settings, lambda: next(left, QUIET))):
        time.sleep(len(sound) / RATE + 2 * LATENCY)
