"""The Voice that really hears and speaks."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from typing import Literal, Self

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Audio, Trouble
from shiritori_core.settings import Settings
from shiritori_core.words.analyser import sudachi
from shiritori_device.agent.endings import everyday_beginnings
from shiritori_device.agent.listener import Turn
from shiritori_device.agent.memory import release_memory
from shiritori_device.agent.models import Models
from shiritori_device.agent.session import VoiceSession
from shiritori_device.agent.vad import detector
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.language.speech import Sentence, Speech, VoiceStyle
from shiritori_device.sound.browser import BrowserLink
from shiritori_device.sound.card_link import CardLink
from shiritori_device.sound.line import AudioPath, Line
from shiritori_device.speaking.reader import Reader, chime
from shiritori_device.tasks import running
from shiritori_device.voice import Clock, Ear


def _live_recogniser(settings: Settings) -> Recogniser:
    """The event loop needs a core, and a model's threads all stall when one is pushed aside."""
    return Recogniser(settings, spare_cores=1)


class LiveVoice:
    """Use it with `async with`. Given a `room`, it plays there and leaves the sound card alone."""

    def __init__(
        self,
        settings: Settings,
        *,
        room: AudioPath | None = None,
        clock: Clock | None = None,
        recogniser: Callable[[Settings], Recogniser] = _live_recogniser,
        reader: Reader | None = None,
    ) -> None:
        self.clock = clock or Clock()
        self.on_turn: Callable[[Turn], None] = lambda _: None
        self.browser = BrowserLink()
        self._card = CardLink(settings)
        self._room = room
        self._models = Models(lambda: recogniser(settings))
        self._reader = reader or Reader()
        self._session: VoiceSession | None = None
        self._opened = AsyncExitStack()
        self._running = AsyncExitStack()
        self._path_lock = asyncio.Lock()  # a chime between sessions borrows a path

    async def __aenter__(self) -> Self:
        self._running.callback(self._models.close)
        self._models.load()
        await self._running.enter_async_context(running(self._models.rehearse_when_free()))
        if not self._room:
            await self._card.look()
            await self._running.enter_async_context(running(self._card.watch()))
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._running:
            await self.close()

    @property
    def recogniser(self) -> Recogniser | None:
        return self._models.recogniser

    async def ready(self) -> None:
        """Waits for the models, and refuses if they are missing."""
        await self._models.load()
        if self._models.problem:
            raise Refusal(self._models.problem)

    def has_sound_card(self) -> bool:
        return self._room is not None or self._card.present

    def troubles(self) -> list[Trouble]:
        session = self._session
        found: dict[Trouble, object] = {
            "microphone": not self._room and self._card.microphone_lost,
            "muted": session and session.line.muted,
            "too_loud": session and session.too_loud,
            "models": self._models.problem,
        }
        return [trouble for trouble, present in found.items() if present]

    async def open(self, ear: Ear, audio: Audio) -> Literal["card", "browser"]:
        await self.close()
        self._models.load()
        for load in (detector, everyday_beginnings, sudachi):
            await asyncio.to_thread(load)
        async with self._path_lock:
            path = self._path(audio)
            session = VoiceSession(ear, self._models, self._reader.read)
            session.listener.on_turn = self.on_turn
            self._session = await self._opened.enter_async_context(session.on(path))
        return "browser" if path is self.browser else "card"

    async def say(self, speech: Speech, style: VoiceStyle) -> None:
        if self._session:
            await self._session.say(speech, style)

    def prepare(self, sentences: Iterable[Sentence], style: VoiceStyle) -> None:
        self._models.rehearse(self._reader.read(tuple(sentences), style))

    async def chime(self, volume: float) -> None:
        async with self._path_lock:
            session = self._session
            if not session:
                line = Line(microphone=False)
                async with self._path("auto").connected(line):
                    line.play(chime(volume))
                    await line.played_out()
                return
        await session.play(chime(volume))

    async def close(self) -> None:
        if self._session:
            self._session = None
            async with self._path_lock:
                await self._opened.aclose()
                release_memory()

    def _path(self, audio: Audio) -> AudioPath:
        if audio == "browser" or (audio == "auto" and not self.has_sound_card()):
            return self.browser
        return self._room or self._card
