"""Open JTalk, offline."""

import numpy as np
import pyopenjtalk
from pyopenjtalk.types import NJDFeature

from shiritori_device.audio import RATE, Samples, silence

LOUDNESS = 0.16  # the RMS of voiced sound, which leaves its peaks just enough room
AUDIBLE = 0.02  # of the loudest moment
BLOCK = RATE // 100
MARGIN = 3  # blocks kept on either side, for a breathy start or end


def synthesise(text: str, speed: float = 1.0, pitch: float = 0.0) -> Samples:
    """Blocks. `pitch` is in semitones."""
    return voiced(analyse(text), speed, pitch)


def analyse(text: str) -> list[NJDFeature]:
    # The two extras would each load a model, to settle readings that a Ruby already gives.
    words: list[NJDFeature] = pyopenjtalk.run_frontend(
        text, use_sudachi_kanji_yomi=False, predict_nani=False
    )
    return words


def voiced(words: list[NJDFeature], speed: float, pitch: float) -> Samples:
    """Speech at an even loudness, with no silence before or after it."""
    labels = pyopenjtalk.make_label(words)
    if not labels:
        return silence(0)
    wave, rate = pyopenjtalk.synthesize(labels, speed, pitch)
    count = len(wave) * RATE // rate // BLOCK * BLOCK
    resampled = np.fft.irfft(np.fft.rfft(wave, count * rate // RATE), count)
    blocks = resampled.reshape(-1, BLOCK)
    levels = np.sqrt(np.mean(blocks**2, axis=1))
    audible = np.flatnonzero(levels > AUDIBLE * levels.max())
    level = np.sqrt(np.mean(levels[levels > 0.1 * levels.max()] ** 2))
    kept = blocks[max(audible[0] - MARGIN, 0) : audible[-1] + MARGIN + 1].ravel()
    return np.asarray(kept * min(LOUDNESS / level, 0.98 / np.abs(kept).max()), dtype=np.float32)
