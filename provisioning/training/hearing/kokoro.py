"""Kokoro's mouths, which Open JTalk and the vocoder can't imitate."""

import json
import re
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.phonemes import phonemes

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
REVISION = "1939ad2a8e416c0acfeecc08a694d14ef25f2231"
OWN_RATE = 24_000
TIMBRE = 128  # the first half of a style; the second is its rhythm and tune
_IN_CONTEXT = (
    ("ni|ny", lambda m: "ɲi" if m[0] == "ni" else "ɲ"),
    ("hi|hy", lambda m: "çi" if m[0] == "hi" else "ç"),
    ("hu", lambda _: "ɸu"),
    ("([kgbpmr])(y|(?=i))", lambda m: m[1] + "ʲ"),
    ("N(?=[mpb])", lambda _: "m"),
    ("N(?=[kg])", lambda _: "ŋ"),
    ("N(?=[ntdrz])", lambda _: "n"),
)
_IPA = str.maketrans("u:NQgSjCcyrw", "ɯːɴʔɡɕʥʨʦjɾβ")


class Kokoro:
    def __init__(self, voices: Path) -> None:
        """`voices` is the folder of that name in the npm package `kokoro-js`."""
        model, tokenizer = (
            hf_hub_download(REPOSITORY, name, revision=REVISION)
            for name in ("onnx/model.onnx", "tokenizer.json")
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(model, options)
        self._ids = json.loads(Path(tokenizer).read_bytes())["model"]["vocab"]
        self._styles = {
            file.stem: np.fromfile(file, np.float32).reshape(-1, 2 * TIMBRE)
            for file in sorted(voices.glob("??_*.bin"))
        }

    def say(self, readings: list[str], random: np.random.Generator) -> Samples:
        """With a Japanese voice's rhythm, and partly the timbre of any other of its sex."""
        text = " ".join(map(_ipa, readings)) + "."
        tokens = [self._ids[letter] for letter in text]
        sex = random.choice(["f", "m"])
        native, other = (
            self._styles[random.choice([n for n in self._styles if re.match(kind, n)])][len(tokens)]
            for kind in (f"j{sex}", f".{sex}")
        )
        share = np.repeat([random.uniform(0.2, 1), random.uniform(0, 0.3)], TIMBRE)
        inputs = {
            "input_ids": np.array([[0, *tokens, 0]]),
            "style": np.array([native + share * (other - native)], np.float32),
            "speed": np.array([random.uniform(0.95, 1.25)], np.float32),
        }
        wave = self._model.run(None, inputs)[0].ravel()
        return np.fft.irfft(np.fft.rfft(wave), len(wave) * RATE // OWN_RATE).astype(np.float32)


def _ipa(reading: str) -> str:
    sounds = phonemes(reading)
    for pattern, written in _IN_CONTEXT:
        sounds = re.sub(pattern, written, sounds)
    return sounds.translate(_IPA)
