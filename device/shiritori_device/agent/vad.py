"""Finds speech in sound, in the same way for the microphone and for a recording."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from livekit import rtc
from livekit.agents.vad import VAD, VADEvent, VADEventType, VADStream
from livekit.plugins import silero

from shiritori_device.audio import RATE, WINDOW, Samples, from_pcm, silence, to_pcm

# Silero's usual 0.5 misses quiet one-mora words. The recogniser rejects the clatter that this
# lets in, whereas a missed answer is lost for good.
OPENS_AT = 0.25
CLOSES_AT = 0.15
LEAD_IN = 0.3  # keeps a soft first sound, such as す or ふ
# Recognition starts after this much silence. Whether the answer is over is decided later.
PAUSE = 0.19
LONGEST = 8.0  # an answer in a polite sentence fits; a television doesn't


@cache
def detector() -> VAD:
    """Blocks while the model loads."""
    return silero.VAD.load(
        min_speech_duration=WINDOW / RATE,
        min_silence_duration=PAUSE,
        prefix_padding_duration=LEAD_IN,
        max_buffered_speech=LONGEST + 1,
        activation_threshold=OPENS_AT,
        deactivation_threshold=CLOSES_AT,
    )


def open_stream() -> VADStream:
    stream = detector().stream()
    # The plugin gives each window to a thread, and on a busy board the two switches take longer
    # than the window lasts. Judging it takes a fraction of a millisecond.
    stream._loop = _Inline()  # type: ignore[attr-defined]
    return stream


class _Inline:
    async def run_in_executor(
        self, _: None, judge: Callable[[Samples], float], window: Samples
    ) -> float:
        return judge(window)


def to_frame(samples: Samples) -> rtc.AudioFrame:
    return rtc.AudioFrame(to_pcm(samples), RATE, 1, len(samples))


def samples_of(event: VADEvent) -> Samples:
    return from_pcm(event.frames[0].data)


def joined(stretches: Sequence[Samples]) -> Samples:
    """One answer from its stretches of speech, with the pauses between them shortened."""
    *earlier, last = stretches
    return np.concatenate([*(stretch[: -round(PAUSE * RATE)] for stretch in earlier), last])


def speech_in(samples: Samples) -> Samples | None:
    """The speech in a recording, padded as it would be from the microphone. Blocks."""
    # A thread of its own, since the caller's may already run an event loop.
    with ThreadPoolExecutor(1) as thread:
        stretches = thread.submit(asyncio.run, _stretches(samples)).result()
    return joined(stretches) if stretches else None


async def _stretches(samples: Samples) -> list[Samples]:
    padded = np.concatenate([silence(LEAD_IN), samples, silence(PAUSE + 0.5)])
    stream = open_stream()
    for start in range(0, len(padded), WINDOW):
        stream.push_frame(to_frame(padded[start : start + WINDOW]))
    stream.end_input()
    ends = [event async for event in stream if event.type is VADEventType.END_OF_SPEECH]
    await stream.aclose()
    return [samples_of(event) for event in ends]
