"""Learns what goes on behind the table, so that only a voice that stands out is followed."""

import math
from collections import deque
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from shiritori_device.audio import RATE, WINDOW, Samples, decibels, silence, speech_level
from shiritori_device.sound.foreground import BANDS, HOP, Nearness, Profile, measured


def _windows(seconds: float) -> int:
    return round(seconds * RATE / WINDOW)


def _decibels(spoken: Samples) -> float:
    return decibels(speech_level(spoken))


MEMORY = _windows(20)
PROFILE_EVERY = _windows(1)
UNSETTLED = _windows(0.4)  # the latest windows may yet turn out to lead into an answer

# As a session opens, talk that goes on for longer than a word is the room's, if it began before
# the first prompt, or softly over a prompt.
OPENING = _windows(12)
OPENING_TALK, OPENING_PAUSE = _windows(2.2), _windows(1.25)
# Later, it must go on for longer than a resident's sentence, and be softer than the resident.
LASTING_TALK = _windows(20)
LONGEST_GAP = _windows(3)
SOFTER_BY = 5.0
# Talk has stopped after a lull half as long as it was, within these limits.
SHORTEST_LULL, LONGEST_LULL = _windows(4), _windows(30)

NEAR_WINDOWS = 3  # so many must reach a probability, for a segment to have it
SOFT_VOICE_RISES = 6.0  # decibels over the background
ODDS_A_DECIBEL = 0.5

USUAL_VOICE = -24.0  # dBFS, until a resident has been heard
TOO_LOUD_WITHIN, QUIET_ENOUGH_AT = 7.5, 9.5  # decibels under the residents' voices
KEPT_VOICES = 9


@dataclass
class _Run:
    """What has been followed without a long gap: a resident, unless it goes on and on."""

    before_prompts: bool
    in_opening: bool
    measures: deque[Samples] = field(default_factory=lambda: deque(maxlen=MEMORY))
    talk: int = 0
    gap: int = 0
    power: float = 0.0

    @property
    def decibels(self) -> float:
        return 10 * math.log10(self.power / max(self.talk, 1) + 1e-12)


class Background:
    """Call `nearness` and then `learn` for each window. It lasts for one session."""

    def __init__(self) -> None:
        self._is_loud = False
        self._refusals = 0  # of talk that went on and on, as loud as a resident
        self._before = silence(HOP / RATE)
        self._measures = silence(0)
        self._unsettled: deque[tuple[Samples, bool]] = deque()
        self._memory: deque[Samples] = deque(maxlen=MEMORY)
        self._profile: Profile | None = None
        self._nearness: Nearness | None = None  # only while there is talk behind
        self._talk = self._lull = self._age = self._settled = 0
        self._voices: deque[float] = deque(maxlen=KEPT_VOICES)
        self._run: _Run | None = None
        self._prompted = False

    @property
    def too_loud(self) -> bool:
        return self._is_loud or self._refusals >= 2

    @property
    def undecided(self) -> bool:
        """Whether the talk that the session opened on may yet prove to be the room's."""
        return (
            self._run is not None and self._is_suspect(self._run) and self._run.gap <= OPENING_PAUSE
        )

    @property
    def doubts(self) -> bool:
        """Whether what is being followed is too early and too soft to be surely a resident."""
        return self._run is not None and self._is_suspect(self._run) and self._is_soft(self._run)

    @property
    def lasts(self) -> bool:
        """Whether what is being followed has gone on for too long to be a resident."""
        run = self._run
        return run is not None and run.talk >= (
            OPENING_TALK if self._is_suspect(run) else LASTING_TALK
        )

    def nearness(self, window: Samples) -> float:
        """With no talk behind, every voice is at the table, however soft."""
        self._measures = measured(np.concatenate([self._before, window]))
        self._before = window[-HOP:]
        if self._nearness is None or self._profile is None:
            return 1.0
        return self._nearness(self._profile.compared(self._measures)[0])

    def standing(self, nearness: list[float], spoken: Samples) -> float:
        """The log odds that a segment was said at the table."""
        if self._nearness is None or self._profile is None:
            return math.inf
        held = min(max(sorted(nearness)[-NEAR_WINDOWS:][0], 1e-6), 1 - 1e-6)
        # The network is easily taken in by one crisp voice on the television.
        rise = _decibels(spoken) - self._profile.decibels
        return math.log(held / (1 - held)) + ODDS_A_DECIBEL * (rise - SOFT_VOICE_RISES)

    def learn(
        self, *, speech: bool, followed: bool, prompting: bool, whole: bool, live: bool
    ) -> None:
        """Sound is not `whole` while echo is taken out of it, nor `live` with no microphone."""
        self._age += live
        self._prompted |= prompting
        if followed and not self._run:
            in_opening = self._age <= OPENING and not self._nearness
            self._run = _Run(not self._prompted, in_opening and (prompting or not self._prompted))
        if self._run:
            self._extend(self._run, speech and followed)
        if whole and live:
            self._unsettled.append((self._measures, speech))
        while not followed and len(self._unsettled) > UNSETTLED:
            self._settle(*self._unsettled.popleft())

    def leave_out(self) -> None:
        """The segment that has just ended was no part of the room's sound."""
        self._unsettled.clear()

    def adopt(self) -> bool:
        """Takes the talk that `lasts` for the room's, unless it is as loud as a resident."""
        run = self._run
        assert run is not None
        adopted = not self._voices or self._is_soft(run)
        if adopted:
            self._memory, self._talk, self._lull = run.measures, run.talk, 0
            self._profile, self._nearness = Profile(np.concatenate(run.measures)), Nearness()
        self._refusals = 0 if adopted else self._refusals + 1
        self.dismiss()
        return adopted

    def dismiss(self) -> None:
        self._run = None

    def resident_spoke(self, spoken: Samples) -> None:
        self._voices.append(_decibels(spoken))

    @property
    def _voice(self) -> float:
        return median(self._voices or [USUAL_VOICE])

    def _is_soft(self, run: _Run) -> bool:
        return run.decibels < self._voice - SOFTER_BY

    def _is_suspect(self, run: _Run) -> bool:
        return run.in_opening and not self._voices and (run.before_prompts or self._is_soft(run))

    def _extend(self, run: _Run, talk: bool) -> None:
        run.measures.append(self._measures)
        run.gap = 0 if talk else run.gap + 1
        if talk:
            run.talk += 1
            run.power += float(np.mean(10 ** self._measures[..., BANDS]))
        if run.gap > LONGEST_GAP:
            self.dismiss()

    def _settle(self, measures: Samples, speech: bool) -> None:
        self._memory.append(measures)
        self._talk += speech
        self._lull = 0 if speech else self._lull + 1
        if self._lull > min(max(self._talk // 2, SHORTEST_LULL), LONGEST_LULL):
            self._refusals = 0
            self._talk, self._nearness = 0, None
        self._settled += 1
        if self._settled % PROFILE_EVERY == 0:
            self._profile = Profile(np.concatenate(self._memory))
            margin = QUIET_ENOUGH_AT if self._is_loud else TOO_LOUD_WITHIN
            known = len(self._memory) > MEMORY // 4
            self._is_loud = known and self._profile.decibels > self._voice - margin
