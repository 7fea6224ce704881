"""Learns what goes on behind the table, so that only a voice that stands out is followed."""

import math
from collections import deque
from statistics import median

import numpy as np

from shiritori_device.audio import RATE, WINDOW, Samples, silence, speech_level
from shiritori_device.sound.foreground import HOP, Nearness, Profile, measured


def _windows(seconds: float) -> int:
    return round(seconds * RATE / WINDOW)


def _decibels(spoken: Samples) -> float:
    return 20 * math.log10(speech_level(spoken) + 1e-9)


MEMORY = _windows(20)
PROFILE_EVERY = _windows(1)
UNSETTLED = _windows(0.4)  # the latest windows may yet turn out to lead into an answer

# Talk that is there as the sitting opens, and goes on for longer than a word, is the room's.
OPENING = _windows(3)
OPENING_TALK, OPENING_GAP = _windows(2.2), _windows(1.25)
# Later, it must go on for longer than a resident's sentence, and be softer than the resident.
LASTING_TALK, LASTING_GAP = _windows(20), _windows(3)
SOFTER_BY = 5.0
# Talk has stopped after a lull half as long as it was, within these limits.
SHORTEST_LULL, LONGEST_LULL = _windows(3), _windows(30)

NEAR_WINDOWS = 3  # so many must reach a probability, for a stretch to have it
SOFT_VOICE_RISES = 6.0  # decibels over the background
ODDS_A_DECIBEL = 0.5

USUAL_VOICE = -24.0  # dBFS, until a resident has been heard
TOO_LOUD_WITHIN, QUIET_ENOUGH_AT = 7.5, 9.5  # decibels under the residents' voices
KEPT_VOICES = 9


class Background:
    """Call `nearness` and then `learn` for each window. It lasts for one sitting."""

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
        # What has been followed without a long gap: a resident, unless it goes on and on.
        self._run: deque[Samples] = deque(maxlen=MEMORY)
        self._run_talk = self._run_gap = 0
        self._run_opened_sitting = False

    @property
    def too_loud(self) -> bool:
        return self._is_loud or self._refusals >= 2

    @property
    def undecided(self) -> bool:
        """Whether the talk that the sitting opened on may yet prove to be the room's."""
        return bool(self._run) and self._run_opened_sitting

    @property
    def lasts(self) -> bool:
        """Whether what is being followed has gone on for too long to be a resident."""
        return self._run_talk >= (OPENING_TALK if self._run_opened_sitting else LASTING_TALK)

    def nearness(self, window: Samples) -> float:
        """With no talk behind, every voice is at the table, however soft."""
        self._measures = measured(np.concatenate([self._before, window]))
        self._before = window[-HOP:]
        if self._nearness is None or self._profile is None:
            return 1.0
        return self._nearness(self._profile.compared(self._measures)[0])

    def standing(self, nearness: list[float], spoken: Samples) -> float:
        """The log odds that a stretch was said at the table."""
        if self._nearness is None or self._profile is None:
            return math.inf
        held = min(max(sorted(nearness)[-NEAR_WINDOWS:][0], 1e-6), 1 - 1e-6)
        # The network is easily taken in by one crisp voice on the television.
        rise = _decibels(spoken) - self._profile.decibels
        return math.log(held / (1 - held)) + ODDS_A_DECIBEL * (rise - SOFT_VOICE_RISES)

    def learn(self, *, speech: bool, followed: bool, whole: bool, live: bool) -> None:
        """Sound is not `whole` while echo is taken out of it, nor `live` with no microphone."""
        self._age += live
        self._extend_run(speech and followed, followed)
        if whole and live:
            self._unsettled.append((self._measures, speech))
        while not followed and len(self._unsettled) > UNSETTLED:
            self._settle(*self._unsettled.popleft())

    def leave_out(self) -> None:
        """The stretch that has just ended was no part of the room's sound."""
        self._unsettled.clear()

    def adopt(self) -> bool:
        """Takes the talk that `lasts` for the room's, unless it is as loud as a resident."""
        profile = Profile(np.concatenate(self._run))
        adopted = not self._voices or profile.decibels < self._voice - SOFTER_BY
        if adopted:
            self._memory = self._run.copy()
            self._talk, self._lull = self._run_talk, 0
            self._profile, self._nearness = profile, Nearness()
        self._refusals = 0 if adopted else self._refusals + 1
        self.dismiss()
        return adopted

    def dismiss(self) -> None:
        self._run.clear()
        self._run_talk = self._run_gap = 0

    def resident_spoke(self, spoken: Samples) -> None:
        self._voices.append(_decibels(spoken))

    @property
    def _voice(self) -> float:
        return median(self._voices or [USUAL_VOICE])

    def _extend_run(self, talk: bool, followed: bool) -> None:
        if not self._run:
            if not followed:
                return
            self._run_opened_sitting = self._age <= OPENING and not self._nearness
        self._run.append(self._measures)
        self._run_talk += talk
        self._run_gap = 0 if talk else self._run_gap + 1
        if self._run_gap > (OPENING_GAP if self._run_opened_sitting else LASTING_GAP):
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
