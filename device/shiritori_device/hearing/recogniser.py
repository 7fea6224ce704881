"""Hears one answer, with no more work than it needs.

A glance settles an easy word. Failing that, each model in turn writes down what it hears, until
one is sure. A sentence goes straight to the best model.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_core.words import kana
from shiritori_device.audio import RATE, Samples, silence
from shiritori_device.hearing.candidates import load_vocabulary
from shiritori_device.hearing.decision import (
    AMID_TALK,
    MOST_CANDIDATES,
    certainty,
    decide,
    taken,
)
from shiritori_device.hearing.models import PROFILES, model_folder, require_models
from shiritori_device.hearing.opinion import (
    LONGEST_WORD_MORAE,
    LONGEST_WORD_SECONDS,
    NO_SPEECH,
    Opinion,
    meaning_in,
)
from shiritori_device.hearing.phoneme_reader import PhonemeReader, Phonemes, load_reader
from shiritori_device.hearing.ranking import (
    Ranking,
    Weights,
    is_clear_at_a_glance,
    is_unrivalled,
    load_weights,
    rank_finely,
    rank_roughly,
)
from shiritori_device.hearing.sentences import SENTENCE_BEAMS, as_a_sentence
from shiritori_device.hearing.whisper import Whisper, keep_freed_memory
from shiritori_device.language.utterance import Expectation, Outcome, Utterance

LONGEST_SECONDS = 25  # of anything longer, the end is heard: an answer follows the musing
SETTLED = 0.95  # anything this sure needs no second opinion
MOST_THREADS = 4
WARMING_SENTENCE = "今日はいいお天気ですね"


@dataclass(frozen=True)
class Attempt:
    utterance: Utterance
    # The likeliest readings, to be pooled with a repeat.
    probabilities: Mapping[str, float] = field(default_factory=dict)


def threads() -> int:
    return min(len(os.sched_getaffinity(0)), MOST_THREADS)


class Model(NamedTuple):
    whisper: Whisper
    reader: PhonemeReader


class Recogniser:
    """Keeps nothing from one call to the next, so a result may be thrown away."""

    def __init__(self, settings: Settings, spare_cores: int = 0) -> None:
        require_models(settings)
        load_vocabulary()  # first, so that the models reuse the memory that building it took
        self._models = {
            size: Model(_load(settings, size, max(threads() - spare_cores, 1)), load_reader(size))
            for size in PROFILES[settings.hearing_profile]
        }
        keep_freed_memory()
        self.exercise(silence(0.5))
        meaning_in(WARMING_SENTENCE, Expectation())  # so that no call waits for it to load

    def hear(
        self, samples: Samples, expectation: Expectation, earlier: Attempt | None = None
    ) -> Attempt:
        """Blocks while the models work."""
        return listen(self._models, load_weights(), samples, expectation, earlier)

    def exercise(self, samples: Samples) -> None:
        """Does the work of a hard word, with every model: for warming up, and for timing."""
        glance = glance_at(samples, self._models)
        for _ in rankings(glance, self._models, load_weights(), samples, Expectation(), {}):
            pass


def listen(
    models: Mapping[str, Model],
    weights: Weights,
    samples: Samples,
    expectation: Expectation,
    earlier: Attempt | None = None,
) -> Attempt:
    if not samples.size:
        return Attempt(Utterance(Outcome.NONE))
    if len(samples) <= LONGEST_WORD_SECONDS * RATE:
        glance = glance_at(samples, models)
        before = earlier.probabilities if earlier and expectation.retry else {}
        ranking = rank_roughly(glance, {}, expectation, before, weights)
        if is_clear_at_a_glance(ranking, glance) and _is_only_a_word(taken(ranking), expectation):
            return _attempt(taken(ranking), ranking)
        if glance.morae <= LONGEST_WORD_MORAE:
            stages = rankings(glance, models, weights, samples, expectation, before)
            return _first_settled(stages, expectation)
    *_, best = models.values()
    opinion = Opinion(*best, samples[-LONGEST_SECONDS * RATE :], expectation, SENTENCE_BEAMS)
    return _attempt(as_a_sentence(opinion, expectation), None)


def glance_at(samples: Samples, models: Mapping[str, Model]) -> Phonemes:
    whisper, reader = next(iter(models.values()))
    return reader.read(whisper.glance(samples))


def rankings(
    glance: Phonemes,
    models: Mapping[str, Model],
    weights: Weights,
    samples: Samples,
    expectation: Expectation,
    before: Mapping[str, float],
) -> Iterator[tuple[Ranking, Opinion]]:
    """Each costs more work than the one before it, and uses all the evidence so far."""
    opinions = {}
    for size, model in models.items():
        opinions[size] = opinion = Opinion(*model, samples, expectation)
        rough = rank_roughly(glance, opinions, expectation, before, weights)
        yield rough, opinion
        yield rank_finely(rough, opinions, weights), opinion


def _first_settled(stages: Iterable[tuple[Ranking, Opinion]], expectation: Expectation) -> Attempt:
    faint_call = None
    for ranking, opinion in stages:
        utterance = decide(ranking, opinion, expectation)
        if _is_settled(utterance, ranking, opinion):
            return _attempt(utterance, ranking)
        if ranking.is_scored and utterance.outcome is Outcome.HELP:
            faint_call = utterance
    if faint_call:  # It takes a sure second opinion to talk the device out of asking.
        return _attempt(faint_call, ranking)
    is_made_out = utterance.intent or utterance.confidence >= AMID_TALK
    if opinion.guesses[0].is_sentence and not is_made_out:
        utterance = replace(as_a_sentence(opinion, expectation), candidates=utterance.candidates)
    return _attempt(utterance, ranking)


def _is_settled(utterance: Utterance, ranking: Ranking, opinion: Opinion) -> bool:
    if not ranking.is_scored:
        # A word invented out of noise has no rivals either.
        return is_unrivalled(ranking) and opinion.no_speech < NO_SPEECH
    if utterance.outcome is Outcome.HELP and not utterance.doubtful:
        return True
    # `base` now and then takes a clear わからない for no speech at all.
    return bool(utterance.readings or utterance.intent) and certainty(ranking) >= SETTLED


def _is_only_a_word(utterance: Utterance, expectation: Expectation) -> bool:
    """めまい is a noun too, but it takes a transcript to know what is meant by it."""
    is_refused = kana.sound(utterance.readings[0]) in map(kana.sound, expectation.refused)
    if is_refused or expectation.choices:
        return False
    return meaning_in(utterance.text, expectation).intent is None


def _attempt(utterance: Utterance, ranking: Ranking | None) -> Attempt:
    likeliest = ranking.likeliest()[:MOST_CANDIDATES] if ranking else []
    probabilities = {candidate.reading: probability for candidate, probability in likeliest}
    return Attempt(utterance, probabilities)


def _load(settings: Settings, size: str, cores: int) -> Whisper:
    folder = model_folder(settings, size)
    try:
        return Whisper(folder, cores)
    except Exception as error:  # CTranslate2 and the tokenizer raise nothing more particular.
        raise Refusal(
            f"The speech model in {folder} is damaged. Delete that folder and run "
            "`shiritori setup`."
        ) from error
