"""A background for the simulated room, and what the table wrongly made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from shiritori_core.errors import Refusal
from shiritori_device.agent.listener import Turn
from shiritori_device.audio import Samples, speech_level
from shiritori_device.hearing.audio import read_audio
from shiritori_device.language.utterance import Outcome
from shiritori_device.simulation.room import Room
from shiritori_device.simulation.stand_in import Clip
from shiritori_device.speaking.synthesiser import LOUDNESS

LONGEST_BACKGROUND = 30 * 60
MEASURED_CLIPS = 40


def read_background(path: Path) -> Samples:
    samples = read_audio(path, LONGEST_BACKGROUND)
    if not samples.std():
        raise Refusal(f"{path} is silent, so it cannot be a background.")
    return samples


def stand_ins_level(clips: Sequence[Clip] | None) -> float:
    """Recordings keep their own loudness, so this is that of the middle one."""
    if clips is None:
        return LOUDNESS
    spread = clips[:: max(len(clips) // MEASURED_CLIPS, 1)]
    return median(speech_level(clip.samples()) for clip in spread)


@dataclass
class Mistakes:
    """Counts the turns in which the stand-in said nothing, even if the game then ignores them."""

    room: Room
    calls: int = 0
    moves: int = 0

    def note(self, turn: Turn) -> None:
        if any(self.room.was_spoken_in(each.start, each.end) for each in turn.segments):
            return
        if turn.utterance.outcome is Outcome.HELP:
            self.calls += 1
        elif turn.utterance.means is not None:
            self.moves += 1
