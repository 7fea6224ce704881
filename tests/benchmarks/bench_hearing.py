"""How well and how quickly one word is heard, beside stock faster-whisper `small`.

Only the half of the words that the weights weren't fitted on is used.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "provisioning"))

from shiritori_core.settings import load_settings
from shiritori_device.commands.hear import heard_in
from shiritori_device.hearing.ranking import load_weights
from shiritori_device.hearing.recogniser import Recogniser, listen, threads
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Outcome, Utterance
from shiritori_device.speaking.synthesiser import analyse
from support.kokoro_voice import Kokoro
from support.stock_whisper import StockWhisper
from training.hearing import trials
from training.hearing.saved_decoding import saved_speech, saving_models
from training.hearing.voices import pronounced

STANDARD = "standard"
PROFILES = (STANDARD, "light")
STOCK = "stock"
FEW = (
    "talk",
    "noise",
    "sentences",
    "sounds",
    "help",
    "command",
)  # too few to halve, so all are reported
CONFIDENCE_BANDS = (0.1, 0.5, 0.75, 0.9, 0.99, 1.01)


@cache
def reported_trials():
    every = [*trials.recorded_trials(Path(os.environ["SHIRITORI_SPEECH"]))]
    every += trials.synthesised_trials()
    return [trial for trial in every if trial.set in FEW or not trial.is_for_tuning]


def listener(name):
    """A function from samples and an expectation to an utterance."""
    settings = load_settings()
    if name == STOCK:
        return partial(heard_by_stock, StockWhisper(settings))
    recogniser = Recogniser(settings.model_copy(update={"hearing_profile": name}))
    return lambda samples, expectation: heard_in(samples, recogniser, expectation)


def heard_by_stock(stock, samples, _expectation):
    """It has no confidence, so whatever reads as a word is taken."""
    reading = stock.reading(samples)
    meaning = understand(reading)
    if meaning.outcome in (Outcome.COMMAND, Outcome.HELP) or not reading:
        return meaning
    if meaning.outcome is Outcome.NONE and len(reading) > 12:
        return meaning
    return Utterance(Outcome.WORD, (reading,))


def results_of(name, chosen):
    hear = listener(name)
    return [(trial, hear(trial.samples(), trial.expectation)) for trial in chosen]


def saved_results_of(name, saved):
    models = saving_models(load_settings(), saved, name)
    results = []
    for trial in reported_trials():
        utterance = Utterance(Outcome.NONE)
        if (speech := saved_speech(trial, saved)) is not None:
            utterance = listen(models, load_weights(), speech, trial.expectation).utterance
        results.append((trial, utterance))
    return results


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print()


def print_accuracy(results):
    tallies = [trials.tally(pairs) for pairs in results.values()]
    rows = [
        [f"`{name}`", counts["trials"], *(describe(name, tally[name]) for tally in tallies)]
        for name, counts in tallies[0].items()
    ]
    print_table(["Set", "Trials", *results], rows)


def print_beside_stock(pairs, count):
    sets = defaultdict(list)
    for trial, utterance in pairs:
        if trial.file:
            sets[trial.set].append((trial, utterance))
    ours = [pair for members in sets.values() for pair in members[:count]]
    print_accuracy({STANDARD: ours, STOCK: results_of(STOCK, [trial for trial, _ in ours])})


def in_a_new_voice(kokoro, text):
    return kokoro.say(pronounced(analyse(text)), {"jf_nezumi": 1}, speed=1)


def print_new_voice(kokoro):
    """The phoneme readers practised on the voice of the `said_` sets, but not on this one."""
    hear = listener(STANDARD)
    phrases = {(trial.set, trial.text): trial for trial in trials.synthesised_trials()}
    pairs = [(t, hear(in_a_new_voice(kokoro, t.text), t.expectation)) for t in phrases.values()]
    print_accuracy({STANDARD: pairs})


def describe(name, counts):
    total = counts["trials"]
    return ", ".join(
        f"{measure} {count}" if name in FEW + trials.NO_MOVE else f"{measure} {count / total:.1%}"
        for measure, count in counts.items()
        if measure != "trials"
    )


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


def timed(name, count):
    """In a process of its own, so that its peak memory is its own."""
    command = [sys.executable, __file__, "--time-only", name, "--words", str(count)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def time_here(name, count):
    hear = listener(name)
    clean = [trial for trial in reported_trials() if trial.set == "clean"]
    seconds = []
    for trial in clean[: count + 1]:
        samples = trial.samples()
        began = time.perf_counter()
        hear(samples, trial.expectation)
        seconds.append(time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"seconds": seconds[1:], "peak": peak}  # the first warms up


def print_speed(count):
    runs = {name: timed(name, count) for name in (*PROFILES, STOCK)}
    rows = []
    for name, run in runs.items():
        cells = [
            f"{average(run['seconds']):.2f} s "
            f"({average(runs[STOCK]['seconds']) / average(run['seconds']):.1f}×)"
            for average in (statistics.median, statistics.mean, partial(np.percentile, q=95))
        ]
        rows.append([name, *cells, f"{run['peak']:.0f} MiB"])
    title = f"{count} `clean` words, {threads()} cores"
    print_table([title, "Median", "Mean", "95th percentile", "Peak memory"], rows)


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(["accuracy", "speed"]))
@click.option("--stock", default=20, help="How many trials of each set the slow baseline hears.")
@click.option("--saved", type=click.Path(path_type=Path), help="Keep the decoding in this folder.")
@click.option("--words", default=40, help="How many words to time.")
@click.option("--kokoro", type=click.Path(path_type=Path), help="Try only a voice in this folder.")
@click.option("--time-only", hidden=True)
def main(only, stock, saved, words, kokoro, time_only):
    if kokoro:
        print_new_voice(Kokoro(kokoro))
        return
    if not os.environ.get("SHIRITORI_SPEECH"):
        print("Hearing is measured on real recordings: set SHIRITORI_SPEECH to their folder.")
        return
    if time_only:
        print(json.dumps(time_here(time_only, words)))
        return
    if only != "accuracy":
        print_speed(words)
    if only != "speed":
        results = {
            name: saved_results_of(name, saved) if saved else results_of(name, reported_trials())
            for name in PROFILES
        }
        print_accuracy(results)
        print_calibration(results[STANDARD])
        if stock:
            print_beside_stock(results[STANDARD], stock)


if __name__ == "__main__":
    main()
