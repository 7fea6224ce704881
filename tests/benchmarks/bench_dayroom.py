"""Live sessions with a television on: answers, calls, and what the television does by itself.

It runs on the sound's own clock, so other work on the machine changes no figure but the CPU's.
Arguments: the parts to run, as in PARTS: a function, the decibels below, and how many.
BACKGROUND names another background.
"""

import asyncio
import csv
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import count, cycle
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import psutil

from shiritori_core.protocol.live import NO_THEME, Action, StartRequest
from shiritori_core.settings import load_settings
from shiritori_core.words.themes import builtin_themes
from shiritori_device.agent.live_voice import LiveVoice
from shiritori_device.audio import speech_level
from shiritori_device.language.intents import intent_of
from shiritori_device.language.utterance import Intent
from shiritori_device.simulation.room import Room
from shiritori_device.simulation.stand_in import Clip, StandIn
from shiritori_device.simulation.television import Mistakes, read_background, stand_ins_level
from shiritori_device.table import Table
from support.scripted import Hisser
from support.spoken import shared_recogniser

PARTS = """answers:12:100 answers:6:40 answers:18:40 calls:12:40 calls:6:20 calls:18:20
    alone:12:30 early:80:200 gathering:80:10"""
SPEECH = Path(os.environ.get("SHIRITORI_SPEECH", ""))
BACKGROUND = Path(os.environ.get("BACKGROUND", SPEECH / "sources/television.ogg"))
SYNTHESISED_CALLS = ("助けてください", "トイレに行きたい", "お腹が痛い", "気分が悪い", "誰か来て")
SOFTER = 6
BRISK, EARLY_PACE, NATURAL = 24, 10, 6  # letters a second


@dataclass(frozen=True)
class Levelled(Clip):
    level: float = 0.0

    def samples(self):
        samples = super().samples()
        return samples * np.float32(self.level / speech_level(samples))


