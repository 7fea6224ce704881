"""Hears one answer. The small model is asked only when the base model leaves doubt."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import plain_words
from shiritori_device.audio import RATE, Samples, silence
from shiritori_device.hearing.decision import MOST_CANDIDATES, TAKE, certainty, decide
from shiritori_device.hearing.models import PROFILES, model_folder, require_models
from shiritori_device.hearing.opinion import Opinion
from shiritori_device.hearing.phoneme_reader import load_reader
from shiritori_device.hearing.ranking import (
    Weights,
    is_unrivalled,
    load_weights,
    rank_finely,
    rank_roughly,
)
from shiritori_device.hearing.whisper import Whisper, keep_freed_memory
from shiritori_device.language.utterance import Expectation, Intent, Outcome, Utterance

LONGEST_SECONDS = 12  # of anything longer, the end is heard: an answer follows the musing
LIKELY_CALL = 0.5  # no second opinion may talk the device out of this
MOST_THREADS = 4
LEAST_FAMILIARITY = 4  # of 5


@dataclass(frozen=True)
class Attempt:
    utterance: Utterance
    # It sounds unfinished, so the caller should wait a little for more.
    may_continue: bool = False
    # The likeliest readings, to be pooled with a repeat.
    probabilities: Mapping[str, float] = field(default_factory=dict)


def threads() -> int:
    return min(len(os.sched_getaffinity(0)), MOST_THREADS)


class Recogniser:
    """Keeps nothing from one call to the next, so a result may be thrown away."""

    def __init__(self, settings: Settings, spare_cores: int = 0) -> None:
        require_models(settings)
        self._models = {
            size: _load(settings, size, max(threads() - spare_cores, 1))
            for size in PROFILES[settings.hearing_profile]
        }
        keep_freed_memory()
        self.exercise(silence(0.5))
        _everyday_beginnings()

    def hear(
        self, samples: Samples, expectation: Expectation, earlier: Attempt | None = None
    ) -> Attempt:
        """Blocks while the models work."""
        return listen(self._models, load_weights(), samples, expectation, earlier)

    def exercise(self, samples: Samples) -> None:
        """Does the work of a hard word, with every model: for warming up, and for timing."""
        listen(self._models, load_weights(), samples, Expectation(), settled=float("inf"))


def listen(
    models: Mapping[str, Whisper],
    weights: Weights,
    samples: Samples,
    expectation: Expectation,
    earlier: Attempt | None = None,
    settled: float = TAKE,
) -> Attempt:
    if not samples.size:
        return Attempt(Utterance(Outcome.NONE))
    before = earlier.probabilities if earlier and expectation.retry else {}
    opinions = {}
    for size, whisper in models.items():
        opinion = Opinion(whisper, load_reader(size), samples[-LONGEST_SECONDS * RATE :])
        opinions[size] = opinion
        rough = rank_roughly(opinions, expectation, before, weights)
        is_easy = not before and is_unrivalled(rough, opinion)
        ranking = rough if is_easy else rank_finely(rough, opinions, weights)
        utterance = decide(ranking, opinion, expectation)
        if utterance.outcome is Outcome.HELP and utterance.confidence >= LIKELY_CALL:
            break
        # `base` now and then takes a clear わからない for no speech at all.
        if (utterance.readings or utterance.intent) and certainty(ranking) >= settled:
            break
    likeliest = {c.reading: p for c, p in ranking.likeliest()[:MOST_CANDIDATES]}
    return Attempt(utterance, _may_continue(utterance, expectation), likeliest)


def _may_continue(utterance: Utterance, expectation: Expectation) -> bool:
    if utterance.outcome is Outcome.WORD:
        sound = kana.sound(utterance.readings[0])
        return len(kana.morae(sound)) == 1 or sound in _unfinished(expectation.favoured)
    if utterance.intent is Intent.YES:
        return not expectation.question  # ええ and うん are then fillers
    is_unclear = utterance.outcome in (Outcome.CONFIRM, Outcome.AGAIN)
    return is_unclear or utterance.intent is Intent.THINKING


@lru_cache(maxsize=4)
def _unfinished(favoured: frozenset[str]) -> frozenset[str]:
    """Beginnings of words that are likelier answers than the beginning is: さく, but not ねこ."""
    in_theme = set(map(kana.sound, favoured))
    return frozenset((_everyday_beginnings() | _beginnings(in_theme)) - in_theme)


@cache
def _everyday_beginnings() -> set[str]:
    readings = [word.reading for word in plain_words()]
    entries = filter(None, map(load_lexicon().entry, readings))
    familiar = (
        kana.sound(entry.reading) for entry in entries if entry.familiarity >= LEAST_FAMILIARITY
    )
    return _beginnings(familiar) - set(map(kana.sound, readings))


def _beginnings(sounds: Iterable[str]) -> set[str]:
    return {sound[:length] for sound in sounds for length in range(1, len(sound))}


def _load(settings: Settings, size: str, cores: int) -> Whisper:
    folder = model_folder(settings, size)
    try:
        return Whisper(folder, cores)
    except Exception as error:  # CTranslate2 and the tokenizer raise nothing more particular.
        raise Refusal(
            f"The speech model in {folder} is damaged. Delete that folder and run "
            "`shiritori setup`."
        ) from error
