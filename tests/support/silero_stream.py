"""Silero through the plugin's public stream, to compare the table's own use of it with."""

from contextlib import aclosing
from functools import cache

from livekit.agents.vad import VADEventType
from livekit.plugins import silero

from shiritori_device.agent.frames import to_frame
from shiritori_device.audio import WINDOW

_loaded = cache(silero.VAD.load)


async def streamed(sound):
    async with aclosing(_loaded().stream()) as stream:
        for start in range(0, len(sound), WINDOW):
            stream.push_frame(to_frame(sound[start : start + WINDOW]))
        stream.end_input()
        return [e.probability async for e in stream if e.type is VADEventType.INFERENCE_DONE]
