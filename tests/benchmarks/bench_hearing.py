"""How well and how quickly speech is heard, beside stock faster-whisper `small`.

The encoder practised on other words by both speakers. For a stranger's voice, give --weights the
left-out.onnx that training leaves, and only the left-out man's words are heard.
"""

import asyncio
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
from shiritori_device.agent.vad import Silero
from shiritori_device.audio import RATE
from shiritori_device.commands.hear import heard_in
from shiritori_device.hearing.encoder import WEIGHTS
from shiritori_device.hearing.models import install_models
from shiritori_device.hearing.recogniser import Recogniser, threads
from shiritori_device.language.utterance import Outcome
from support.silero_stream import streamed
from support.stock_whisper import StockWhisper
from training.hearing import trials

PROFILES = ("standard", "light")
STOCK = "stock"
HIGHEST_MANS_PITCH = 170
CONFIDENCE_BANDS = (0.1, 0.5, 0.75, 0.9, 0.99, 1.01)


@cache
def reported_trials():
    every = trials.recorded_trials(Path(os.environ["SHIRITORI_SPEECH"]))
    return every + trials.synthesised_trials()


def the_mans_words():
    from training.hearing.vocoder import usual_pitch  # needs the `training` extra

    close = (trial for trial in reported_trials() if trial.set in ("clean", "rare"))
    return {trial.word for trial in close if usual_pitch(trial.samples()) < HIGHEST_MANS_PITCH}


def with_profile(name):
    return load_settings().model_copy(update={"hearing_profile": name})


def listener(name, weights=WEIGHTS):
    """A function of samples and an expectation."""
    if name == STOCK:
        stock = StockWhisper(load_settings())
        return lambda samples, _: stock.reading(samples)
    recogniser = Recogniser(with_profile(name), weights=weights)
    return lambda samples, expectation: heard_in(samples, recogniser, expectation)


def results_of(profile, weights):
    hear, chosen = listener(profile, weights or WEIGHTS), reported_trials()
    if weights:
        words = the_mans_words()
        chosen = [trial for trial in chosen if trial.word in words]
    return [(trial, hear(trial.samples(), trial.expectation)) for trial in chosen]


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def print_accuracy(results):
    tally = trials.tally(results).items()
    rows = [[f"`{name}`", counts["trials"], trials.described(counts)] for name, counts in tally]
    print_table(["Set", "Trials", "Result"], rows)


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


def print_silero():
    """Why the table calls Silero's model itself."""
    sound, seconds = np.random.default_rng(0).normal(0, 0.01, 20 * RATE).astype("f"), []
    for judge in (lambda: list(Silero().judged(sound)), lambda: asyncio.run(streamed(sound))):
        judge()  # loads the model
        began = time.process_time()
        judge()
        seconds.append(time.process_time() - began)
    print(f"Silero's public stream takes {seconds[1] / seconds[0]:.1f} times the CPU.\n")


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
@click.option("--profile", type=click.Choice(PROFILES), default="standard", help="For accuracy.")
@click.option("--weights", type=click.Path(exists=True, path_type=Path))
@click.option("--words", default=100, help="How many words to time.")
@click.option("--sentences", default=10, help="How many sentences to time.")
@click.option("--time-only", type=(str, str, int), hidden=True)
def main(only, profile, weights, words, sentences, time_only):
    if not os.environ.get("SHIRITORI_SPEECH"):
        print("Hearing is measured on real recordings: set SHIRITORI_SPEECH to their folder.")
        return
    if time_only:
        print(json.dumps(time_here(*time_only)))
        return
    for name in PROFILES:
        install_models(with_profile(name))
    if only != "accuracy":
        # Stock encodes 30 seconds whatever the word, so a few of its times are enough.
        print_silero()
        print_speed("clean", words, stock_count=min(words, 10))
        print_speed("sentences", sentences, stock_count=sentences)
    if only != "speed":
        results = results_of(profile, weights)
        print_accuracy(results)
        print_calibration(results)


if __name__ == "__main__":
    main()
