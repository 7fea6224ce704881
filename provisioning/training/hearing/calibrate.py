"""Prints the calibrated part of `scoring.Weights`, for a speaker that the encoder never heard.

It takes the folders that training took. Each of the left-out speaker's practice words is heard
as it was recorded and in made-up rooms, and the likelihood of the right answers is maximised.
It then prints what each choice of `Thresholds.take` would do with them.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.optimize import minimize

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.encoder import Encoder
from shiritori_device.hearing.scoring import WEIGHTS, Evidence, evidence_in, probabilities
from shiritori_device.language.utterance import Expectation
from training.hearing.corpus import FOLDER, LEFT_OUT, gathered
from training.hearing.practice import Practice
from training.hearing.rooms import Rooms
from training.hearing.vocoder import revoiced

FITTED = ("likelihood", "frequency", "common", "length", "unlisted", "unlisted_length", "silence")
MOST_RIVALS = 20  # the rest change nothing, and would slow the fit
NOBODY_EVERY, PHRASE_EVERY = 4, 6  # words
# A third of the practice words are verbs and adjectives, and far fewer answers are.
UNLISTED_COUNTS = 0.3


class Case(NamedTuple):
    evidence: Evidence
    expectation: Expectation
    right: int  # its place among the probabilities
    counts: float


def clips(practice: Practice) -> Iterator[tuple[str, Expectation, Samples]]:
    """Each with its reading, which is empty when nobody spoke."""
    random = np.random.default_rng(10**6)
    rooms = Rooms(random, practice.talkers, practice.music)
    for number, (said, analysis) in enumerate(practice.banks[LEFT_OUT]):
        expectation = Expectation(starts=(kana.modern(said.reading)[0],))
        frail = revoiced(analysis, random, random.uniform())
        yield said.reading, expectation, np.pad(said.samples, RATE // 4)
        yield said.reading, expectation, rooms.around(said.samples if number % 3 else frail)
        if number % NOBODY_EVERY == 0:
            yield "", expectation, rooms.nobody()
    words = [said for said, _ in practice.banks[LEFT_OUT]]
    for first, second in zip(words[::PHRASE_EVERY], words[1::PHRASE_EVERY], strict=False):
        phrase = np.concatenate([first.samples[:-800], second.samples[500:]])
        expectation = Expectation(starts=(kana.modern(first.reading)[0],))
        yield first.reading + second.reading, expectation, rooms.around(phrase)


def case_of(reading: str, expectation: Expectation, evidence: Evidence) -> Case:
    rivals = np.argsort(-probabilities(evidence, expectation, (), WEIGHTS)[:-2])[:MOST_RIVALS]
    evidence = evidence._replace(
        candidates=[evidence.candidates[place] for place in rivals],
        lengths=evidence.lengths[:, rivals],
        likelihoods=evidence.likelihoods[:, rivals],
    )
    sounds = [kana.sound(candidate.reading) for candidate in evidence.candidates]
    if kana.sound(reading) in sounds:
        return Case(evidence, expectation, sounds.index(kana.sound(reading)), 1)
    if not reading:
        return Case(evidence, expectation, -1, 1)
    return Case(evidence, expectation, -2, 1 if reading in load_lexicon() else UNLISTED_COUNTS)


def fitted(cases: list[Case]) -> dict[str, float]:
    def loss(values: list[float]) -> float:
        weights = replace(WEIGHTS, **dict(zip(FITTED, values, strict=True)))
        return -sum(
            counts * np.log(probabilities(evidence, expectation, (), weights)[right] + 1e-4)
            for evidence, expectation, right, counts in cases
        ) / len(cases)

    start = [getattr(WEIGHTS, name) for name in FITTED]
    best = minimize(loss, start, method="SLSQP", tol=1e-5)
    return dict(zip(FITTED, best.x.round(2).tolist(), strict=True))


def taken(cases: list[Case], threshold: float) -> str:
    """Of the words that the lexicon has. `take` is the lowest that keeps the wrong ones to 2%."""
    words = [case for case in cases if case.right >= 0 or (case.right == -2 and case.counts == 1)]
    right = wrong = 0
    for evidence, expectation, place, _ in words:
        listed = probabilities(evidence, expectation, (), WEIGHTS)[:-2]
        if listed.max() >= threshold:
            right, wrong = right + (listed.argmax() == place), wrong + (listed.argmax() != place)
    return f"from {threshold}: {right / len(words):.1%} right, {wrong / len(words):.1%} wrong"


@click.command(help=__doc__)
@click.argument("folders", type=FOLDER, nargs=4, metavar="WORDS ASTERISK VOICES WORK")
def main(folders: tuple[Path, Path, Path, Path]) -> None:
    encoder = Encoder(1, folders[-1] / "left-out.onnx")
    cases = [
        case_of(reading, expectation, evidence_in(encoder.read(samples), expectation))
        for reading, expectation, samples in clips(gathered(*folders))
    ]
    click.echo(fitted(cases))
    for threshold in (0.8, 0.85, 0.9, 0.95):
        click.echo(taken(cases, threshold))


if __name__ == "__main__":
    main()
