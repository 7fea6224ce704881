"""Writes down a sentence, with faster-whisper."""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.transcribe import Segment
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Tokenizer, decoders, models

from shiritori_device.audio import BLOCK, RATE, Samples
from shiritori_device.hearing.encoder import levelled

# In frames of 10 ms. With a shorter window, or less silence after the speech, the decoder loops.
SHORTEST_WINDOW, SILENCE_AFTER = 500, 300
TOKENS_A_SECOND, SPARE_TOKENS = 7, 3
BEAMS = 1
PROMPT = ("<|startoftranscript|>", "<|ja|>", "<|transcribe|>", "<|notimestamps|>")
END_OF_TEXT = "<|endoftext|>"
NO_SPEECH = 0.5  # Whisper's own estimate: speech stays well below it
INDISTINCT = -2.5  # the log probability of a transcript
LONGEST_GUST = 7  # characters
BREATHY = 0.7
FRAME = 4 * BLOCK
PITCH_PERIODS = np.arange(RATE // 500, RATE // 70)
_STUTTER = re.compile(r"(.{1,3}?)\1{3,}")
_LOOP = re.compile(r"(?P<unit>.{2,}?|[一-鿿])(、?(?P=unit))+、?(?P<rest>.*)")


class Transcriber(WhisperModel):  # type: ignore[misc]
    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)
        # The model keeps only its Japanese tokens, so they have new numbers.
        ids = {t: n for n, t in enumerate(json.loads((folder / "vocabulary.json").read_bytes()))}
        self.hf_tokenizer = Tokenizer(models.BPE(ids, merges=[]))
        self.hf_tokenizer.decoder = decoders.ByteLevel()
        self._ids = ids
        self._markers = [ids[token] for token in ids if "<|" in token and token != END_OF_TEXT]

    def get_prompt(self, *_: object, **__: object) -> list[int]:
        """With so few tokens, the model would be taken for one that knows only English."""
        return [self._ids[token] for token in PROMPT]

    def encode(self, features: Samples) -> Any:
        """`transcribe` pads every sentence to 30 seconds, and most of its time would go on that."""
        mel = features[:, : np.flatnonzero(features.any(axis=0))[-1] + 1]
        silence = max(SILENCE_AFTER, SHORTEST_WINDOW - mel.shape[1])
        return super().encode(np.pad(mel, ((0, 0), (0, silence)), constant_values=mel.min()))

    def transcript(self, samples: Samples) -> str:
        """Of 25 seconds at most. Empty for noise."""
        most_tokens = SPARE_TOKENS + math.ceil(TOKENS_A_SECOND * len(samples) / RATE)
        segments, _ = self.transcribe(
            levelled(samples),
            beam_size=BEAMS,
            temperature=0,
            without_timestamps=True,
            suppress_tokens=[*self._markers],
            max_new_tokens=2 * most_tokens,  # CTranslate2 keeps half for the prompt
        )
        text = "".join(each.text for each in segments if not _is_noise(each, samples))
        return _said_once(text.replace("\ufffd", "").strip("、"))


def _is_noise(segment: Segment, samples: Samples) -> bool:
    """A sneeze or a cough is both breathy and indistinct. A hoarse はい is only breathy."""
    is_indistinct = segment.avg_logprob * (len(segment.tokens) + 1) < INDISTINCT
    length = len(_STUTTER.sub(r"\1", segment.text))  # The decoder loops on a hiss.
    is_gust = is_indistinct and length <= LONGEST_GUST and _voicing(samples) < BREATHY
    return bool(is_gust or segment.no_speech_prob >= NO_SPEECH)


def _voicing(samples: Samples) -> float:
    """The share of the energy that repeats at a pitch: near 1 for a vowel, and less for a gust."""
    frames = sliding_window_view(np.pad(samples, (0, FRAME)), FRAME)[::BLOCK]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames, 1024)) ** 2)
    repeating = likeness[:, PITCH_PERIODS] / (1 - PITCH_PERIODS / FRAME)
    return float(repeating.max(axis=1).sum() / max(likeness[:, 0].sum(), 1e-12))


def _said_once(text: str) -> str:
    """A resident may repeat themselves, and so may a looping decoder."""
    loop = _LOOP.fullmatch(text)
    return loop["unit"] if loop and loop["unit"].startswith(loop["rest"]) else text
