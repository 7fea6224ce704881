"""Weighs the evidence and the game's expectation into a probability for each candidate."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from shiritori_core.words import kana
from shiritori_device.hearing import evidence
from shiritori_device.hearing.candidates import Candidate, load_vocabulary
from shiritori_device.hearing.evidence import Column, Evidence
from shiritori_device.hearing.opinion import Opinion
from shiritori_device.hearing.phoneme_reader import Phonemes
from shiritori_device.hearing.phonemes import distances, phonemes
from shiritori_device.language.utterance import CALLS, Expectation, Intent

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
GLANCE = "glance"  # the stage before any decoder has run
Weights = Mapping[str, Mapping[str, float]]

# Tilts are natural logarithms of odds. They are chosen rather than fitted, because they
# describe a game, and the recordings are of general vocabulary.
ON_CHAIN = 2.0
OFF_CHAIN = -2.8
EVERYDAY = 1.2
IN_THEME = 1.5
SUGGESTED = 2.0
ASKED_FOR = 4.5  # yes or no after a question, or a theme's name when one is being chosen
REPEAT_ODDS = 8.0  # for a reading that the first attempt was sure of
ANSWERS = frozenset({Intent.YES, Intent.NO, Intent.UNDO})

# Scoring a spelling costs a pass through the decoder, so only real rivals get one.
UNRIVALLED = 0.97  # a word this sure is not scored at all
CALL_AT_A_GLANCE = 0.002  # any likelier, and a decoder listens for it
SLIPS_AT_A_GLANCE = 1
MOST_FINALISTS = 8
FEWEST_FINALISTS = 2
FINALIST_PROBABILITY = 0.004
FAINTEST_CALL = 0.00002  # the likeliest call is scored on far less than a noun is


@dataclass(frozen=True)
class Ranking:
    stage: str  # names the weights
    candidates: list[Candidate]
    evidence: Evidence
    tilts: Column
    probabilities: Column  # the last is for "none of these"
    is_scored: bool = False  # the decoders have done all that they can

    def likeliest(self) -> list[tuple[Candidate, float]]:
        pairs = zip(self.candidates, self.probabilities.tolist(), strict=False)
        return sorted(pairs, key=lambda pair: -pair[1])


@cache
def load_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_bytes())["stages"]
    return weights


def rank_roughly(
    glance: Phonemes,
    opinions: Mapping[str, Opinion],
    expectation: Expectation,
    earlier: Mapping[str, float],
    weights: Weights,
) -> Ranking:
    """`earlier` holds the probabilities of the first attempt's readings, if this is a repeat."""
    candidates = load_vocabulary().shortlist(glance, opinions.values(), expectation, also=earlier)
    tilts = np.append(_tilts(candidates, expectation, earlier), 0.0)
    columns = evidence.from_guesses(candidates, glance, opinions)
    stage = f"{'+'.join(opinions)} rough" if opinions else GLANCE
    return weigh(stage, candidates, columns, tilts, weights)


def is_clear_at_a_glance(ranking: Ranking, glance: Phonemes) -> bool:
    ranked = ranking.likeliest()
    best, probability = ranked[0]
    call = sum(p for candidate, p in ranked if candidate.intent in CALLS)
    # A long word has no rivals even when it only resembles a word and a remark.
    slips = distances([glance.likeliest], [phonemes(best.reading)], "length_blind").item()
    is_sure = probability >= UNRIVALLED and slips <= SLIPS_AT_A_GLANCE
    return is_sure and not best.intent and call < CALL_AT_A_GLANCE


def is_unrivalled(rough: Ranking) -> bool:
    """One noun is so sure that no rival is worth scoring, and nothing is like a call."""
    finalists = [rough.candidates[place] for place in _finalists(rough)]
    is_sure = rough.probabilities[:-1].max() >= UNRIVALLED
    return bool(is_sure) and not any(candidate.intent for candidate in finalists)


def rank_finely(rough: Ranking, opinions: Mapping[str, Opinion], weights: Weights) -> Ranking:
    """Has the models score the best few. A phrase is more than their spellings, so it is left."""
    if all(opinion.guesses[0].is_phrase for opinion in opinions.values()):
        return replace(rough, is_scored=True)
    places = _finalists(rough)
    finalists = [rough.candidates[place] for place in places]
    rows = [*places, -1]
    columns = {name: column[rows] for name, column in rough.evidence.items()}
    columns |= evidence.from_spellings(finalists, opinions)
    fine = weigh(f"{'+'.join(opinions)} fine", finalists, columns, rough.tilts[rows], weights)
    return replace(fine, is_scored=True)


def _finalists(rough: Ranking) -> list[int]:
    order: list[int] = np.argsort(-rough.probabilities[:-1]).tolist()
    rivals = int((rough.probabilities[:-1] >= FINALIST_PROBABILITY).sum())
    places = order[: min(max(rivals, FEWEST_FINALISTS), MOST_FINALISTS)]
    is_call = [c.listed and c.intent in CALLS for c in rough.candidates]
    call = next(place for place in order if is_call[place])
    if call not in places and rough.probabilities[call] >= FAINTEST_CALL:
        places.append(call)
    return places


def weigh(
    stage: str, candidates: list[Candidate], columns: Evidence, tilts: Column, weights: Weights
) -> Ranking:
    scores = tilts + sum(weight * columns[name] for name, weight in weights[stage].items())
    return Ranking(stage, candidates, columns, tilts, np.exp(scores - np.logaddexp.reduce(scores)))


def _tilts(
    candidates: Sequence[Candidate], expectation: Expectation, earlier: Mapping[str, float]
) -> list[float]:
    before = {kana.sound(reading): probability for reading, probability in earlier.items()}
    return [
        _tilt(candidate, expectation) + np.log1p(REPEAT_ODDS * before.get(candidate.sound, 0))
        for candidate in candidates
    ]


def _tilt(candidate: Candidate, expectation: Expectation) -> float:
    is_answer = expectation.yes_or_no and candidate.intent in ANSWERS
    if is_answer or candidate.sound in map(kana.sound, expectation.choices):
        return ASKED_FOR
    tilt = 0.0
    # A call keeps pace with the nouns that fit, so that the wanted kana can't outweigh it.
    fits = kana.modern(candidate.reading).startswith(expectation.starts)
    if expectation.starts and (fits or candidate.intent in CALLS):
        tilt = ON_CHAIN
    elif expectation.starts and not candidate.intent:
        tilt = OFF_CHAIN
    if expectation.suggested and candidate.sound == kana.sound(expectation.suggested):
        return tilt + SUGGESTED
    if candidate.reading in expectation.favoured:
        return tilt + IN_THEME
    is_call = candidate.listed and candidate.intent in CALLS
    return tilt + EVERYDAY * (is_call or load_vocabulary().is_everyday(candidate))
