"""One sitting's listening and speaking."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Self

from livekit import rtc
from livekit.agents import AgentSession

from shiritori_core.live import Activity
from shiritori_device.agent.listener import Listener
from shiritori_device.agent.models import Models
from shiritori_device.agent.session import agent_session
from shiritori_device.agent.vad import to_frame
from shiritori_device.agent.webrtc import echo_suppressor
from shiritori_device.audio import Samples
from shiritori_device.sound.line import AudioPath, Line
from shiritori_device.voice import Ear


class Sitting:
    _session: AgentSession[None]

    def __init__(self, ear: Ear, models: Models) -> None:
        self.line = Line(microphone=True, suppress=echo_suppressor())
        self._ear = ear
        self._models = models
        self._listener = Listener(self.line, ear, models.recognise, self._show_soon)
        self._speaking = 0
        self._shown: Activity = "idle"
        self._open = False

    @asynccontextmanager
    async def on(self, path: AudioPath) -> AsyncIterator[Self]:
        try:
            async with (
                agent_session(self.line, self._listener) as self._session,
                path.connected(self.line),
            ):
                self._open = True
                self._show()
                yield self
        finally:
            self._open = False
            self._show()

    async def play(self, pieces: Iterator[Samples]) -> None:
        handle = self._session.say("", audio=self._frames(pieces), add_to_chat_ctx=False)
        self._speaking += 1
        self._show()
        try:
            await handle.wait_for_playout()
        finally:
            handle.interrupt(force=True)
            self._speaking -= 1
            self._show_soon()

    async def _frames(self, pieces: Iterator[Samples]) -> AsyncIterator[rtc.AudioFrame]:
        with self.line.working():
            while (piece := await self._models.synthesised(pieces)) is not None:
                if len(piece):
                    yield to_frame(piece)

    def _show_soon(self) -> None:
        asyncio.get_running_loop().call_soon(self._show)

    def _show(self) -> None:
        activity = self._activity()
        if activity != self._shown:
            self._shown = activity
            self._ear.show(activity)

    def _activity(self) -> Activity:
        if not self._open:
            return "idle"
        if self._speaking:
            return "speaking"
        if self._listener.hearing:
            return "hearing"
        return "thinking" if self._listener.busy else "listening"
