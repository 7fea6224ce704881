"""One Whisper model, asked about a few seconds of sound rather than thirty."""

import ctypes
import json
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray

from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.tokens import END_OF_WORD, PROMPT, is_kana, text_of, tokenizer_for

# In frames of 10 ms. With a shorter window, or less silence after the speech, the decoder loops.
SHORTEST_WINDOW = 500
SILENCE_AFTER = 300
PEAK_LEVEL = 0.5
TOKENS_A_SECOND = 7
SPARE_TOKENS = 3
SCORED_AT_ONCE = 2  # each spelling needs its own copy of all that the decoder attends to
HISS_STRIDE = 16  # hiss is all alike, so a few of its frames do for the rest
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MEL = FeatureExtractor()

Array = NDArray[np.float32]


class Decoding(NamedTuple):
    texts: list[str]  # likeliest first
    log_probabilities: list[float]
    no_speech: float


def keep_freed_memory() -> None:
    """glibc hands each large buffer back to the kernel, and faulting it in again is slow."""
    with suppress(AttributeError):  # not glibc
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=threads
        )
        vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self._ids = {token: place for place, token in enumerate(vocabulary)}
        self._tokenizer = tokenizer_for(self._ids, folder / "tokenizer.json")
        self._prompt = [self._ids[token] for token in PROMPT]
        end = self._ids[END_OF_WORD]  # followed by the end of the text, and then by the markers
        self._not_text = [end, *range(end + 2, len(vocabulary))]
        self._not_kana = self._not_text + [i for i in range(end) if not is_kana(vocabulary[i])]
        hiss = np.random.default_rng(0).normal(size=RATE).astype(np.float32)
        self._hiss = self.encode(hiss)[:, ::HISS_STRIDE]

    def glance(self, samples: Samples) -> Array:
        """The frames of the speech alone: enough for a reader, but not for the decoder."""
        return self._encode(_spectrogram(samples)).squeeze(0)

    def encode(self, samples: Samples) -> Array:
        mel = _spectrogram(samples)
        silence = max(SILENCE_AFTER, SHORTEST_WINDOW - mel.shape[1])
        return self._encode(np.pad(mel, ((0, 0), (0, silence)), constant_values=mel.min()))

    def _encode(self, mel: Array) -> Array:
        return np.array(self._model.encode(_view(mel[None])))

    def decode(
        self, encoded: Array, seconds: float, beams: int, kana_only: bool = False
    ) -> Decoding:
        most_tokens = SPARE_TOKENS + math.ceil(TOKENS_A_SECOND * seconds)
        (result,) = self._model.generate(
            _view(encoded),
            [self._prompt],
            beam_size=beams,
            num_hypotheses=beams,
            length_penalty=0,
            max_length=2 * most_tokens,  # CTranslate2 keeps half for the prompt
            suppress_tokens=self._not_kana if kana_only else self._not_text,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return Decoding(list(map(text_of, result.sequences)), result.scores, result.no_speech_prob)

    def likelihoods(self, encoded: Array, spellings: Sequence[str]) -> list[float]:
        """The log probability that the model would write just this, for each spelling."""
        results = []
        for first in range(0, len(spellings), SCORED_AT_ONCE):
            batch = spellings[first : first + SCORED_AT_ONCE]
            results += self._model.align(
                _view(np.repeat(encoded, len(batch), axis=0)),
                self._prompt[:-1],  # `align` adds the last marker itself
                [self._token_ids(spelling) for spelling in batch],
                num_frames=2,  # the timings aren't wanted, so they get as little work as possible
                median_filter_width=1,
            )
        return [float(np.log(np.maximum(r.text_token_probs, 1e-12)).sum()) for r in results]

    def habits(self, spellings: Sequence[str]) -> list[float]:
        """The same after hearing only hiss: how much the model likes to write each anyway."""
        return self.likelihoods(self._hiss, spellings)

    def _token_ids(self, spelling: str) -> list[int]:
        return [*self._tokenizer.encode(spelling).ids, self._ids[END_OF_WORD]]


def _spectrogram(samples: Samples) -> Array:
    """At a fixed level, so that a quiet voice looks like any other."""
    gain = np.float32(PEAK_LEVEL / max(float(np.abs(samples).max()), 1e-4))
    return np.asarray(_MEL(samples * gain, padding=RATE // 20))


def _view(array: Array) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))
