"""The real table and voice, in a room whose clock the test moves."""

from collections import deque
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field, replace
from unittest.mock import patch

import numpy as np

from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.words.themes import plain_words
from shiritori_device.activities.shiritori.opponent import Opponent
from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.audio import BLOCK, RATE
from shiritori_device.dialogue import view
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.simulation.room import Room
from shiritori_device.speaking.reader import Reader
from shiritori_device.table import Table
from support.scripted import Hisser, said

READER = Reader()
_recognisers = []


def shared_recogniser(settings):
    if not _recognisers:
        _recognisers.append(Recogniser(settings, spare_cores=1))
    return _recognisers[0]


def echo(delay=0.12, reverberation=0.0):
    """The speaker's sound at full level, late, and with a random tail of so many seconds."""
    taps = max(round(reverberation * RATE), 1)
    tail = np.random.default_rng(0).normal(size=taps) * np.exp(-7 * np.arange(taps) / taps)
    tail[0] = 20
    response = (tail / np.linalg.norm(tail)).astype(np.float32)
    late = round(delay * RATE)
    played = deque([np.zeros(BLOCK, np.float32)] * ((late + taps) // BLOCK + 1))

    def reaching_the_microphone(block):
        played.rotate(-1)
        played[-1] = block
        recent = np.concatenate(played)[-(late + taps + BLOCK - 1) : -late]
        return np.convolve(recent, response, "valid")

    return reaching_the_microphone


def opening_with(reading):
    word = replace(plain_words()[0], written=reading, reading=reading)
    return patch.object(Opponent, "opener", lambda _: word)


@dataclass
class Scene:
    table: Table
    voice: LiveVoice
    room: Room
    reader: Reader | Hisser
    replies: list = field(default_factory=list)
    utterances: list = field(default_factory=list)  # that reached the host
    speeches: list = field(default_factory=list)  # each as [speech, style, whether it was finished]

    @property
    def moves(self):
        return [reply.heard for reply in self.replies if reply.heard]

    async def settle(self, seconds=2):
        """Lets an answer end, and hears the device out."""
        await self.room.wait(seconds)
        await self.table.reply()
        await self.room.wait_until(lambda: self.table.activity == "listening")

    async def say(self, *texts_and_pauses):
        for part in texts_and_pauses:
            await (self.room.speak(said(part)) if isinstance(part, str) else self.room.wait(part))

    async def answer(self, text):
        await self.room.speak(said(text))
        await self.settle()
        await self.agree_if_asked()

    async def agree_if_asked(self):
        if self.replies and self.replies[-1].confirming:
            self.table.act(Action(kind="yes"))
            await self.settle(0)

    async def until_it_speaks(self):
        while not self.room.sounding:
            await self.room.wait(0.01)

    async def until_the_prompt_has(self, seconds_left):
        await self.until_it_speaks()
        speech, style, _ = self.speeches[-1]
        await self.room.wait(sum(map(len, self.reader.read(speech, style))) / RATE - seconds_left)


@asynccontextmanager
async def scene(
    settings,
    opener,
    recogniser,
    *,
    room_echo=None,
    reader=None,
    television=None,
    expecting=None,
    settle=True,
    timed=False,
):
    """A game in which the device has begun to say its first word."""
    room = Room()
    room.echo = room_echo or room.echo
    if television:
        room.loop_background(*television)
    reader = reader or (READER if room_echo else Hisser())
    voice = LiveVoice(settings, room=room, clock=room, recogniser=recogniser, reader=reader)
    async with voice, Table(settings, voice, timed=timed) as table:
        room.table_is_busy = table.is_busy
        playing, say = Scene(table, voice, room, reader), voice.say

        async def watched(speech, style):
            playing.speeches.append(entry := [speech, style, False])
            await say(speech, style)
            entry[2] = True

        voice.say = watched
        voice.on_turn = lambda turn: playing.utterances.append(turn.utterance)
        await table.start(StartRequest(theme="none"), seed=1)
        # The table listens to the room first, and the canceller learns it from the greeting.
        await playing.settle(0)
        with opening_with(opener):
            table.act(Action(kind="yes"))
            await table.reply()
        table.on_reply.append(playing.replies.append)
        if settle:
            await playing.settle(0)
        else:
            await room.wait(0.05)
        with (
            patch.object(view, "expectation", lambda *_: expecting) if expecting else nullcontext()
        ):
            yield playing
