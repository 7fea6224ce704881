"""Where the host meets whatever hears and speaks. Everything here runs on the event loop."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

from shiritori_core.protocol.live import Audio, Trouble, VoiceActivity
from shiritori_device.language.speech import Sentence, Speech, VoiceStyle
from shiritori_device.language.utterance import Expectation, Utterance


class Clock:
    """What waits and hints are timed on. A simulated room has one of its own."""

    def now(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


@dataclass(frozen=True)
class Listening:
    """The prompt that was current when someone began to speak."""

    prompt: int
    expectation: Expectation
    began: float  # on the voice's clock


class Ear(Protocol):
    def speech_began(self) -> Listening:
        """Holds the wait for an answer. A `heard` must follow, whatever goes wrong."""

    def heard(self, listening: Listening, utterance: Utterance | None) -> None:
        """None for a sound that deserves no record, such as the device's own echo.

        A call that is found late, in a backlog, comes after a None for the same `listening`.
        """

    def show(self, activity: VoiceActivity) -> None: ...


class Voice(Protocol):
    clock: Clock

    def has_sound_card(self) -> bool: ...

    def troubles(self) -> list[Trouble]: ...

    async def open(self, ear: Ear, audio: Audio) -> Literal["card", "browser"]:
        """Turns the microphone on for one session."""

    async def say(self, speech: Speech, style: VoiceStyle) -> None:
        """Returns when playback has ended. Only cancelling it stops playback early."""

    def prepare(self, sentences: Iterable[Sentence], style: VoiceStyle) -> None:
        """Likely next sentences, to synthesise in the background while nothing else runs."""

    async def chime(self, volume: float) -> None:
        """Works with the microphone off, too."""

    async def close(self) -> None:
        """Turns the microphone off."""


class SilentVoice:
    """For play by keyboard: it hears nothing, and has always finished speaking."""

    clock = Clock()

    def has_sound_card(self) -> bool:
        return False

    def troubles(self) -> list[Trouble]:
        return []

    async def open(self, ear: Ear, audio: Audio) -> Literal["card", "browser"]:
        return "card"

    async def say(self, speech: Speech, style: VoiceStyle) -> None:
        pass

    def prepare(self, sentences: Iterable[Sentence], style: VoiceStyle) -> None:
        pass

    async def chime(self, volume: float) -> None:
        pass

    async def close(self) -> None:
        pass
