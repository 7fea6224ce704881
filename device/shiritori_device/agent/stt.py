"""The recogniser as a LiveKit plugin."""

import asyncio
from collections.abc import AsyncIterator

from livekit import rtc
from livekit.agents import (
    DEFAULT_API_CONNECT_OPTIONS,
    NOT_GIVEN,
    APIConnectOptions,
    LanguageCode,
    NotGivenOr,
    stt,
    utils,
)

from shiritori_device.agent.frames import to_samples
from shiritori_device.agent.listener import Listener, Recognise, Turn
from shiritori_device.agent.vad import speech_in
from shiritori_device.audio import RATE, Samples, from_pcm
from shiritori_device.language.utterance import Expectation, Outcome, Utterance


class TableSTT(stt.STT[None]):
    """Streams the start, the final transcript and the end of each answer.

    A streamed transcript carries its `Turn` as the metadata "turn".
    """

    def __init__(self, listener: Listener, recognise: Recognise) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=False))
        self._listener = listener
        self._recognise = recognise

    def stream(
        self,
        *,
        language: NotGivenOr[str] = NOT_GIVEN,
        conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS,
    ) -> stt.RecognizeStream:
        return _Answers(self, self._listener, conn_options)

    async def _recognize_impl(
        self,
        buffer: utils.AudioBuffer,
        *,
        language: NotGivenOr[str] = NOT_GIVEN,
        conn_options: APIConnectOptions,
    ) -> stt.SpeechEvent:
        speech = await asyncio.to_thread(speech_in, to_samples(rtc.combine_audio_frames(buffer)))
        attempt = None if speech is None else await self._recognise(speech, Expectation(), None)
        return _transcript(attempt.utterance if attempt else Utterance(Outcome.NONE))


class _Answers(stt.RecognizeStream):
    def __init__(self, plugin: TableSTT, listener: Listener, options: APIConnectOptions) -> None:
        super().__init__(stt=plugin, conn_options=options, sample_rate=RATE)
        self._listener = listener

    async def _run(self) -> None:
        await self._listener.listen(self._sound(), self._began, self._ended)

    async def _sound(self) -> AsyncIterator[Samples]:
        async for frame in self._input_ch:
            if isinstance(frame, rtc.AudioFrame):
                yield from_pcm(frame.data)

    def _began(self) -> None:
        self._event_ch.send_nowait(stt.SpeechEvent(stt.SpeechEventType.START_OF_SPEECH))

    def _ended(self, turn: Turn | None) -> None:
        if turn:
            self._event_ch.send_nowait(_transcript(turn.utterance, turn=turn))
        self._event_ch.send_nowait(stt.SpeechEvent(stt.SpeechEventType.END_OF_SPEECH))


def _transcript(utterance: Utterance, **metadata: object) -> stt.SpeechEvent:
    text = utterance.said or utterance.text
    heard = stt.SpeechData(
        LanguageCode("ja"), text, confidence=utterance.confidence, metadata=metadata
    )
    return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[heard])
