"""Do memory, threads and open files level off over 200 short spoken sessions in one process?"""

import asyncio
import os
import sys
import tempfile

import psutil

from shiritori_core.live import Action, StartRequest
from shiritori_core.settings import load_settings
from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.agent.room import Room
from shiritori_device.agent.stand_in import Clip
from shiritori_device.table import Table

SESSIONS = 200
SETTLED_AFTER = 20
MOST_GROWTH = 1.1


async def short_session(table, room, seed):
    """One word, said early and answered. Returns whether it was taken."""
    await table.start(StartRequest(theme="food"), seed)
    table.act(Action(kind="yes"))
    await table.reply()
    word = table.status().session.choices[0]
    await room.wait(1.3)
    await room.speak(Clip(word.reading, written=word.written).samples())
    await room.wait(1.6)
    await table.reply()
    taken = len(table.status().session.chain) > 1
    table.act(Action(kind="stop"))
    await table.reply()
    return taken


async def soak():
    settings, room, process = load_settings(), Room(), psutil.Process()
    usage, taken = {}, 0
    print("| After session | Words taken | Memory | Threads | Open files |\n" + "| --- " * 5 + "|")
    async with (
        LiveVoice(settings, room=room) as voice,
        Table(settings, voice, timed=False) as table,
    ):
        await voice.ready()
        for number in range(1, SESSIONS + 1):
            taken += await short_session(table, room, number)
            usage[number] = (
                process.memory_info().rss >> 20,
                process.num_threads(),
                process.num_fds(),
            )
            if number % SETTLED_AFTER == 0:
                print(
                    "| {} | {} | {} MiB | {} | {} |".format(number, taken, *usage[number]),
                    flush=True,
                )
    (memory, threads, files), last = usage[SETTLED_AFTER], usage[SESSIONS]
    print(f"\nMemory after session {SETTLED_AFTER} changed by {last[0] / memory - 1:+.1%}.")
    # A pool may still start a worker late, up to its fixed size.
    return last[0] < MOST_GROWTH * memory and last[1] <= threads + 2 and last[2] <= files


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SHIRITORI_HOME"] = home
        sys.exit(not asyncio.run(soak()))
