"""One sitting's listening and speaking."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Self

from shiritori_core.protocol.live import VoiceActivity
from shiritori_device.agent.listener import Listener
from shiritori_device.agent.models import Models
from shiritori_device.agent.player import Player
from shiritori_device.agent.session import agent_session
from shiritori_device.agent.tts import Read
from shiritori_device.agent.webrtc import echo_suppressor
from shiritori_device.audio import Samples
from shiritori_device.language.speech import Speech, VoiceStyle
from shiritori_device.sound.line import AudioPath, Line
from shiritori_device.voice import Ear


class Sitting:
    def __init__(self, ear: Ear, models: Models, read: Read) -> None:
        self.line = Line(microphone=True, suppress=echo_suppressor())
        self._ear = ear
        self.listener = Listener(self.line, ear, models.recognise, self._show_soon)
        self._player = Player(self.line, self.listener, models, read)
        self._shown: VoiceActivity = "idle"
        self._open = False

    @property
    def too_loud(self) -> bool:
        return self.listener.segmenter.background.too_loud

    @asynccontextmanager
    async def on(self, path: AudioPath) -> AsyncIterator[Self]:
        try:
            async with agent_session(self.line, self._player), path.connected(self.line):
                self._open = True
                self._show()
                yield self
        finally:
            self._open = False
            self._show()

    async def say(self, speech: Speech, style: VoiceStyle) -> None:
        await self._sound(lambda: self._player.say(speech, style))

    async def play(self, samples: Samples) -> None:
        await self._sound(lambda: self._player.play(samples))

    async def _sound(self, sound: Callable[[], Awaitable[None]]) -> None:
        self.listener.speeches += 1
        self._show()
        try:
            await self.listener.room_heard()
            await sound()
        finally:
            self.listener.speeches -= 1
            self._show_soon()

    def _show_soon(self) -> None:
        asyncio.get_running_loop().call_soon(self._show)

    def _show(self) -> None:
        activity = self._activity()
        if activity != self._shown:
            self._shown = activity
            self._ear.show(activity)

    def _activity(self) -> VoiceActivity:
        if not self._open:
            return "idle"
        if self.listener.speeches:
            return "speaking"
        if self.listener.segmenter.open:
            return "hearing"
        return "thinking" if self.listener.busy else "listening"
