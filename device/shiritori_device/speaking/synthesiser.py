"""Open JTalk, offline."""

from itertools import dropwhile

import numpy as np
import pyopenjtalk
from pyopenjtalk.types import NJDFeature

from shiritori_device.audio import BLOCK, RATE, Samples, levels, silence

LOUDNESS = 0.16  # the RMS of voiced sound, which leaves its peaks just enough room
AUDIBLE = 0.02  # of the loudest moment
MARGIN = 3  # blocks kept on either side, for a breathy start or end
LEAD_IN = "それでは、"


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
    labels = _labels(words)
    if not labels:
        return silence(0)
    wave, rate = pyopenjtalk.synthesize(labels, speed, pitch)
    count = len(wave) * RATE // rate // BLOCK * BLOCK
    samples = np.fft.irfft(np.fft.rfft(wave, count * rate // RATE), count).astype(np.float32)
    level = levels(samples)
    audible = np.flatnonzero(level > AUDIBLE * level.max())
    loudness = np.sqrt(np.mean(level[level > 0.1 * level.max()] ** 2))
    kept = samples[max(audible[0] - MARGIN, 0) * BLOCK : (audible[-1] + MARGIN + 1) * BLOCK]
    return np.asarray(kept * min(LOUDNESS / loudness, 0.98 / np.abs(kept).max()))


def _labels(words: list[NJDFeature]) -> list[str]:
    """The voice starts a sentence on a breath, which turns う into ふ. So a word that must be
    heard exactly is planned as if it followed a comma, and only what follows that is said.
    """
    if not (words and words[0]["is_reading_protected"]):
        return list(pyopenjtalk.make_label(words))
    first = words[0].copy()
    first["chain_flag"] = 0
    labels = pyopenjtalk.make_label([*analyse(LEAD_IN), first, *words[1:]])
    return list(dropwhile(lambda label: "-pau+" not in label, labels))
