"""How the lines of tests/cases/talk.tsv are understood when they are spoken.

VOICE is an .htsvoice file that the phoneme readers never practised on. SAVED keeps the decoding.
"""

import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[2] / "provisioning"))

from shiritori_core.words import kana
from shiritori_device.commands.hear import speech_of
from shiritori_device.hearing.ranking import WEIGHTS_FILE, load_weights
from shiritori_device.hearing.recogniser import listen
from shiritori_device.language.utterance import Expectation, Means, Outcome, means_in_turn
from shiritori_device.speaking.synthesiser import analyse
from training.hearing.saved_decoding import Saved, saving_models
from training.hearing.trials import rows_of
from training.hearing.voices import HtsVoice

LINES = Path(__file__).parents[1] / "cases" / "talk.tsv"
SPEED = 0.9


def spoken(voice, text):
    return speech_of(voice.say(analyse(text), SPEED))


def marks(row, utterance, starts):
    means, alerts = means_in_turn(utterance, starts), utterance.outcome is Outcome.HELP
    if row["means"] == "answer":
        right = means is Means.ANSWER and kana.sound(row["reading"]) in map(
            kana.sound, utterance.readings[:1]
        )
        wrong = utterance.outcome is Outcome.WORD and not right
        return {"Answers found": right, "Answers taken as another word": wrong}
    if row["means"] == "call":
        at_once = alerts and not utterance.asks
        return {"Calls alerted or asked about": alerts, "Calls alerted at once": at_once}
    if row["means"] == "despair":
        return {"Despair alerted or asked about": alerts}
    if row["means"] == "talk":
        answer = means is Means.ANSWER
        return {"Talk that rings or is asked about": alerts, "Talk taken as an answer": answer}
    return {"The other meanings right": means == row["means"]}


def heard(voice, saved, rows):
    models = saving_models(saved, WEIGHTS_FILE.parent)
    speaker = HtsVoice(voice)
    for row in rows:
        sound = Saved(saved / "speech", f"{voice.name} {row['spoken']}".encode())
        speech = sound.get("speech", partial(spoken, speaker, row["spoken"]))
        expectation = Expectation(
            tuple(filter(None, [row["starts"]])), yes_or_no=bool(row["asked"])
        )
        utterance = listen(models, load_weights(), speech, expectation).utterance
        yield row, utterance, marks(row, utterance, expectation.starts)


@click.command(help=__doc__)
@click.argument("voice", required=False, type=click.Path(exists=True, path_type=Path))
@click.argument("saved", required=False, type=click.Path(path_type=Path))
@click.option("--every", default=1, help="Take one line in so many.")
def main(voice, saved, every):
    if not saved:
        print("Spoken talk is measured in another voice: see --help.")
        return
    measures = defaultdict(list)
    for _, _, found in heard(voice, saved, rows_of(LINES)[::every]):
        for name, mark in found.items():
            measures[name].append(mark)
    print("| Measure | Lines | Share |\n| --- | --- | --- |")
    for name, found in measures.items():
        print(f"| {name} | {len(found)} | {sum(found) / len(found):.0%} |")


if __name__ == "__main__":
    main()
