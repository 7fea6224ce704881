"""Saves what the models answered, so that an experiment on the rest costs them no more work."""

import hashlib
import os
import pickle
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from safetensors.numpy import load_file

from shiritori_core.settings import load_settings
from shiritori_device.audio import Samples
from shiritori_device.commands.hear import speech_of
from shiritori_device.hearing.models import PROFILES, model_folder
from shiritori_device.hearing.phoneme_reader import PhonemeReader, reader_file
from shiritori_device.hearing.ranking import Weights
from shiritori_device.hearing.recogniser import Model, listen
from shiritori_device.hearing.whisper import Array, Decoding, Whisper
from shiritori_device.language.utterance import Outcome, Utterance
from training.hearing.trials import Trial

Answer = TypeVar("Answer")


class Saved:
    """Answers to questions about one thing, in one file."""

    def __init__(self, folder: Path, name: bytes) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / hashlib.sha1(name).hexdigest()
        self._answers: dict[Hashable, Any] = {}
        if self._path.exists():
            self._answers = pickle.loads(self._path.read_bytes())

    def get(self, question: Hashable, work_out: Callable[[], Answer]) -> Answer:
        if question not in self._answers:
            self._add([(question, work_out())])
        answer: Answer = self._answers[question]
        return answer

    def each(
        self, questions: Sequence[str], work_out: Callable[[list[str]], list[float]]
    ) -> list[float]:
        if new := [question for question in questions if question not in self._answers]:
            self._add(zip(new, work_out(new), strict=True))
        return [self._answers[question] for question in questions]

    def _add(self, answers: Iterable[tuple[Hashable, object]]) -> None:
        self._answers.update(answers)
        unfinished = self._path.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(pickle.dumps(self._answers))
        unfinished.replace(self._path)


class SavingWhisper(Whisper):
    """Loads the model only when it is asked something new."""

    def __init__(self, model: Path, folder: Path) -> None:
        self._source, self._folder = model, folder / model.name

    @cached_property
    def _whisper(self) -> Whisper:
        return Whisper(self._source, threads=1)

    def glance(self, samples: Samples) -> Array:
        saved = Saved(self._folder, b"glance" + samples.tobytes())
        return saved.get("encoded", lambda: self._whisper.glance(samples))

    def encode(self, samples: Samples) -> Array:
        saved = Saved(self._folder, samples.tobytes())
        return saved.get("encoded", lambda: self._whisper.encode(samples))

    def decode(
        self, encoded: Array, seconds: float, beams: int, kana_only: bool = False
    ) -> Decoding:
        options = seconds, beams, kana_only
        saved = Saved(self._folder, encoded.tobytes())
        return saved.get(options, lambda: self._whisper.decode(encoded, *options))

    def likelihoods(self, encoded: Array, spellings: Sequence[str]) -> list[float]:
        saved = Saved(self._folder, encoded.tobytes())
        return saved.each(spellings, lambda new: self._whisper.likelihoods(encoded, new))

    def habits(self, spellings: Sequence[str]) -> list[float]:
        saved = Saved(self._folder, f"habits {spellings[0][0]}".encode())
        return saved.each(spellings, lambda new: self._whisper.habits(new))


def saving_models(folder: Path, readers: Path, profile: str = "standard") -> dict[str, Model]:
    """`readers` is the folder that the phoneme readers are in."""
    return {
        size: Model(
            SavingWhisper(model_folder(load_settings(), size), folder),
            PhonemeReader(load_file(readers / reader_file(size).name)),
        )
        for size in PROFILES[profile]
    }


def saved_utterance(
    trial: Trial, models: Mapping[str, Model], weights: Weights, folder: Path
) -> Utterance:
    if (speech := saved_speech(trial, folder)) is None:
        return Utterance(Outcome.NONE)
    return listen(models, weights, speech, trial.expectation).utterance


def saved_speech(trial: Trial, folder: Path) -> Samples | None:
    saved = Saved(folder / "speech", repr((str(trial.file), trial.text, trial.voice)).encode())
    return saved.get("speech", lambda: speech_of(trial.samples()))
