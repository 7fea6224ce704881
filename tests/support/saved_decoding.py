"""Saves what the models answered, so that an experiment on the rest costs them no more work."""

import hashlib
import os
import pickle
from functools import cached_property

from shiritori_device.agent.vad import speech_in
from shiritori_device.hearing.models import PROFILES, model_folder
from shiritori_device.hearing.whisper import Whisper


class Saved:
    """Answers to questions about one thing, in one file."""

    def __init__(self, folder, name):
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / hashlib.sha1(name).hexdigest()
        self.answers = pickle.loads(self._path.read_bytes()) if self._path.exists() else {}

    def add(self, answers):
        self.answers.update(answers)
        partial = self._path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(pickle.dumps(self.answers))
        partial.replace(self._path)

    def get(self, question, work_out):
        if question not in self.answers:
            self.add({question: work_out()})
        return self.answers[question]

    def each(self, questions, work_out):
        if new := [question for question in questions if question not in self.answers]:
            self.add(zip(new, work_out(new), strict=True))
        return [self.answers[question] for question in questions]


class SavingWhisper:
    def __init__(self, model, folder):
        self._model, self._folder = model, folder / model.name

    @cached_property
    def _whisper(self):
        return Whisper(self._model, threads=1)

    def encode(self, samples):
        """The questions that follow are about this sound."""
        self._sound = Saved(self._folder, samples.tobytes())
        return self._sound.get("encoded", lambda: self._whisper.encode(samples))

    def decode(self, encoded, *options):
        return self._sound.get(options, lambda: self._whisper.decode(encoded, *options))

    def likelihoods(self, encoded, spellings):
        return self._sound.each(spellings, lambda new: self._whisper.likelihoods(encoded, new))

    def habits(self, spellings):
        saved = Saved(self._folder, f"habits {spellings[0][0]}".encode())
        return saved.each(spellings, lambda new: self._whisper.habits(new))


def saving_models(settings, folder, profile="standard"):
    return {size: SavingWhisper(model_folder(settings, size), folder) for size in PROFILES[profile]}


def saved_speech(trial, folder):
    saved = Saved(folder / "speech", repr((str(trial.file), trial.text, trial.voice)).encode())
    return saved.get("speech", lambda: speech_in(trial.samples()))
