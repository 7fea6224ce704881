"""One session's listening and speaking: a LiveKit AgentSession with no room and no server."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Self

from livekit import rtc
from livekit.agents import AgentSession
from livekit.agents.voice import io

from shiritori_core.protocol.live import VoiceActivity
from shiritori_device.agent.frames import to_frame
from shiritori_device.agent.listener import Listener
from shiritori_device.agent.models import Models
from shiritori_device.agent.table_agent import TableAgent
from shiritori_device.agent.tts import Read
from shiritori_device.agent.webrtc import echo_suppressor
from shiritori_device.audio import RATE, Samples, from_pcm
from shiritori_device.language.speech import Speech, VoiceStyle
from shiritori_device.sound.line import AudioPath, Line
from shiritori_device.voice import Ear


class VoiceSession:
    def __init__(self, ear: Ear, models: Models, read: Read) -> None:
        self.line = Line(microphone=True, suppress=echo_suppressor())
        self._ear = ear
        self.listener = Listener(self.line, ear, models.recognise, self._show_soon)
        self._agent = TableAgent(self.line, self.listener, models, read)
        self._shown: VoiceActivity = "idle"
        self._open = False

    @property
    def too_loud(self) -> bool:
        return self.listener.segmenter.background.too_loud

    @asynccontextmanager
    async def on(self, path: AudioPath) -> AsyncIterator[Self]:
        try:
            async with _started(self.line, self._agent), path.connected(self.line):
                self._open = True
                self._show()
                yield self
        finally:
            self._open = False
            self._show()

    async def say(self, speech: Speech, style: VoiceStyle) -> None:
        await self._sound(lambda: self._agent.say(speech, style))

    async def play(self, samples: Samples) -> None:
        await self._sound(lambda: self._agent.play(samples))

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


@asynccontextmanager
async def _started(line: Line, agent: TableAgent) -> AsyncIterator[None]:
    session = AgentSession[None](
        # Silero runs in the STT, since what was said decides how long a pause may be.
        vad=None,
        turn_handling={
            "turn_detection": "stt",
            "endpointing": {"min_delay": 0},
            "interruption": {
                "enabled": False,
                "discard_audio_if_uninterruptible": False,
                "resume_false_interruption": False,
            },
            "preemptive_generation": {"enabled": False},
        },
        tts_text_transforms=None,
        aec_warmup_duration=None,
        user_away_timeout=None,
        session_close_transcript_timeout=0,
    )
    session.input.audio = _Microphone(line)
    session.output.audio = _Speaker(line)
    try:
        await session.start(agent, record=False)
        yield
    finally:
        try:
            await agent.leave()
        finally:
            await session.aclose()


class _Microphone(io.AudioInput):
    def __init__(self, line: Line) -> None:
        super().__init__(label="line")
        self._line = line

    async def __anext__(self) -> rtc.AudioFrame:
        return to_frame(await self._line.heard.get())


class _Speaker(io.AudioOutput):
    def __init__(self, line: Line) -> None:
        capabilities = io.AudioOutputCapabilities(pause=False)
        super().__init__(label="line", capabilities=capabilities, sample_rate=RATE)
        self._line = line
        self._seconds = 0.0
        self._playing_out: asyncio.Task[None] | None = None

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        if not self._seconds:
            self.on_playback_started(created_at=time.time())
        self._seconds += frame.duration
        self._line.play(from_pcm(frame.data))

    def flush(self) -> None:
        super().flush()
        if self._seconds and not self._playing_out:
            self._playing_out = asyncio.create_task(self._play_out())

    def clear_buffer(self) -> None:
        if self._playing_out:
            self._playing_out.cancel()
        if self._seconds:
            self._line.clear()
            self._finish(interrupted=True)

    async def _play_out(self) -> None:
        await self._line.played_out()
        self._finish(interrupted=False)

    def _finish(self, *, interrupted: bool) -> None:
        seconds, self._seconds, self._playing_out = self._seconds, 0.0, None
        self.on_playback_finished(playback_position=seconds, interrupted=interrupted)
