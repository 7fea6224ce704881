"""Fits hearing/weights.json, and reports on trials that neither it nor the readers have met.

Each stage is a conditional logit: a softmax over the candidates and "none of these". Its
likelihood is what is maximised, so the probabilities come out calibrated. A reader is too sure of
a voice that it practised on, so this uses the left-out speaker's words, and the readers in WORK.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from shiritori_core.words import kana
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.decision import certainty
from shiritori_device.hearing.evidence import Column
from shiritori_device.hearing.opinion import LONGEST_WORD_MORAE, LONGEST_WORD_SECONDS, Opinion
from shiritori_device.hearing.phoneme_reader import Phonemes
from shiritori_device.hearing.ranking import (
    WEIGHTS_FILE,
    Ranking,
    Weights,
    rank_finely,
    rank_roughly,
    weigh,
)
from shiritori_device.hearing.recogniser import Model, glance_at
from shiritori_device.language.utterance import Utterance
from training.hearing.practice import kept, sha256
from training.hearing.saved_decoding import saved_speech, saved_utterance, saving_models
from training.hearing.trials import (
    MEANT,
    PHRASES,
    Trial,
    described,
    is_meant,
    recorded_trials,
    synthesised_trials,
    tally,
)
from training.hearing.vocoder import usual_pitch

RIDGE = 1.0
RIDGES = {"none": 0.05, "talk": 0.2, "no_speech": 0.2}  # these need large weights
BEYOND_DOUBT = 0.99  # later stages never hear these, so they needn't be fitted to them
HIGHEST_MANS_PITCH = 170
MOST_STEPS = 40
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Example(NamedTuple):
    evidence: Column
    tilts: Column
    right: NDArray[np.bool_]


@dataclass
class Case:
    trial: Trial
    speech: Samples
    glance: Phonemes
    opinions: dict[str, Opinion] = field(default_factory=dict)

    def roughly(self, weights: Weights) -> Ranking:
        return rank_roughly(self.glance, self.opinions, self.trial.expectation, {}, weights)


def fitted(trials: Sequence[Trial], models: Mapping[str, Model], saved: Path) -> Weights:
    weights: dict[str, dict[str, float]] = defaultdict(dict)

    def fit_stage(pairs: list[tuple[Case, Ranking]]) -> list[tuple[Case, Ranking]]:
        """A ranking that had nothing more to score is still at the stage before, and stays so."""
        stage = next(ranking.stage for _, ranking in pairs if not weights[ranking.stage])
        names = next(list(ranking.evidence) for _, ranking in pairs if ranking.stage == stage)
        examples = [example(case.trial, r) for case, r in pairs if r.stage == stage]
        weights[stage] = fit(names, examples)
        click.echo(f"{stage}: {len(examples)} trials")
        return [
            (case, weigh(r.stage, r.candidates, r.evidence, r.tilts, weights)) for case, r in pairs
        ]

    cases = [
        Case(trial, speech, glance_at(speech, models))
        for trial in trials
        if (speech := saved_speech(trial, saved)) is not None
        and len(speech) <= LONGEST_WORD_SECONDS * RATE
    ]
    pairs = fit_stage([(case, case.roughly(weights)) for case in cases])
    for size, model in models.items():
        cases = [case for case, ranking in pairs if goes_on(case, ranking)]
        for case in cases:
            case.opinions[size] = Opinion(*model, case.speech, case.trial.expectation)
        pairs = fit_stage([(case, case.roughly(weights)) for case in cases])
        pairs = fit_stage([(case, rank_finely(r, case.opinions, weights)) for case, r in pairs])
    return weights


def goes_on(case: Case, ranking: Ranking) -> bool:
    is_command = not case.opinions and ranking.likeliest()[0][0].intent
    is_open = is_command or certainty(ranking) < BEYOND_DOUBT
    return bool(is_open) and case.glance.morae <= LONGEST_WORD_MORAE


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


def unpractised(speech: Path, work: Path) -> list[Trial]:
    """Every trial but the words of the speaker whom the readers in `work` have heard."""
    trials = recorded_trials(speech)
    close = [trial for trial in trials if trial.set in ("clean", "rare")]
    pitches = kept(work / "pitches.pk", lambda: {t.word: usual_pitch(t.samples()) for t in close})
    left_out = [trial for trial in trials if pitches.get(trial.word, 0) < HIGHEST_MANS_PITCH]
    return left_out + synthesised_trials()[::2]


def cross_validated(
    trials: Sequence[Trial], models: Mapping[str, Model], saved: Path
) -> Iterator[tuple[Trial, Utterance]]:
    """Each half is heard with weights that were fitted on the other."""
    for half in (0, 1):
        weights = fitted([trial for trial in trials if trial.half != half], models, saved)
        for trial in trials:
            if trial.half == half:
                yield trial, saved_utterance(trial, models, weights, saved)


@click.command(help=__doc__)
@click.argument("speech", type=FOLDER)
@click.argument("work", type=FOLDER)
def main(speech: Path, work: Path) -> None:
    trials, saved = unpractised(speech, work), work / "saved"
    models = saving_models(saved, readers=work)
    inputs = {
        "recordings_sha256": sha256(trial.file for trial in trials if trial.file),
        "phrases_sha256": sha256([PHRASES]),
        "readers_sha256": sha256(sorted(work.glob("*.safetensors"))),
    }
    stages = fitted(trials, models, saved)
    WEIGHTS_FILE.write_text(json.dumps({"inputs": inputs, "stages": stages}, indent=1) + "\n")
    for name, counts in tally(cross_validated(trials, models, saved)).items():
        click.echo(f"| `{name}` | {counts['trials']} | {described(counts)} |")


if __name__ == "__main__":
    main()
