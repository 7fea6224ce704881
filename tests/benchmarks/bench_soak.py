"""Do memory, threads and open files level off over 200 short spoken sessions in one process?"""

import asyncio
import os
import sys
import tempfile

import psutil

from shiritori_core.activities import NAMES
from shiritori_core.protocol.live import Action, ShownWord, StartRequest
from shiritori_core.records.database import open_database
from shiritori_core.settings import load_settings
from shiritori_device.agent.listener import LISTENS_FIRST
from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.simulation.room import Room
from shiritori_device.simulation.stand_in import Clip
from shiritori_device.table import Table

SESSIONS = 200
ACTIVITIES = tuple(NAMES)
FOOD = ShownWord(written="玉ねぎ", reading="たまねぎ")
TALK = "今日は孫が来るのよ"
SETTLED_AFTER = 20
MOST_GROWTH = 1.1
ROW = "| {} | {} | {} MiB | {} MiB | {} MiB | {} | {} |"


async def short_session(table, room, seed):
    """Whether its one answer, said early, was taken. Every third session also has talk."""
    replies = []
    await table.start(StartRequest(activity=ACTIVITIES[seed % len(ACTIVITIES)], theme="food"), seed)
    table.act(Action(kind="yes"))
    await table.reply()
    word = next(iter(table.status().session.choices), FOOD)
    table.on_reply.append(replies.append)
    await room.wait(LISTENS_FIRST + 1.3)
    await room.speak(Clip(word.reading, written=word.written).samples())
    await room.wait(1.6)
    await table.reply()
    if seed % 3 == 0:
        await room.speak(Clip("", written=TALK).samples())
        await room.wait(1.6)
    table.on_reply.remove(replies.append)
    table.act(Action(kind="stop"))
    await table.reply()
    # A chime between sessions would never end, since the room's time then stands still.
    for alert in table.status().alerts:
        table.answer_alert(alert.id, None)
    return any(reply.verdict for reply in replies)


async def soak():
    settings, room, process = load_settings(), Room(), psutil.Process()
    usage, taken = {}, 0
    print("| Session | Words taken | In play | After it | Of that, not files | Threads | Files |")
    print("| --- " * 7 + "|")
    async with (
        LiveVoice(settings, room=room, clock=room) as voice,
        Table(settings, voice, timed=False) as table,
    ):
        await voice.ready()
        for number in range(1, SESSIONS + 1):
            taken += await short_session(table, room, number)
            in_play = process.memory_info().rss >> 20
            await voice.close()  # cuts the goodbye short, as the next start would
            if number == 1:  # SQLite keeps a second connection's file, as after any checkpoint.
                open_database(settings.database).close()
            memory = process.memory_info()
            usage[number] = (
                memory.rss >> 20,
                (memory.rss - memory.shared) >> 20,
                process.num_threads(),
                process.num_fds(),
            )
            if number % SETTLED_AFTER == 0:
                print(ROW.format(number, taken, in_play, *usage[number]), flush=True)
    (memory, _, threads, files), last = usage[SETTLED_AFTER], usage[SESSIONS]
    print(f"\nMemory after session {SETTLED_AFTER} changed by {last[0] / memory - 1:+.1%}.")
    # A pool may still start a worker late, up to its fixed size.
    return last[0] < MOST_GROWTH * memory and last[2] <= threads + 2 and last[3] <= files


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SHIRITORI_HOME"] = home
        sys.exit(not asyncio.run(soak()))
