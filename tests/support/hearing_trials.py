"""The trials that hearing is fitted and measured on, and the measures."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

from shiritori_core.words import kana
from shiritori_device.agent.vad import speech_in
from shiritori_device.commands.hear import reported
from shiritori_device.hearing.audio import read_audio
from shiritori_device.language.intents import intent_of
from shiritori_device.language.utterance import CALLS, Expectation, Intent, Outcome, Utterance
from shiritori_device.speaking.synthesiser import synthesise

PHRASES = Path(__file__).with_name("spoken_phrases.tsv")
VOICES = ((0.7, -4.0), (0.9, 2.0), (1.15, -1.0))  # speed, and pitch in semitones
NO_MOVE = ("talk", "noise", "said_talk")
MEANT = ("help", "command", "said_call", "said_command", "said_answer")
# Intents that the game treats as one.
TO_A_QUESTION = {Intent.UNDO: Intent.NO}
IN_MID_GAME = {Intent.ONCE_MORE: Intent.REPEAT}
NOTHING = Utterance(Outcome.NONE)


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
    def is_for_tuning(self):
        """Split by word, so that a word is in the same half in every set."""
        name = kana.sound(self.reading) or self.text or f"{self.set}/{self.file.name}"
        return zlib.crc32(name.encode()) % 2 == 0

    def samples(self):
        return read_audio(self.file) if self.file else synthesise(self.text, *self.voice)


def recorded_trials(folder):
    return [
        Trial(
            row["set"],
            Expectation(starts=(kana.modern(row["starts"]),)),
            row["reading"],
            intent_of(row["text"]) if row["set"] in MEANT else None,
            folder / row["file"],
        )
        for row in _rows(folder / "index.tsv")
    ]


def synthesised_trials():
    return [_synthesised(row, voice) for row in _rows(PHRASES) for voice in VOICES]


def _synthesised(row, voice):
    name, means = row["set"], row["means"]
    if name in MEANT:
        expectation = Expectation(starts=("さ",), question=name == "said_answer")
        return Trial(name, expectation, intent=Intent(means), text=row["text"], voice=voice)
    expectation = Expectation(starts=(means[:1] or "か",))
    return Trial(name, expectation, means, text=row["text"], voice=voice)


def _rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def heard_in(samples, recogniser, expectation):
    speech = speech_in(samples)
    return NOTHING if speech is None else recogniser.hear(speech, expectation).utterance


def is_meant(trial, intent):
    """Every call raises the same alert."""
    if trial.intent in CALLS:
        return intent in CALLS
    alike = TO_A_QUESTION if trial.expectation.question else IN_MID_GAME
    return alike.get(intent, intent) is alike.get(trial.intent, trial.intent)


def marks(trial, utterance):
    """The measures that this result counts towards."""
    outcome, reading = reported(utterance, trial.expectation)
    taken = outcome is Outcome.WORD
    if trial.set in NO_MOVE:
        false_move = outcome in (Outcome.WORD, Outcome.COMMAND, Outcome.HELP)
        return {"false move": false_move, "confirmed": outcome is Outcome.CONFIRM}
    if trial.set in MEANT:
        return {"right": is_meant(trial, utterance.intent)}
    right = reading is not None and kana.sound(reading) == kana.sound(trial.reading)
    result = {"right": right, "direct": taken and right, "wrong": taken and not right}
    if trial.set == "off_chain":
        result["bent"] = taken and kana.modern(reading).startswith(trial.expectation.starts)
    return result


def tally(results):
    """From (trial, utterance) pairs to each set's count of trials and of each measure."""
    sets = {}
    for trial, utterance in results:
        counts = sets.setdefault(trial.set, {"trials": 0})
        counts["trials"] += 1
        for measure, mark in marks(trial, utterance).items():
            counts[measure] = counts.get(measure, 0) + mark
    return sets
