"""The trials that hearing is fitted and measured on, and the measures."""

import csv
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from shiritori_core.words import kana
from shiritori_device.audio import Samples
from shiritori_device.commands.hear import reported
from shiritori_device.hearing.audio import read_audio
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import CALLS, Expectation, Intent, Outcome, Utterance
from shiritori_device.speaking.synthesiser import synthesise

PHRASES = Path(__file__).with_name("spoken_phrases.tsv")
VOICES = ((0.7, -4.0), (0.9, 2.0), (1.15, -1.0))  # speed, and pitch in semitones
NO_MOVE = ("talk", "noise", "sentences", "sounds", "said_talk")
MEANT = ("help", "command", "said_call", "said_command", "said_answer")
# Intents that the game treats as one.
TO_A_QUESTION = {Intent.UNDO: Intent.NO}
IN_MID_GAME = {Intent.ONCE_MORE: Intent.REPEAT}


@dataclass(frozen=True)
class Trial:
    set: str
    expectation: Expectation
    reading: str = ""
    intent: Intent | None = None
    file: Path | None = None
    text: str = ""
    voice: tuple[float, float] = (1.0, 0.0)

    @property
    def half(self) -> int:
        """Split by word, so that a word is in the same half in every set."""
        name = kana.sound(self.reading) or (
            f"{self.set}/{self.file.name}" if self.file else self.text
        )
        return zlib.crc32(name.encode()) % 2

    @property
    def word(self) -> tuple[str, str]:
        """The same for every altered copy of one recording."""
        return self.text, self.reading

    def samples(self) -> Samples:
        return read_audio(self.file) if self.file else synthesise(self.text, *self.voice)


def recorded_trials(folder: Path) -> list[Trial]:
    return [
        Trial(
            row["set"],
            Expectation(starts=(kana.modern(row["starts"]),)),
            row["reading"],
            understand(row["text"]).intent if row["set"] in MEANT else None,
            folder / row["file"],
            row["text"],
        )
        for index in ("index.tsv", "dayroom.tsv")
        for row in rows_of(folder / index)
    ]


def synthesised_trials() -> list[Trial]:
    return [_synthesised(row, voice) for row in rows_of(PHRASES) for voice in VOICES]


def _synthesised(row: dict[str, str], voice: tuple[float, float]) -> Trial:
    name, means = row["set"], row["means"]
    if name in MEANT:
        expectation = Expectation(starts=("さ",), yes_or_no=name == "said_answer")
        return Trial(name, expectation, intent=Intent(means), text=row["text"], voice=voice)
    expectation = Expectation(starts=(means[:1] or "か",))
    return Trial(name, expectation, means, text=row["text"], voice=voice)


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def is_meant(trial: Trial, intent: Intent | None) -> bool:
    """Every call raises the same alert."""
    if trial.intent in CALLS:
        return intent in CALLS
    if intent is None or trial.intent is None:
        return False
    alike = TO_A_QUESTION if trial.expectation.yes_or_no else IN_MID_GAME
    return alike.get(intent, intent) is alike.get(trial.intent, trial.intent)


def marks(trial: Trial, utterance: Utterance) -> dict[str, bool]:
    """The measures that this result counts towards."""
    outcome, reading = reported(utterance, trial.expectation)
    taken = outcome is Outcome.WORD
    if trial.set in NO_MOVE:
        false_move = outcome in (Outcome.WORD, Outcome.COMMAND, Outcome.HELP)
        asked = utterance.asks
        return {
            "false move": false_move,
            "rings": outcome is Outcome.HELP and not asked,
            "asked": asked,
        }
    if trial.set in MEANT:
        return {"right": is_meant(trial, utterance.intent)}
    right = reading is not None and kana.sound(reading) == kana.sound(trial.reading)
    result = {"right": right, "direct": taken and right, "wrong": taken and not right}
    result["call"] = utterance.outcome is Outcome.HELP and not right
    if trial.set == "off_chain":
        result["bent"] = taken and kana.modern(reading or "").startswith(trial.expectation.starts)
    return result


def tally(results: Iterable[tuple[Trial, Utterance]]) -> dict[str, dict[str, int]]:
    """From (trial, utterance) pairs to each set's count of trials and of each measure."""
    sets: dict[str, dict[str, int]] = {}
    for trial, utterance in results:
        counts = sets.setdefault(trial.set, {"trials": 0})
        counts["trials"] += 1
        for measure, mark in marks(trial, utterance).items():
            counts[measure] = counts.get(measure, 0) + mark
    return sets


def described(counts: dict[str, int]) -> str:
    """Percentages for words, and counts for the smaller sets."""
    total = counts["trials"]
    return ", ".join(
        f"{measure} {count / total:.1%}" if "direct" in counts else f"{measure} {count}"
        for measure, count in counts.items()
        if measure != "trials" and (count or measure != "call")
    )