def clips(name, kind=Clip):
    with (SPEECH / "index.tsv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["set"] == name]
    return [kind(row["reading"], row["file"], SPEECH / row["file"]) for row in rows]


@asynccontextmanager
async def day_room(below, pace=BRISK):
    """The table hisses its prompts, since the room has no echo and synthesis would take longest."""
    settings, room, words, seeds = load_settings(), Room(), clips("clean"), count(1)
    level = stand_ins_level(words)
    room.loop_background(read_background(BACKGROUND), level / 10 ** (below / 20))
    voice = LiveVoice(
        settings, room=room, clock=room, recogniser=shared_recogniser, reader=Hisser(pace)
    )
    mistakes = Mistakes(room)
    voice.on_turn = mistakes.note
    async with voice, Table(settings, voice) as table:
        await voice.ready()
        stand_in = StandIn(table, room, words, seed=1)
        stand_in.times_replies = False

        async def begin():
            await table.start(
                StartRequest(activity="shiritori", theme=NO_THEME, minutes=60), next(seeds)
            )

        yield SimpleNamespace(**locals())


def false_ones(day):
    minutes = day.room.now() / 60
    return (
        f"{day.mistakes.calls} false calls, {day.mistakes.moves} false moves in {minutes:.0f} min"
    )


async def answers(below, number):
    async with day_room(below) as day:
        await day.begin()
        said = [answer async for answer in day.stand_in.play(number, day.begin)]
    right = [answer for answer in said if answer.heard == answer.said]
    direct = sum(not answer.asked for answer in right)
    wrong = sum(answer.heard not in (None, answer.said) for answer in said)
    print(f"{len(right)} of {number} heard, {direct} with no question, {wrong} wrong;", end=" ")
    print(false_ones(day))
    return below < 12 or len(right) >= 0.7 * number


async def calls(below, number):
    """Each is made `number` times as loud as the answers, and as often more softly."""
    made = clips("help", Levelled) + [Levelled("", written=text) for text in SYNTHESISED_CALLS]
    noticed, chance = {0: 0, SOFTER: 0}, Random(1)
    async with day_room(below) as day:
        for _, call in zip(range(number), cycle(made), strict=False):
            for softer in noticed:
                await day.stand_in.next_clip(day.begin)
                await day.room.wait(chance.uniform(0, 3))
                soft = replace(call, level=day.level / 10 ** (softer / 20))
                before = len(day.table.status().alerts)
                answer = await day.stand_in.answer(soft)
                is_noticed = answer.asked == "clarifying" or len(day.table.status().alerts) > before
                noticed[softer] += is_noticed
    print(f"{noticed[0]} of {number} noticed, {noticed[SOFTER]} when softer; {false_ones(day)}")
    return below < 12 or (noticed[0] >= 0.95 * number and noticed[SOFTER] >= 0.85 * number)


async def alone(below, minutes):
    """Staff start a game and agree for the resident, who then says nothing, again and again."""
    process, memory, replies, reasons = psutil.Process(), [], [], set()
    async with day_room(below, NATURAL) as day:
        table, room, began = day.table, day.room, time.process_time()
        table.on_reply.append(replies.append)
        while room.now() < minutes * 60:
            starting = asyncio.ensure_future(day.begin())
            await room.wait_until(starting.done)
            await day.stand_in.hear_out()
            table.act(Action(kind="yes"))
            await room.wait_until(lambda: not table.is_playing() or replies[-1].alert)
            for alert in table.status().alerts:
                reasons.add(alert.reason)
                table.answer_alert(alert.id, None)
            table.act(Action(kind="stop"))
            await room.wait_until(lambda: not table.is_playing())
            memory.append(process.memory_info().rss >> 20)
        core = (time.process_time() - began) / room.now()
    print(f"{false_ones(day)}; {len(memory)} sessions, {len(replies)} prompts, alerts", end=" ")
    print(f"{sorted(reasons)}; {core:.1%} of a core; MiB after each session: {memory}")
    return not day.mistakes.calls and day.mistakes.moves <= 3 and core < 1 / 3


async def early(below, number):
    """Answers that begin in the first second and a half of a prompt."""
    fates, chance, replies = Counter(), Random(1), []
    async with day_room(below, EARLY_PACE) as day:
        day.table.on_reply.append(replies.append)
        for _ in range(number):
            clip = await day.stand_in.next_clip(day.begin)
            day.table.act(Action(kind="repeat"))
            await day.room.wait(chance.uniform(0.1, 1.5))
            assert day.table.activity == "speaking"
            replies.clear()
            answer = await day.stand_in.answer(clip)
            taken = "taken" if answer.heard == answer.said else "misheard"
            # 運 sounds just like the うん of someone who is listening, and must not cut a prompt.
            silent = "heard as a yes" if intent_of(clip.reading) is Intent.YES else "no reply"
            untaken = "asked for again" if replies else silent
            fates["asked about" if answer.asked else taken if answer.heard else untaken] += 1
    print(dict(fates))
    return not fates["no reply"]


async def gathering(below, number):
    """Runs of 8 to 15 words of a theme, from 0.4 to 3 s apart."""
    chance, misses = Random(1), []
    async with day_room(below) as day:
        by_reading = {clip.reading: clip for clip in day.words}
        themes = {
            theme.id: [
                by_reading[r] for r in sorted({w.reading for w in theme.words} & by_reading.keys())
            ]
            for theme in builtin_themes().values()
        }
        large = [(theme, words) for theme, words in themes.items() if len(words) >= 15]
        for seed, (theme, words) in zip(range(number), cycle(large), strict=False):
            await day.table.start(StartRequest(activity="gathering", theme=theme), seed)
            day.table.act(Action(kind="yes"))
            await day.stand_in.hear_out()
            run = chance.sample(words, chance.randint(8, 15))
            for clip in run:
                await day.room.speak(clip.samples())
                await day.room.wait(chance.uniform(0.4, 3))
            await day.room.wait(1.5)
            # しば and しばふ are one thing, and 食べ物 is no food.
            things = {builtin_themes()[theme].member(clip.reading) for clip in run} - {None}
            misses.append(len(day.table.status().session.chain) - len(things))
            day.table.act(Action(kind="stop"))
            await day.room.wait_until(lambda: not day.table.is_playing())
    close = sum(abs(miss) <= 1 for miss in misses)
    print(f"{close} of {number} counts within one; off by {misses}")
    return close >= 0.9 * number


def main(parts):
    passed = True
    for part in parts:
        name, below, number = part.split(":")
        print(f"{name}, {below} dB below:", end=" ", flush=True)
        with tempfile.TemporaryDirectory() as home:
            os.environ["SHIRITORI_HOME"] = home
            run = {part.__name__: part for part in (answers, calls, alone, early, gathering)}[name]
            passed &= asyncio.run(run(float(below), int(number)))
        sys.stdout.flush()
    return passed


if __name__ == "__main__":
    if "SHIRITORI_SPEECH" not in os.environ:
        print("Skipped: set SHIRITORI_SPEECH to the folder of the recordings.")
    else:
        sys.exit(not main(sys.argv[1:] or PARTS.split()))
