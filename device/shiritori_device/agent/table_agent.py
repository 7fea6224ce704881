"""The LiveKit Agent: it takes each turn to the host, and says what the host replies."""

import asyncio
import logging
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import replace

from livekit import rtc
from livekit.agents import NOT_GIVEN, Agent, ModelSettings, NotGivenOr, StopResponse, llm, stt
from livekit.agents.voice import SpeechHandle

from shiritori_device.agent.frames import to_frame
from shiritori_device.agent.listener import Listener, Turn
from shiritori_device.agent.models import Models
from shiritori_device.agent.stt import TableSTT
from shiritori_device.agent.tts import Read, TableTTS, as_text
from shiritori_device.audio import Samples
from shiritori_device.language.speech import Speech, VoiceStyle
from shiritori_device.sound.line import Line

log = logging.getLogger(__name__)

TURN_LOST_AFTER = 5.0


class TableAgent(Agent):
    """LiveKit drops a turn that ends while the agent speaks, unless it may cut the speech off.

    Only the host knows which speech deserves that. So such a turn goes straight to the host, and
    no speech starts while a turn is on its way through LiveKit.
    """

    def __init__(self, line: Line, listener: Listener, models: Models, read: Read) -> None:
        self._voice = TableTTS(read, models.synthesised)
        super().__init__(instructions="", stt=TableSTT(listener, models.recognise), tts=self._voice)
        self._line = line
        self._turn_lock = asyncio.Lock()
        self._turn: Turn | None = None
        self._speeches: set[SpeechHandle] = set()  # playing, or about to
        self._leaving = False

    async def stt_node(
        self, audio: AsyncIterable[rtc.AudioFrame], model_settings: ModelSettings
    ) -> AsyncIterator[stt.SpeechEvent]:
        transcript = None
        async for event in Agent.default.stt_node(self, audio, model_settings):
            if event.type is stt.SpeechEventType.FINAL_TRANSCRIPT:
                transcript = event
            elif transcript is None:
                yield event
            else:
                async with self._turn_lock:
                    (heard,) = transcript.alternatives
                    turn: Turn = (heard.metadata or {})["turn"]
                    if self._leaving or self._is_speaking:
                        turn.take()
                    else:
                        self._turn = turn
                        # LiveKit logs and keeps transcripts, so it learns only their kind.
                        kind = replace(heard, text=turn.utterance.outcome, metadata=None)
                        yield replace(transcript, alternatives=[kind])
                    yield event
                    await self._until_taken(turn)
                transcript = None

    async def on_user_turn_completed(
        self, turn_ctx: llm.ChatContext, new_message: llm.ChatMessage
    ) -> None:
        if self._turn:
            self._turn.take()
        raise StopResponse  # the host replies, once it has committed the turn

    async def tts_node(
        self, text: AsyncIterable[str], model_settings: ModelSettings
    ) -> AsyncIterator[rtc.AudioFrame]:
        """The default would split the reply anew, and lose the pauses between its sentences."""
        with self._line.working():
            async with self._voice.synthesize("".join([part async for part in text])) as stream:
                async for audio in stream:
                    yield audio.frame

    async def say(self, speech: Speech, style: VoiceStyle) -> None:
        self._voice.style = style
        await self._sound(as_text(speech))

    async def play(self, samples: Samples) -> None:
        async def frames() -> AsyncIterator[rtc.AudioFrame]:
            yield to_frame(samples)

        await self._sound("", audio=frames())

    async def leave(self) -> None:
        """A closing session would drop a turn."""
        async with self._turn_lock:
            self._leaving = True

    @property
    def _is_speaking(self) -> bool:
        return bool(self._speeches or self.session.current_speech)

    async def _sound(
        self, text: str, audio: NotGivenOr[AsyncIterator[rtc.AudioFrame]] = NOT_GIVEN
    ) -> None:
        async with self._turn_lock:
            handle = self.session.say(text, audio=audio, add_to_chat_ctx=False)
        self._speeches.add(handle)
        handle.add_done_callback(self._speeches.remove)
        try:
            await handle.wait_for_playout()
        finally:
            handle.interrupt(force=True)

    async def _until_taken(self, turn: Turn) -> None:
        try:
            await asyncio.wait_for(turn.taken.wait(), TURN_LOST_AFTER)
        except TimeoutError:
            log.error("LiveKit lost a turn")
            turn.take()
        self._turn = None
