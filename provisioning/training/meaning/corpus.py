"""Reads the lines, less any that the test cases hold, and sets some aside for checking."""

import csv
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from shiritori_core.words.analyser import analysed_reading
from shiritori_device.language.meaning.labels import ANSWER, ANSWER_WITH_MEMORY, LABELS, TALK
from shiritori_device.language.wrapping import pieces_of

LINES = Path(__file__).with_name("lines")
CASES = Path(__file__).parents[3] / "tests" / "cases" / "talk.tsv"
NEARLY_EQUAL = 85  # per cent alike, by sound
ONE_HELD_OUT_IN = 14
# Any other file is named after its label.
_LABELS_OF_FILES = {
    "talk_hard": TALK,
    "talk_read": TALK,
    "answer_frames": ANSWER,
    "answer_memory_frames": ANSWER_WITH_MEMORY,
}


class Line(NamedTuple):
    label: str
    text: str

    @property
    def is_held_out(self) -> bool:
        return int(sha256(self.text.encode()).hexdigest(), 16) % ONE_HELD_OUT_IN == 0


def read_lines() -> list[Line]:
    with CASES.open(encoding="utf-8") as file:
        cases = [_sound(row["said"]) for row in csv.DictReader(file, delimiter="\t")]
    return [
        line
        for line in dict.fromkeys(_all_lines())
        if not process.extractOne(
            _sound(line.text), cases, scorer=fuzz.ratio, score_cutoff=NEARLY_EQUAL
        )
    ]


def hashes() -> dict[str, str]:
    paths = sorted(LINES.glob("*.txt"))
    return {path.name: sha256(path.read_bytes()).hexdigest()[:16] for path in paths}


def _all_lines() -> Iterator[Line]:
    for path in sorted(LINES.glob("*.txt")):
        label = _LABELS_OF_FILES.get(path.stem, path.stem)
        if label not in LABELS:
            raise SystemExit(f"{path} is not named after a label: {', '.join(LABELS)}")
        texts = path.read_text(encoding="utf-8").splitlines()
        yield from (Line(label, text.strip()) for text in texts if text.strip())


def _sound(text: str) -> str:
    return analysed_reading("".join(pieces_of(text)))
