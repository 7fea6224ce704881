"""`shiritori simulate`: a stand-in resident plays aloud, through the whole live path."""

import asyncio
import wave
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shiritori_core.errors import Refusal
from shiritori_device.commands.batch import Result, batch_rows, echo_result
from shiritori_device.commands.options import SessionOptions, begin, session_options

if TYPE_CHECKING:
    from shiritori_device.simulation.room import Room
    from shiritori_device.simulation.stand_in import Clip
    from shiritori_device.simulation.television import Mistakes

MOST_TURNS = 5000
LONGEST_SESSION_MINUTES = 60
DEFAULT_SET = "clean"
DEFAULT_BELOW = 12.0
LEAST_BELOW, MOST_BELOW = -20, 80


@click.command()
@click.option(
    "--clips",
    "index",
    type=click.Path(path_type=Path),
    metavar="INDEX",
    help="A TSV file with the columns file, set and reading. Without it, the synthesiser speaks.",
)
@click.option("--set", "set_name", default=DEFAULT_SET, show_default=True, help="The set to use.")
@click.option(
    "--turns",
    type=click.IntRange(1, MOST_TURNS),
    default=10,
    show_default=True,
    help="How many answers to speak.",
)
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="FILE.wav", help="Keep the conversation."
)
@click.option(
    "--background",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Loop this sound into the microphone, as a television.",
)
@click.option(
    "--below",
    type=float,
    metavar="DB",
    help=f"How far the background is under the stand-in's speech.  [default: {DEFAULT_BELOW:g}]",
)
@session_options
def simulate(
    index: Path | None,
    set_name: str,
    turns: int,
    save: Path | None,
    background: Path | None,
    below: float | None,
    options: SessionOptions,
) -> None:
    """Plays a spoken game with a stand-in resident."""
    clips = _clips(index, set_name) if index else None
    if save and save.suffix.lower() != ".wav":
        raise Refusal("--save writes a WAV file, so its name must end in .wav.")
    if clips is not None and len(clips) < turns:
        raise Refusal(f"{index} has {len(clips)} words in the set {set_name!r}, not {turns}.")
    if below is not None and not background:
        raise Refusal("--below sets the level of a background, so give --background too.")
    if below is not None and not LEAST_BELOW <= below <= MOST_BELOW:
        raise Refusal(f"--below must be from {LEAST_BELOW} to {MOST_BELOW} decibels.")
    room = _room(clips, background, DEFAULT_BELOW if below is None else below)
    seconds, mistakes = asyncio.run(_simulate(room, clips, turns, save, options))
    if background:
        summary = {"seconds": seconds, "false_calls": mistakes.calls, "false_moves": mistakes.moves}
        echo_result(summary, _describe_mistakes, options.as_json)


def _room(clips: list["Clip"] | None, background: Path | None, below: float) -> "Room":
    from shiritori_device.simulation.room import Room
    from shiritori_device.simulation.television import read_background, stand_ins_level

    room = Room()
    if background:
        room.loop_background(
            read_background(background), stand_ins_level(clips) / 10 ** (below / 20)
        )
    return room


def _clips(index: Path, set_name: str) -> list["Clip"]:
    from shiritori_core.words.kana import to_hiragana
    from shiritori_device.simulation.stand_in import Clip

    clips = [
        Clip(to_hiragana(row["reading"]), row["file"], index.parent / row["file"])
        for _, row in batch_rows(index, ("file", "set", "reading"))
        if row.get("set") == set_name and row.get("file") and row.get("reading")
    ]
    return list({clip.path: clip for clip in clips}.values())


async def _simulate(
    room: "Room", clips: list["Clip"] | None, turns: int, save: Path | None, options: SessionOptions
) -> tuple[float, "Mistakes"]:
    from shiritori_core.settings import load_settings
    from shiritori_device.agent.live_voice import LiveVoice
    from shiritori_device.audio import to_pcm
    from shiritori_device.simulation.stand_in import StandIn
    from shiritori_device.simulation.television import Mistakes
    from shiritori_device.table import Table

    settings, mistakes = load_settings(), Mistakes(room)
    voice = LiveVoice(settings, room=room, clock=room)
    voice.on_turn = mistakes.note
    upcoming = options

    async def begin_session() -> None:
        nonlocal upcoming
        await begin(table, upcoming, LONGEST_SESSION_MINUTES)
        seed = None if upcoming.seed is None else upcoming.seed + 1
        upcoming = replace(upcoming, resume=False, seed=seed)

    async with voice, Table(settings, voice, "command") as table:
        stand_in = StandIn(table, room, clips, options.seed)
        with ExitStack() as files:
            await voice.ready()
            await begin_session()
            if save:
                recording = files.enter_context(_recording(save))
                room.record = lambda block: recording.writeframesraw(to_pcm(block))
            async for answer in stand_in.play(turns, begin_session):
                echo_result(asdict(answer), _describe, options.as_json)
    if table.store.trouble:
        raise Refusal(f"This session could not be saved: {table.store.trouble}.")
    return round(room.now(), 1), mistakes


@contextmanager
def _recording(path: Path) -> Iterator[wave.Wave_write]:
    from shiritori_device.audio import RATE

    try:
        with path.open("wb") as file, wave.open(file, "wb") as recording:
            recording.setparams((1, 2, RATE, 0, "NONE", ""))
            yield recording
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None


def _describe(answer: Result) -> str:
    heard = f"heard {answer['heard']} ({answer['verdict']})" if answer["heard"] else "not taken"
    word = f", answered {answer['word']}" if answer["word"] else ""
    seconds = answer["reply_seconds"]
    return f"{answer['said']}: {heard}{word}" + (f", in {seconds:.2f} s" if seconds else "")


def _describe_mistakes(summary: Result) -> str:
    counts = f"{summary['false_calls']} calls and {summary['false_moves']} moves"
    return f"In {summary['seconds']:.0f} s, the background alone caused {counts}."
