"""Scores `understand` on lines of natural speech, by the measures in docs/figures.md."""

import csv
from hashlib import sha256
from pathlib import Path

from shiritori_core.words import kana
from shiritori_device.commands.understand import understand_row

CASES = Path(__file__).parents[1] / "cases"
URGENT = ("call", "despair")
OF_THEIR_OWN = ("answer", "talk", *URGENT)


def talk_rows(name="talk.tsv"):
    with (CASES / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def is_studied(row):
    """Only this half's errors may be read. The other half stays blind, to measure on."""
    return sha256(row["said"].encode()).digest()[0] % 2 == 0


def _found(row, got):
    return got["means"] == "answer" and kana.sound(got["reading"]) == kana.sound(row["reading"])


def _alerts(row, got):
    return got["means"] in URGENT


def _rings(row, got):
    return _alerts(row, got) and not got["asks"]


# Each measure: the meanings of the rows that it counts, and what it counts among them.
MEASURES = {
    "Answers found": (lambda means: means == "answer", _found),
    "Calls alerted or asked about": (lambda means: means == "call", _alerts),
    "Calls alerted with no question": (lambda means: means == "call", _rings),
    "Despair alerted or asked about": (lambda means: means == "despair", _alerts),
    "Despair named as despair": (
        lambda means: means == "despair",
        lambda row, got: got["means"] == "despair",
    ),
    "Talk that rings or is asked about": (lambda means: means == "talk", _alerts),
    "Talk that rings with no question": (lambda means: means == "talk", _rings),
    "Talk taken as an answer": (
        lambda means: means == "talk",
        lambda row, got: got["means"] == "answer",
    ),
    "The other meanings right": (
        lambda means: means not in OF_THEIR_OWN,
        lambda row, got: got["means"] == row["means"],
    ),
}


def results_of(rows, column="said"):
    return [(row, understand_row({**row, "said": row[column]})) for row in rows]


def counts(results):
    """For each measure, how many rows it counts and out of how many."""
    table = {}
    for name, (applies, holds) in MEASURES.items():
        verdicts = [holds(row, got) for row, got in results if applies(row["means"])]
        table[name] = (sum(verdicts), len(verdicts))
    return table
