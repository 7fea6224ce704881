"""python -m training.meaning TALK WORK, from provisioning/ and with the `training` extra."""

import json
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from pathlib import Path
from random import Random

import click

from shiritori_device.language.meaning.classifier import KINDS_FILE, OFFERS_FILE, WEIGHTS
from shiritori_device.language.meaning.labels import LABELS
from training.meaning import corpus, examples
from training.meaning.fitting import fit
from training.meaning.rows import OFFERED, Rows, rows_of

RECORD_FILE = "inputs.json"
LONGEST_ASIDE = 24  # characters
KIND_WEIGHTS, OFFER_WEIGHTS = 1_200_000, 80_000  # kept, at six bytes each
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("talk", type=FOLDER)
@click.argument("work", type=FOLDER)
@click.option("--out", type=FOLDER, default=WEIGHTS)
def main(talk: Path, work: Path, out: Path) -> None:
    """Trains on lines/ and on TALK/practice.txt.

    Each file's features are kept in WORK until it changes. Empty WORK after changing the code.
    """
    real = [line for line in corpus.real_lines(talk) if not line.is_held_out]
    asides = [line.text for line in real if len(line.text) <= LONGEST_ASIDE]

    def own_examples(path: Path, random: Random) -> Iterator[examples.Example]:
        lines = [line for line in corpus.own_lines(path) if not line.is_held_out]
        return examples.own_examples(lines, asides, random)

    own, practice = sorted(corpus.LINES.glob("*.txt")), talk / "practice.txt"
    parts = [
        *(_kept_rows(path, partial(own_examples, path), work) for path in own),
        _kept_rows(practice, partial(examples.real_examples, real), work),
        _kept_rows(practice, partial(examples.real_clauses, real), work / "clauses"),
    ]
    out.mkdir(parents=True, exist_ok=True)
    fit([row for part in parts for row in part.kinds], LABELS, KIND_WEIGHTS, out / KINDS_FILE)
    fit([row for part in parts for row in part.offers], [OFFERED], OFFER_WEIGHTS, out / OFFERS_FILE)
    inputs = {"labels": LABELS, "sha256": {path.name: _digest(path) for path in (*own, practice)}}
    (out / RECORD_FILE).write_text(json.dumps(inputs, indent=1) + "\n", encoding="utf-8")


def _kept_rows(
    source: Path, make: Callable[[Random], Iterator[examples.Example]], work: Path
) -> Rows:
    path = work / f"{source.stem}-{_digest(source)}.pickle"
    if not path.exists():
        random = Random(source.name)
        work.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(rows_of(make(random), random)))
    rows: Rows = pickle.loads(path.read_bytes())
    return rows


def _digest(source: Path) -> str:
    """With the slots' phrases, if its lines have any of them."""
    text = source.read_text(encoding="utf-8")
    return sha256((text + examples.phrases_in(text)).encode()).hexdigest()[:16]


if __name__ == "__main__":
    main()
