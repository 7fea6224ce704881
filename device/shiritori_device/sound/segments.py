"""Cuts what is said at the table into segments, for the microphone and for a recording alike."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from shiritori_device.audio import BLOCK, RATE, WINDOW, Samples, levels, silence
from shiritori_device.sound.background import Background
from shiritori_device.sound.line import Line

# Silero's usual 0.5 misses quiet one-mora words. The encoder rejects the clatter that this lets
# in, whereas a missed answer is lost for good.
OPENS_AT, CLOSES_AT, SURELY_SPEECH = 0.25, 0.15, 0.5
# Probabilities that a voice is at the table, while there is talk behind it.
NEAR_OPENS_AT, NEAR_CLOSES_AT = 0.5, 0.25
# How well a whole segment stands out, in log odds.
WORTH_HEARING, SURELY_NEAR = 0.0, 4.5

# Seconds.
LEAD_IN = 0.3  # keeps a soft first sound, such as す or ふ
PAUSE = 0.19  # after which recognition starts; whether the answer is over is decided later
LONGEST = 22.0  # a slow sentence with its pauses fits, and a television doesn't


@dataclass(eq=False)
class Segment:
    """Speech with no pause in it. Positions count samples."""

    start: int
    end: int
    windows: list[Samples]  # with the lead-in before it and the pause after it
    began_in_prompt: bool = False
    nearness: list[float] = field(default_factory=list)
    overlong: bool = False
    foreign: bool = False  # the device's own echo, or the room's talk
    faint: bool = False  # it may be the room's talk

    @property
    def samples(self) -> Samples:
        return np.concatenate(self.windows)

    @property
    def spoken(self) -> Samples:
        """Without the lead-in and the pause."""
        return np.concatenate(self.windows[1:])[: self.end - self.start + WINDOW]

    @cached_property
    def seconds(self) -> float:
        """From its first sound to its last, which Silero overshoots."""
        level = levels(self.spoken)
        audible = np.flatnonzero(level >= level.max() / 10)
        return float(audible[-1] - audible[0] + 1) * BLOCK / RATE


def joined(segments: Sequence[Segment]) -> Samples:
    """One answer, with the pauses in it shortened."""
    *earlier, last = segments
    return np.concatenate([*(p for s in earlier for p in (s.windows[0], s.spoken)), last.samples])


class Segmenter:
    def __init__(self, line: Line, *, learns_the_room: bool = True) -> None:
        self.open: Segment | None = None
        self.background = Background()
        self._line = line
        self._learns_the_room = learns_the_room
        self._before: deque[Samples] = deque(maxlen=int(LEAD_IN * RATE / WINDOW) + 1)
        self._opening: list[Segment] = []  # those that may yet prove to be the room's talk

    def is_settled(self, segment: Segment) -> bool:
        return segment is not self.open and segment not in self._opening

    def take(self, window: Samples, speech: float) -> Segment | None:
        """`speech` is Silero's probability. Returns the segment that this window began."""
        self._line.examined += len(window)
        near, began = self.background.nearness(window) if self._learns_the_room else 1.0, None
        if not self.open and speech >= OPENS_AT and near >= NEAR_OPENS_AT:
            self.open = began = self._begun()
        if self._learns_the_room:
            self.background.learn(
                speech=speech >= SURELY_SPEECH,
                followed=self.open is not None,
                prompting=self._line.playing,
                whole=not self._line.echo.is_cancelling,
                live=self._line.live,
            )
        self._before.append(window)
        if self.open:
            if speech > CLOSES_AT and near > NEAR_CLOSES_AT:
                self.open.end = self._line.examined
                self._before.clear()
            self._extend(self.open, window, near)
        if not self.background.undecided:
            self._opening.clear()
        return began

    def _begun(self) -> Segment:
        now = self._line.examined
        lead_in = np.concatenate([silence(0), *self._before])[-round(LEAD_IN * RATE) :]
        in_prompt = self._line.echo.was_playing(now - len(lead_in) - WINDOW, now)
        return Segment(now, now, [lead_in], in_prompt)

    def _extend(self, segment: Segment, window: Samples, near: float) -> None:
        segment.windows.append(window)
        segment.nearness.append(near)
        if self.background.undecided and segment not in self._opening:
            self._opening.append(segment)
        if self.background.lasts and self._is_echo(segment):
            self.background.dismiss()
        elif self.background.lasts and self.background.adopt():
            for opening in self._opening:
                opening.foreign = True
            segment.overlong = True
        segment.overlong |= self._line.examined - segment.start >= LONGEST * RATE
        if segment.overlong or self._line.examined - segment.end >= PAUSE * RATE:
            self._close(segment)

    def _close(self, segment: Segment) -> None:
        standing = self.background.standing(segment.nearness, segment.spoken)
        segment.faint = standing < SURELY_NEAR or self.background.doubts
        if not segment.faint:
            self.background.leave_out()
        segment.foreign |= standing < WORTH_HEARING or self._is_echo(segment)
        self.open = None

    def _is_echo(self, segment: Segment) -> bool:
        return self._line.echo.is_echo(segment.samples, self._line.examined)
