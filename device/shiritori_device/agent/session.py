"""A LiveKit AgentSession with no room and no server, whose sound comes and goes by a Line."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from livekit import rtc
from livekit.agents import AgentSession
from livekit.agents.voice import io

from shiritori_device.agent.frames import to_frame
from shiritori_device.agent.player import Player
from shiritori_device.audio import RATE, from_pcm
from shiritori_device.sound.line import Line


@asynccontextmanager
async def agent_session(line: Line, player: Player) -> AsyncIterator[None]:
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
        await session.start(player, record=False)
        yield
    finally:
        try:
            await player.leave()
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
