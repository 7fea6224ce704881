"""How well and how quickly speech is heard, beside stock faster-whisper `small`.

It takes half of the words. The phoneme readers practised on both of their speakers, so for a
stranger's voice see the table that `training.hearing.fit_weights` prints.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "provisioning"))

from shiritori_core.settings import load_settings
from shiritori_device.commands.hear import heard_in
from shiritori_device.hearing.ranking import WEIGHTS_FILE, load_weights
from shiritori_device.hearing.recogniser import Recogniser, threads
from shiritori_device.language.utterance import Outcome
from support.stock_whisper import StockWhisper
from training.hearing import trials
from training.hearing.saved_decoding import saved_utterance, saving_models

PROFILES = ("standard", "light")
STOCK = "stock"
FEW = ("talk", "noise", "sentences", "sounds", "help", "command")  # too few to halve
CONFIDENCE_BANDS = (0.1, 0.5, 0.75, 0.9, 0.99, 1.01)


@cache
def reported_trials():
    every = trials.recorded_trials(Path(os.environ["SHIRITORI_SPEECH"]))
    every += trials.synthesised_trials()
    return [trial for trial in every if trial.set in FEW or trial.half]


def listener(name):
    """A function of samples and an expectation."""
    settings = load_settings()
    if name == STOCK:
        stock = StockWhisper(settings)
        return lambda samples, _: stock.reading(samples)
    recogniser = Recogniser(settings.model_copy(update={"hearing_profile": name}))
    return lambda samples, expectation: heard_in(samples, recogniser, expectation)


def results_of(profile, saved):
    if saved:
        models = saving_models(saved, WEIGHTS_FILE.parent, profile)
        return [(t, saved_utterance(t, models, load_weights(), saved)) for t in reported_trials()]
    hear = listener(profile)
    return [(trial, hear(trial.samples(), trial.expectation)) for trial in reported_trials()]


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def print_accuracy(results):
    tallies = [trials.tally(pairs) for pairs in results.values()]
    rows = [
        [f"`{name}`", counts["trials"], *(trials.described(tally[name]) for tally in tallies)]
        for name, counts in tallies[0].items()
    ]
    print_table(["Set", "Trials", *results], rows)


def print_calibration(pairs):
    words = [
        (utterance.confidence, trials.marks(trial, utterance)["right"])
        for trial, utterance in pairs
        if trial.file and trial.reading and utterance.outcome in (Outcome.WORD, Outcome.CONFIRM)
    ]
    rows = []
    for low, high in pairwise(CONFIDENCE_BANDS):
        if band := [word for word in words if low <= word[0] < high]:
            stated, right = np.mean(band, axis=0)
            rows.append([f"{low}–{min(high, 1)}", len(band), f"{stated:.1%}", f"{right:.1%}"])
    print_table(["Confidence", "Words", "Mean confidence", "Right"], rows)


def timed(name, kind, count):
    """In a process of its own, so that its peak memory is its own."""
    command = [sys.executable, __file__, "--time-only", name, kind, str(count)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def time_here(name, kind, count):
    hear = listener(name)
    seconds = []
    for trial in [trial for trial in reported_trials() if trial.set == kind][: count + 1]:
        samples = trial.samples()
        began = time.perf_counter()
        hear(samples, trial.expectation)
        seconds.append(time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"seconds": seconds[1:], "peak": peak}  # the first warms up


def print_speed(kind, count, stock_count):
    runs = {name: timed(name, kind, count) for name in PROFILES}
    runs[STOCK] = timed(STOCK, kind, stock_count)
    rows = []
    for name, run in runs.items():
        cells = [
            f"{average(run['seconds']):.2f} s "
            f"({average(runs[STOCK]['seconds']) / average(run['seconds']):.1f}×)"
            for average in (statistics.median, statistics.mean, partial(np.percentile, q=95))
        ]
        rows.append([name, len(run["seconds"]), *cells, f"{run['peak']:.0f} MiB"])
    title = f"`{kind}`, {threads()} cores"
    print_table([title, "Trials", "Median", "Mean", "95th percentile", "Peak memory"], rows)


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(["accuracy", "speed"]))
@click.option("--profile", "profiles", type=click.Choice(PROFILES), multiple=True, default=PROFILES)
@click.option("--saved", type=click.Path(path_type=Path), help="Keep the decoding in this folder.")
@click.option("--words", default=100, help="How many words to time.")
@click.option("--sentences", default=10, help="How many sentences to time.")
@click.option("--time-only", type=(str, str, int), hidden=True)
def main(only, profiles, saved, words, sentences, time_only):
    if not os.environ.get("SHIRITORI_SPEECH"):
        print("Hearing is measured on real recordings: set SHIRITORI_SPEECH to their folder.")
        return
    if time_only:
        print(json.dumps(time_here(*time_only)))
        return
    if only != "accuracy":
        # Stock encodes 30 seconds whatever the word, so a few of its times are enough.
        print_speed("clean", words, stock_count=min(words, 10))
        print_speed("sentences", sentences, stock_count=sentences)
    if only != "speed":
        results = {profile: results_of(profile, saved) for profile in profiles}
        print_accuracy(results)
        print_calibration(results[profiles[0]])


if __name__ == "__main__":
    main()
