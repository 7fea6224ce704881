"""Measures the room, the table's echo and a voice, through the table's own sound path.

It prints loudness alone: nothing is recognised or kept. Like `sound/probe.py`, it runs as a process
of its own, so that a card that hangs can be given up on.
"""

import asyncio
import json
import sys
from collections.abc import Awaitable

import numpy as np

from shiritori_core.settings import Settings, load_settings
from shiritori_device.agent.webrtc import echo_suppressor
from shiritori_device.audio import QUIET, Samples, decibels, levels, speech_level
from shiritori_device.language.speech import VoiceStyle
from shiritori_device.sound.card_link import CardLink
from shiritori_device.sound.line import Line
from shiritori_device.speaking.reader import Reader

SETTLING_SECONDS = 1.5  # for the person to read the request, and the card to start
ROOM_SECONDS = 2
SPEECH_SECONDS = 5
# The canceller learns the room from the first, and is measured on the second.
TO_LEARN_FROM = "これから、マイクとスピーカーの音の大きさを調べます。静かにお待ちください。"
TO_MEASURE = "この声が終わったら、何か言ってください。"


class Meter(Line):
    def __init__(self) -> None:
        super().__init__(microphone=True, suppress=echo_suppressor())
        self._raw: list[Samples] = []

    def hear(self, samples: Samples) -> None:
        self._raw.append(samples)
        self.examined = self.echo.position
        super().hear(samples)

    async def during(self, wait: Awaitable[None]) -> tuple[Samples, Samples]:
        """What the microphone gave, and what the canceller left of it."""
        self._drain()
        await wait
        return self._drain()

    def _drain(self) -> tuple[Samples, Samples]:
        raw, self._raw = self._raw, []
        cleaned = [self.heard.get_nowait() for _ in range(self.heard.qsize())]
        return np.concatenate([QUIET, *raw]), np.concatenate([QUIET, *cleaned])

    async def say(self, samples: Samples) -> None:
        self.play(samples)
        await self.played_out()


async def measure(settings: Settings) -> dict[str, int] | str:
    """In decibels below full scale."""
    lesson, test = (
        np.concatenate([*Reader().read(((text,),), VoiceStyle())])
        for text in (TO_LEARN_FROM, TO_MEASURE)
    )
    meter, card = Meter(), CardLink(settings)
    async with card.connected(meter):
        print("Keep quiet until the table has spoken.", file=sys.stderr)
        await asyncio.sleep(SETTLING_SECONDS)
        room, _ = await meter.during(asyncio.sleep(ROOM_SECONDS))
        await meter.say(lesson)
        echo, left = await meter.during(meter.say(test))
        print(f"Now talk for {SPEECH_SECONDS} seconds, from a resident's seat.", file=sys.stderr)
        await asyncio.sleep(SETTLING_SECONDS)
        speech, _ = await meter.during(asyncio.sleep(SPEECH_SECONDS))
        if card.microphone_lost:
            return "failed: the microphone gave no sound"
    found = {
        "room": float(np.median(levels(room))),
        "speech": speech_level(speech),
        "speech_peak": float(np.abs(speech).max()),
        "played": speech_level(test),
        "echo": speech_level(echo),
        "echo_left": speech_level(left),
    }
    return {name: round(decibels(level)) for name, level in found.items()}


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure(load_settings()))))
