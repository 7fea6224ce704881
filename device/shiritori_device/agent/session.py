"""A LiveKit AgentSession with no room and no server, whose sound comes and goes by a Line."""

import asyncio
import logging
import time
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager

from livekit import rtc
from livekit.agents import Agent, AgentSession, ModelSettings, stt
from livekit.agents.voice import io

from shiritori_device.agent.listener import Listener
from shiritori_device.agent.vad import to_frame
from shiritori_device.audio import RATE, from_pcm
from shiritori_device.sound.line import Line

# LiveKit gives this warning at every close of a session whose turns it doesn't end itself.
logging.getLogger("livekit.agents").addFilter(
    lambda record: not str(record.msg).startswith("skipping user input")
)


@asynccontextmanager
async def agent_session(line: Line, listener: Listener) -> AsyncIterator[AgentSession[None]]:
    session = AgentSession[None](
        stt=_InTheAgent(),
        # Silero runs in the listener, since what was said decides how long a pause may be.
        vad=None,
        turn_handling={
            "turn_detection": "manual",
            "interruption": {
                "enabled": False,
                "discard_audio_if_uninterruptible": False,
                "resume_false_interruption": False,
            },
            "preemptive_generation": {"enabled": False},
        },
        aec_warmup_duration=None,
        user_away_timeout=None,
    )
    session.input.audio = _Microphone(line)
    session.output.audio = _Speaker(line)
    try:
        await session.start(_Player(listener), record=False)
        yield session
    finally:
        await session.aclose()


class _Player(Agent):
    def __init__(self, listener: Listener) -> None:
        super().__init__(instructions="")
        self._listener = listener

    async def stt_node(
        self, audio: AsyncIterable[rtc.AudioFrame], model_settings: ModelSettings
    ) -> None:
        """Utterances go straight to the host, and so stay out of LiveKit's history and logs."""
        await self._listener.listen(audio)


class _InTheAgent(stt.STT[None]):
    """LiveKit runs `stt_node` only for a session that has an STT."""

    def __init__(self) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=False))

    async def _recognize_impl(self, *_: object, **__: object) -> stt.SpeechEvent:
        raise NotImplementedError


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
