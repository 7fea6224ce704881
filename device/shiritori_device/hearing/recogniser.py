"""Hears one answer: a word in one pass of the encoder, and a sentence through Whisper too."""

import ctypes
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_core.words import kana
from shiritori_device.audio import RATE, Samples, silence
from shiritori_device.hearing.encoder import WEIGHTS, Encoder
from shiritori_device.hearing.models import model_folder, require_models
from shiritori_device.hearing.phonemes import Phonemes
from shiritori_device.hearing.scoring import scored, with_transcript
from shiritori_device.hearing.transcriber import Transcriber
from shiritori_device.hearing.vocabulary import load_vocabulary
from shiritori_device.language.scores import Reading, SpeechScores
from shiritori_device.language.understanding import understand_speech
from shiritori_device.language.utterance import Expectation, Utterance

LONGEST_WORD = 5 * RATE  # with the room's talk on either side of it
LONGEST_SENTENCE = 25 * RATE  # of anything longer, the end is heard: an answer follows the musing
MARGIN = RATE // 2
# Speech is written down when it is so likely to be on no list, and has so many morae.
UNLISTED, SHORTEST_SENTENCE = 0.3, 3
MOST_THREADS = 4
WARMING_SENTENCE = "今日はいいお天気ですね"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


@dataclass(frozen=True)
class Attempt:
    utterance: Utterance
    readings: tuple[Reading, ...] = ()  # to be pooled with a repeat


def threads() -> int:
    return min(len(os.sched_getaffinity(0)), MOST_THREADS)


class Recogniser:
    """Keeps nothing from one call to the next, so a result may be thrown away."""

    def __init__(self, settings: Settings, spare_cores: int = 0, weights: Path = WEIGHTS) -> None:
        require_models(settings)
        load_vocabulary()  # first, so that the models reuse the memory that building it took
        cores, folder = max(threads() - spare_cores, 1), model_folder(settings)
        self._encoder = Encoder(cores, weights)
        try:
            self.transcriber = Transcriber(folder, cores)
        except Exception as error:  # CTranslate2 and the tokenizer raise nothing more particular.
            raise Refusal(
                f"The speech model in {folder} is damaged. Delete that folder and run "
                "`shiritori setup`."
            ) from error
        _keep_freed_memory()
        # So that no call waits for something to load.
        self.hear(silence(0.5), Expectation())
        understand_speech(SpeechScores(transcript=WARMING_SENTENCE), Expectation())

    def hear(
        self, samples: Samples, expectation: Expectation, earlier: Attempt | None = None
    ) -> Attempt:
        """Blocks while the models work."""
        scores = self.scores(samples, expectation, earlier.readings if earlier else ())
        return Attempt(understand_speech(scores, expectation), scores.readings)

    def scores(
        self, samples: Samples, expectation: Expectation, earlier: tuple[Reading, ...] = ()
    ) -> SpeechScores:
        if len(samples) > LONGEST_WORD:
            transcript = self.transcriber.transcript(samples[-LONGEST_SENTENCE:])
            return SpeechScores(silence=float(not transcript), transcript=transcript)
        heard = self._encoder.read(samples)
        scores = scored(heard, expectation, earlier)
        if scores.unlisted < UNLISTED or len(kana.morae(scores.sounded)) < SHORTEST_SENTENCE:
            return scores
        transcript = self.transcriber.transcript(_spoken(samples, heard))
        return with_transcript(scores, transcript, expectation)


def _spoken(samples: Samples, heard: Phonemes) -> Samples:
    """Whisper would write down the television too."""
    return samples[max(heard.spoken[0] - MARGIN, 0) : heard.spoken[-1] + MARGIN]


def _keep_freed_memory() -> None:
    """glibc hands each large buffer back to the kernel, and faulting it in again is slow."""
    with suppress(AttributeError):  # not glibc
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)
