"""From the end of an answer to the reply's first sound, beside stock Whisper with no caching."""

import asyncio
import csv
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from shiritori_core.protocol.live import StartRequest
from shiritori_core.settings import load_settings
from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.hearing.recogniser import Attempt
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Outcome, Utterance
from shiritori_device.simulation.room import Room
from shiritori_device.simulation.stand_in import Clip, StandIn
from shiritori_device.speaking.reader import Reader
from shiritori_device.table import Table

TURNS = {"device": 24, "stock": 6}
LEAST_RATIO = 3
MOST_MIB = 700


class StockRecogniser:
    def __init__(self, settings):
        from support.stock_whisper import StockWhisper

        self._whisper = StockWhisper(settings)

    def hear(self, samples, expectation, earlier):
        utterance = understand(self._whisper.transcript(samples))
        # Every answer gets a reply, so that each can be timed.
        return Attempt(Utterance(Outcome.AGAIN) if utterance.outcome is Outcome.NONE else utterance)


async def play(kind, speech):
    with (speech / "index.tsv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["set"] == "clean"]
    clips = [Clip(row["reading"], row["file"], speech / row["file"]) for row in rows]
    settings, room = load_settings(), Room()
    parts = {"recogniser": StockRecogniser, "reader": Reader(0)} if kind == "stock" else {}
    voice = LiveVoice(settings, room=room, clock=room, **parts)
    if kind == "stock":
        voice.prepare = lambda *_: None
    async with voice, Table(settings, voice) as table:
        await voice.ready()

        async def begin():
            await table.start(StartRequest(theme="none", minutes=60), seed=1)

        await begin()
        answers = StandIn(table, room, clips, seed=1).play(TURNS[kind], begin)
        seconds = [answer.reply_seconds async for answer in answers if answer.reply_seconds]
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def measure(kind):
    """In a process of its own, so that the peak memory is its own too."""
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "SHIRITORI_HOME": home}
        return json.loads(
            subprocess.check_output([sys.executable, __file__, kind], env=environment)
        )


def main():
    print("| Session | Replies | Median | Slowest | Peak memory |\n" + "| --- " * 5 + "|")
    medians, peaks = {}, {}
    for kind, name in (("device", "The device"), ("stock", "Stock `small`, no caching")):
        seconds, peaks[kind] = measure(kind)
        medians[kind] = statistics.median(seconds)
        times = f"{medians[kind]:.2f} s | {max(seconds):.2f} s"
        print(f"| {name} | {len(seconds)} | {times} | {peaks[kind]} MiB |", flush=True)
    ratio = medians["stock"] / medians["device"]
    print(f"\nThe median reply comes {ratio:.1f} times as soon.")
    return ratio >= LEAST_RATIO and peaks["device"] <= MOST_MIB


if __name__ == "__main__":
    if not (folder := os.environ.get("SHIRITORI_SPEECH")):
        print("Skipped: set SHIRITORI_SPEECH to the folder of the recordings.")
    elif len(sys.argv) > 1:
        print(json.dumps(asyncio.run(play(sys.argv[1], Path(folder)))))
    else:
        sys.exit(not main())
