"""Cuts a recording down to what stands above the talk or noise that runs all through it.

A recording gives no time to learn the room, as the table does, so this goes by loudness alone.
"""

import numpy as np

from shiritori_device.audio import BLOCK, Samples, levels

# Lengths are in blocks of 10 ms, and levels in decibels below the loudest syllable.
SYLLABLE = 15
LOUD = 7.5
LONGEST_DIP = 50  # between two loud syllables of one phrase
SLIGHT = 0.2  # a phrase with less than this share of the strongest one's energy is background
BEFORE, AFTER = 22, 26  # for the soft sounds that open and close a word
LONGEST_WORD = 90
SHORTEST_BACKGROUND = 30
AUDIBLE = 36.0
STANDS_OUT = 7.0


def foreground(samples: Samples) -> Samples:
    """All of it, unless there is a background: the soft end of a sentence may be a call."""
    energy = levels(samples) ** 2
    if len(energy) < SYLLABLE or not energy.any():
        return samples
    power = np.convolve(energy, np.ones(SYLLABLE), "same")
    power /= power.max()
    loud = np.flatnonzero(power > _share(LOUD))
    phrases = np.split(loud, np.flatnonzero(np.diff(loud) > LONGEST_DIP) + 1)
    strongest = max(power[phrase].sum() for phrase in phrases)
    kept = np.concatenate([p for p in phrases if power[p].sum() >= SLIGHT * strongest])
    spare = max(kept[-1] - kept[0] - LONGEST_WORD, 0) // 2  # a sentence may trail off for long
    start, end = max(kept[0] - BEFORE - spare, 0), kept[-1] + AFTER + spare
    sides = power[:start], power[end:]
    if not all(len(side) >= SHORTEST_BACKGROUND and side.max() > _share(AUDIBLE) for side in sides):
        return samples
    runs_on = max(power[:SYLLABLE].max(), power[-SYLLABLE:].max()) > _share(AUDIBLE)
    voice = power[kept[0] : kept[-1] + 1].mean()
    stands_out = np.concatenate(sides).mean() < voice * _share(STANDS_OUT)
    return samples[start * BLOCK : end * BLOCK] if runs_on and stands_out else samples


def _share(decibels: float) -> float:
    return float(10 ** (-decibels / 10))
