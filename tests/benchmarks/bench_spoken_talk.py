"""How the lines of tests/cases/talk.tsv are understood when they are spoken.

VOICE is an .htsvoice file that the encoder never practised on.
"""

import sys
from collections import defaultdict
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[2] / "provisioning"))

from shiritori_core.settings import load_settings
from shiritori_core.words import kana
from shiritori_device.commands.hear import heard_in
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.language.utterance import Expectation, Means, Outcome, means_in_turn
from shiritori_device.speaking.synthesiser import analyse
from training.hearing.trials import rows_of
from training.hearing.voices import HtsVoice

LINES = Path(__file__).parents[1] / "cases" / "talk.tsv"
SPEED = 0.9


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


def heard(voice, rows):
    recogniser, speaker = Recogniser(load_settings()), HtsVoice(voice)
    for row in rows:
        expectation = Expectation(
            tuple(filter(None, [row["starts"]])), yes_or_no=bool(row["asked"])
        )
        utterance = heard_in(speaker.say(analyse(row["spoken"]), SPEED), recogniser, expectation)
        yield row, utterance, marks(row, utterance, expectation.starts)


@click.command(help=__doc__)
@click.argument("voice", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--every", default=1, help="Take one line in so many.")
def main(voice, every):
    if not voice:
        print("Spoken talk is measured in another voice: see --help.")
        return
    measures = defaultdict(list)
    for _, _, found in heard(voice, rows_of(LINES)[::every]):
        for name, mark in found.items():
            measures[name].append(mark)
    print("| Measure | Lines | Share |\n| --- | --- | --- |")
    for name, found in measures.items():
        print(f"| {name} | {len(found)} | {sum(found) / len(found):.0%} |")


if __name__ == "__main__":
    main()
