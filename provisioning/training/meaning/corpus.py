"""Reads our own lines and real conversation, and sets some of each aside for tuning."""

import csv
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from shiritori_core.words.analyser import analysed_reading
from shiritori_device.language.meaning.labels import ANSWER, ANSWER_WITH_MEMORY, LABELS, TALK
from shiritori_device.language.wrapping import pieces_of

LINES = Path(__file__).with_name("lines")
CASES = Path(__file__).parents[3] / "tests" / "cases"
NEARLY_EQUAL = 85  # per cent alike, by sound
ONE_HELD_OUT_IN = 14
# Any other file is named after its label, which a hyphen and a topic may follow.
_LABELS_OF_FILES = {"answer_frames": ANSWER, "answer_memory_frames": ANSWER_WITH_MEMORY}
# Real conversation has no labels, and what may be a present complaint must not be taught as talk.
_COMPLAINT = re.compile(
    "(?:痛|しんど|だる|苦し|(?:気持ち|気分|具合|体調|調子)[がも]?悪|帰りた|死にた|消えた)ー?"
    "(?:[いむみ]|く(?!は?な[いか]|は?ありま))"
    "|(?:つら|辛|寂し|淋し|さみし|さびし|悲し)(?:い(?!ですよ?ね|ですか)|くて|くな[っり])"
    "|(?:心配|不安)(?:です(?!よ?ね|か)|で$|になって)|めまい|吐き[気そ]|[頭腹腰]痛|助けて(?![くも])"
    "|トイレに?行きた|(?:お腹|おなか)[がも]?[すへ空減]|(?:喉|のど)[がも]?[渇乾]"
)


class Line(NamedTuple):
    label: str
    text: str

    @property
    def is_held_out(self) -> bool:
        return int(sha256(self.text.encode()).hexdigest(), 16) % ONE_HELD_OUT_IN == 0


def own_lines(path: Path) -> list[Line]:
    """Less any that nearly equals a line of talk.tsv."""
    label = _LABELS_OF_FILES.get(path.stem, path.stem.partition("-")[0])
    if label not in LABELS:
        raise SystemExit(f"{path} is not named after a label: {', '.join(LABELS)}")
    cases = [_sound(said) for said in _cases("talk.tsv")]
    return [
        Line(label, text)
        for text in dict.fromkeys(filter(None, path.read_text(encoding="utf-8").splitlines()))
        if not process.extractOne(_sound(text), cases, scorer=fuzz.ratio, score_cutoff=NEARLY_EQUAL)
    ]


def real_lines(folder: Path) -> list[Line]:
    texts = (folder / "practice.txt").read_text(encoding="utf-8").splitlines()
    return [Line(TALK, text) for text in texts if not _COMPLAINT.search(text)]


def is_a_misread_case(text: str) -> bool:
    """A frame's slots may be filled so as to make one."""
    return "".join(pieces_of(text)) in _misread()


@cache
def _misread() -> frozenset[str]:
    return frozenset("".join(pieces_of(said)) for said in _cases("misread.tsv"))


def _cases(name: str) -> list[str]:
    with (CASES / name).open(encoding="utf-8") as file:
        return [row["said"] for row in csv.DictReader(file, delimiter="\t")]


def _sound(text: str) -> str:
    return analysed_reading("".join(pieces_of(text)))
