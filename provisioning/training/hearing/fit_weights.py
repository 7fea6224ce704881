"""Fits hearing/weights.json on the tuning half of the trials.

Each stage is a conditional logit: a softmax over the candidates and "none of these". Its
likelihood is what is maximised, so the probabilities come out calibrated.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from shiritori_core.settings import load_settings
from shiritori_core.words import kana
from shiritori_device.audio import Samples
from shiritori_device.hearing.decision import certainty
from shiritori_device.hearing.evidence import Column
from shiritori_device.hearing.opinion import Opinion
from shiritori_device.hearing.phoneme_reader import load_reader
from shiritori_device.hearing.ranking import (
    WEIGHTS_FILE,
    Ranking,
    Weights,
    load_weights,
    rank_finely,
    rank_roughly,
)
from shiritori_device.hearing.whisper import Whisper
from shiritori_device.language.utterance import Expectation
from training.hearing.saved_decoding import saved_speech, saving_models
from training.hearing.trials import MEANT, Trial, is_meant, recorded_trials, synthesised_trials

RIDGE = 1.0
RIDGES = {"none": 0.05, "talk": 0.2, "no_speech": 0.2}  # these need large weights
BEYOND_DOUBT = 0.995  # the small model never hears these, so it needn't be fitted to them
MOST_STEPS = 40


class Example(NamedTuple):
    evidence: Column
    tilts: Column
    right: NDArray[np.bool_]


def rankings(
    speech: Samples, expectation: Expectation, models: Mapping[str, Whisper], weights: Weights
) -> Iterator[Ranking]:
    opinions = {}
    for size, whisper in models.items():
        opinions[size] = Opinion(whisper, load_reader(size), speech)
        rough = rank_roughly(opinions, expectation, {}, weights)
        fine = rank_finely(rough, opinions, weights)
        yield from [rough] if fine is rough else [rough, fine]
        if certainty(fine) >= BEYOND_DOUBT:
            return


def example(trial: Trial, ranking: Ranking) -> Example:
    """The evidence, the tilts, and which rows are right: "none of these" if no other is."""
    if trial.set in MEANT:
        right = [is_meant(trial, candidate.intent) for candidate in ranking.candidates]
    else:
        right = [candidate.sound == kana.sound(trial.reading) for candidate in ranking.candidates]
    evidence = np.column_stack(list(ranking.evidence.values()))
    return Example(evidence, ranking.tilts, np.array([*right, not any(right)]))


def softmax(scores: Column) -> Column:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores)))


def fit(names: Sequence[str], examples: Sequence[Example]) -> dict[str, float]:
    """A model's support must never count against a word, so such columns are left out."""
    ridge = np.array([RIDGES.get(name.rpartition(".")[2], RIDGE) for name in names])
    is_support = np.array(["." in name for name in names])
    kept = np.ones(len(names), bool)
    while True:
        weights = np.zeros(len(names))
        weights[kept] = solve(
            [e._replace(evidence=e.evidence[:, kept]) for e in examples], ridge[kept]
        )
        if not (backwards := is_support & (weights < 0)).any():
            return {n: w for n, w in zip(names, weights.round(3).tolist(), strict=True) if w}
        kept &= ~backwards


def solve(examples: Sequence[Example], ridge: Column) -> Column:
    """Newton's method, with steps short enough to be safe far from the answer."""
    weights = np.zeros(len(ridge))
    for _ in range(MOST_STEPS):
        slope, curvature = -ridge * weights, np.diag(ridge)
        for evidence, tilts, right in examples:
            scores = evidence @ weights + tilts
            expected = softmax(scores)
            centred = evidence - expected @ evidence
            slope += softmax(scores[right]) @ centred[right]
            curvature += centred.T @ (centred * expected[:, None])
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 0.001:
            break
    return weights


def gather(
    speech_folder: Path, saved: Path, weights: Weights
) -> dict[str, list[tuple[Trial, Ranking]]]:
    trials = [*recorded_trials(speech_folder), *synthesised_trials()]
    models = saving_models(load_settings(), saved)
    stages = defaultdict(list)
    for trial in trials:
        if trial.is_for_tuning and (speech := saved_speech(trial, saved)) is not None:
            for ranking in rankings(speech, trial.expectation, models, weights):
                stages[ranking.stage].append((trial, ranking))
    return stages


@click.command(help=__doc__)
@click.argument("speech", type=click.Path(exists=True, path_type=Path))
@click.argument("saved", type=click.Path(path_type=Path))
def main(speech: Path, saved: Path) -> None:
    """The finalists depend on the weights, so run it twice after a large change."""
    fitted = {}
    for stage, pairs in gather(speech, saved, load_weights()).items():
        fitted[stage] = fit(list(pairs[0][1].evidence), [example(*pair) for pair in pairs])
        click.echo(f"{stage}: {len(pairs)} trials")
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
