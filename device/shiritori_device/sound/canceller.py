"""Takes the device's own sound out of the microphone's, and leaves a resident's voice whole.

WebRTC's canceller removes any echo, but muffles whoever speaks at the same time. So a model of
the room subtracts what it can first, and a voice that stands clear of the rest goes round it.
Both spoil a voice before they have learnt the room, so neither is used until there is an echo.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from shiritori_device.audio import BLOCK, QUIET, RATE, Samples

# Given a block as played and a block as heard, returns the second with no echo left in it.
Suppress = Callable[[Samples, Samples], Samples]

# All of these count blocks.
ROOM_LENGTH = 60  # the card's delay and the room's reverberation together
ECHO_LASTS = 100
LEAK_MEMORY = 400
LEAK_KNOWN_AFTER = 100
VOICE_LASTS = 30
MOST_UNPAIRED, USUALLY_UNPAIRED = 30, 4
SEARCHED, SEARCH_EVERY = 150, 10
TRIAL = 500

STANDS_CLEAR = 3.0  # times the echo that usually gets past the model
ROOM_CHANGE = 0.0005  # how far the room is expected to drift in one block
FIRST_DOUBT = 0.05
ECHO_PEAK = 18.0  # standard deviations; another voice reaches about 15 by chance
ECHO_EXPLAINED = 1.5  # decibels that the room's model takes away, over half a second


class RoomModel:
    """A Kalman filter over the spectra of the last blocks played."""

    def __init__(self) -> None:
        shape = (ROOM_LENGTH, BLOCK + 1)
        self._played = np.zeros(shape, np.complex64)
        self._response = np.zeros(shape, np.complex64)
        self._doubt = np.full(shape, FIRST_DOUBT, np.float32)
        self._noise = np.zeros(BLOCK + 1, np.float32)
        self._last = np.zeros(BLOCK, np.float32)

    def without_echo(self, played: Samples, heard: Samples) -> Samples:
        self._played[1:] = self._played[:-1]
        self._played[0] = np.fft.rfft(np.concatenate([self._last, played]))
        self._last = played
        rest = heard - np.fft.irfft((self._played * self._response).sum(axis=0))[BLOCK:]
        self._learn(np.fft.rfft(np.concatenate([np.zeros_like(rest), rest])))
        return np.asarray(rest, np.float32)

    def _learn(self, error: np.ndarray) -> None:
        self._noise = 0.7 * self._noise + 0.3 * np.abs(error) ** 2
        power = np.abs(self._played) ** 2
        gain = self._doubt / ((self._doubt * power).sum(axis=0) + 2 * self._noise + 1e-8)
        taps = np.fft.irfft(self._response + gain * self._played.conj() * error)
        self._response[:] = np.fft.rfft(taps[:, :BLOCK], 2 * BLOCK)
        self._doubt *= (1 - ROOM_CHANGE) * (1 - gain * power / 2)
        self._doubt += ROOM_CHANGE * np.abs(self._response) ** 2


class EchoSearch:
    """A speakerphone or a browser that cancels its own echo leaves none to find."""

    def __init__(self) -> None:
        self.found = False
        self._pairs: deque[tuple[Samples, Samples]] = deque(maxlen=SEARCHED)
        self._count = 0
        self._explained = 0.0

    @property
    def on_trial(self) -> bool:
        """The first prompt is searched closely. Later ones only cheaply, for a speaker moved."""
        return self._count < TRIAL

    def look(self, played: Samples, heard: Samples) -> None:
        """For the direct sound, which shows at once."""
        self._pairs.append((played, heard))
        self._count += 1
        if self._count % (SEARCH_EVERY if self.on_trial else SEARCHED) == 0:
            self.found |= self._peak() > ECHO_PEAK

    def weigh(self, heard: Samples, rest: Samples) -> None:
        """A blurred echo shows only once the room's model has learnt it."""
        taken_away = 10 * np.log10((heard @ heard + 1e-7) / (rest @ rest + 1e-7))
        self._explained += 0.02 * (float(np.clip(taken_away, -10, 10)) - self._explained)
        self.found |= self._explained > ECHO_EXPLAINED

    def _peak(self) -> float:
        """Of the correlation at every delay up to a second, with all frequencies made equal."""
        played, heard = map(np.concatenate, zip(*self._pairs, strict=True))
        # Both are cut off at the same moments, which would pass for an echo with no delay.
        faded = heard * np.hanning(len(heard)) ** 0.5
        cross = np.fft.rfft(faded, 2**15) * np.fft.rfft(played, 2**15).conj()
        correlation = np.fft.irfft(cross / (np.abs(cross) + 1e-9))[:RATE]
        return float(np.abs(correlation).max() / (correlation.std() + 1e-12))


class Canceller:
    def __init__(self, suppress: Suppress) -> None:
        self._suppress = suppress
        self._room = RoomModel()
        self._search = EchoSearch()
        self._unpaired: deque[Samples] = deque(maxlen=MOST_UNPAIRED)
        self._played_levels = deque([0.0], maxlen=ECHO_LASTS)
        self._leaks: deque[float] = deque(maxlen=LEAK_MEMORY)
        self._voice_left = 0
        self._paired = False

    @property
    def at_work(self) -> bool:
        return self._search.found and any(self._played_levels)

    def played(self, block: Samples) -> None:
        self._unpaired.append(block)
        self._played_levels.append(float(np.linalg.norm(block)))

    def cleaned(self, block: Samples) -> Samples:
        played, loudest = self._paired_block(), max(self._played_levels)
        if not loudest:
            return block
        if not self._search.found:
            self._search.look(played, block)
            if not self._search.on_trial:
                return block
        rest = self._room.without_echo(played, block)
        suppressed = self._suppress(played, rest)
        holds_a_voice = self._holds_a_voice(float(np.linalg.norm(rest)) / loudest)
        if not self._search.found:
            self._search.weigh(block, rest)
            return block
        return rest if holds_a_voice else suppressed

    def _paired_block(self) -> Samples:
        """What played as this block was heard. The speaker may have had a head start."""
        if not self._paired or len(self._unpaired) == MOST_UNPAIRED:
            self._paired = True
            while len(self._unpaired) > USUALLY_UNPAIRED:
                self._unpaired.popleft()
        return self._unpaired.popleft() if self._unpaired else QUIET

    def _holds_a_voice(self, leak: float) -> bool:
        self._leaks.append(leak)
        usual = sorted(self._leaks)[len(self._leaks) * 3 // 4]
        stands_clear = len(self._leaks) > LEAK_KNOWN_AFTER and leak > STANDS_CLEAR * usual
        self._voice_left = VOICE_LASTS if stands_clear else max(self._voice_left - 1, 0)
        return self._voice_left > 0
