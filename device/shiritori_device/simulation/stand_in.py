"""A stand-in for a resident, who says words aloud and answers the rest by touch."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import NO_THEME, Action, SessionStatus
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.kana import sound, to_katakana
from shiritori_core.words.rules import starts_with
from shiritori_core.words.themes import builtin_themes
from shiritori_device.audio import Samples
from shiritori_device.hearing.audio import read_audio
from shiritori_device.simulation.room import Room
from shiritori_device.speaking.synthesiser import synthesise
from shiritori_device.table import Reply, Table

PITCH = 2.0  # the device would take its very own voice for an echo
QUESTIONS = ("confirming", "clarifying")
SURELY_NOTICED = 0.3  # seconds after a sound
MOST_PASSES = 200  # in a row, before it is clear that the recordings have run out


@dataclass(frozen=True)
class Clip:
    reading: str
    file: str | None = None  # as the index names it
    path: Path | None = None
    written: str = ""

    def samples(self) -> Samples:
        if self.path:
            return read_audio(self.path)
        is_misread = self.reading and sound(analysed_reading(self.written)) != sound(self.reading)
        return synthesise(to_katakana(self.reading) if is_misread else self.written, pitch=PITCH)


@dataclass(frozen=True)
class Answer:
    file: str | None
    said: str
    heard: str | None
    verdict: str | None
    word: str | None
    reply_seconds: float | None
    asked: str | None  # "confirming" or "clarifying", if the table first put a question
    alert: str | None


class StandIn:
    """With no `clips`, it speaks a right word of the screen's, through the synthesiser."""

    def __init__(
        self, table: Table, room: Room, clips: Sequence[Clip] | None, seed: int | None
    ) -> None:
        self.times_replies = True  # which takes real time
        self._table = table
        self._room = room
        self._unused = None if clips is None else list(clips)
        self._random = Random(seed)
        self._replies: list[Reply] = []
        self._in_mind: str | None = None
        table.on_reply.append(self._note)
        room.table_is_busy = table.is_busy

    async def play(self, turns: int, begin: Callable[[], Awaitable[None]]) -> AsyncIterator[Answer]:
        """Calls `begin` whenever a session has ended."""
        await self.hear_out()
        for _ in range(turns):
            yield await self.answer(await self.next_clip(begin))
        self._table.act(Action(kind="stop"))
        await self._room.wait_until(lambda: not self._table.is_playing())
        await self._table.finished()

    async def next_clip(self, begin: Callable[[], Awaitable[None]]) -> Clip:
        for _ in range(MOST_PASSES):
            session = self._table.status().session
            if session is None:
                await self._table.finished()
                # A chime may still be sounding, and ends only as the room's time passes.
                beginning = asyncio.ensure_future(begin())
                await self._room.wait_until(beginning.done)
                beginning.result()
            elif session.wants == "word":
                if clip := self._pick(session):
                    return clip
                await self._table.type_line("パス")
            elif session.wants == "theme":
                self._table.act(Action(kind="theme", text=NO_THEME))
            elif session.wants != "nothing":
                self._table.act(Action(kind="resume" if session.wants == "staff" else "yes"))
            await self.hear_out()
        raise Refusal("No unused recording starts with a kana that the game asks for.")

    def _pick(self, session: SessionStatus) -> Clip | None:
        right = [word for word in session.choices if self._is_right(word.reading, session)]
        offered = [Clip(word.reading, written=word.written) for word in right or session.choices]
        clips = offered if self._unused is None else self._unused
        fitting = [clip for clip in clips if starts_with(clip.reading, session.wanted or "")]
        if not fitting:
            return None
        answer = self._replies[-1].answer if self._replies else None
        fitting = [clip for clip in fitting if clip.reading == answer] or fitting
        clips.remove(clip := self._random.choice(fitting))
        return clip

    def _is_right(self, reading: str, session: SessionStatus) -> bool:
        if session.wanted or self._in_mind:
            return bool(session.wanted) or reading == self._in_mind
        named = (theme for theme in builtin_themes().values() if theme.name == session.theme_name)
        return any(theme.member(reading) for theme in named)

    def _note(self, reply: Reply) -> None:
        self._replies.append(reply)
        self._in_mind = reply.answer

    async def answer(self, clip: Clip) -> Answer:
        samples = await asyncio.to_thread(clip.samples)
        self._replies.clear()
        seconds, words = None, len(self._words())
        if self.times_replies:
            seconds = await self._room.time_reply(samples, give_up=self._is_waiting)
        else:
            await self._room.speak(samples)
            await self._room.wait(SURELY_NOTICED)
        await self.hear_out()
        question = next((reply.state for reply in self._replies if reply.state in QUESTIONS), None)
        while self._replies and self._replies[-1].state in QUESTIONS:
            asked = self._replies[-1].confirming
            agrees = asked is not None and sound(asked) == sound(clip.reading)
            self._table.act(Action(kind="yes" if agrees else "no"))
            await self.hear_out()
        reply = self._replies[-1] if self._replies else None
        heard, verdict = (reply.heard, reply.verdict) if reply else (None, None)
        if not reply and (gathered := self._words()[words:]):  # 言葉集め takes words in silence
            heard, verdict = gathered[-1], "ok"
        return Answer(
            file=clip.file,
            said=clip.reading,
            heard=heard,
            verdict=verdict,
            word=reply.word if reply else None,
            reply_seconds=None if seconds is None else round(seconds, 3),
            asked=question,
            alert=reply.alert if reply else None,
        )

    async def hear_out(self) -> None:
        if self._table.status().session:
            await self._table.reply()
        await self._room.wait_until(self._is_waiting)

    def _words(self) -> list[str]:
        session = self._table.status().session
        return [word.reading for word in session.chain] if session else []

    def _is_waiting(self) -> bool:
        return not self._table.is_playing() or self._table.activity == "listening"
