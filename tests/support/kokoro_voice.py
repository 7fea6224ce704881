"""Kokoro, a neural synthesiser. Its timing and its final ん are nearer a person's than Mei's."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from shiritori_device.audio import RATE, Samples
from shiritori_device.hearing.phonemes import phonemes

MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
KOKORO_RATE = 24000
# In order, to the IPA that it learnt Japanese in (as written by hexgrad's misaki).
_RESPELLINGS = (
    ("n(y|(?=i))", "ɲ"), ("h(y|(?=i))", "ç"), ("h(?=u)", "ɸ"), ("(?<=[kgbpmrtd])(y|(?=i))", "ʲ"),
    ("(?<=[szcSCjɲçʲ])u", "ɨ"), ("z(?!ɨ)", "ʣ"),
    ("N(?=[mpb])", "m"), ("N(?=[kg])", "ŋ"), ("N(?=[ɲCj])", "ɲ"), ("N(?=[ntdrz])", "n"),
)  # fmt: skip
_LETTERS = str.maketrans("ugSjCcyrwNQ:", "ɯɡɕʥʨʦjɾβɴʔː")


class Kokoro:
    def __init__(self, voices: Path) -> None:
        """`voices` is the folder of that name in its makers' npm package, kokoro-js."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(
            hf_hub_download(MODEL, "onnx/model.onnx"), options
        )
        tokenizer = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())
        self._ids = tokenizer["model"]["vocab"]
        self._voices = voices

    def say(self, reading: str, blend: Mapping[str, float], speed: float) -> Samples:
        """`blend` gives each voice's share. A 、 in the reading is a pause."""
        sounds = ", ".join(map(phonemes, reading.split("、")))
        for pattern, letter in _RESPELLINGS:
            sounds = re.sub(pattern, letter, sounds)
        ids = [self._ids[letter] for letter in sounds.translate(_LETTERS) + "."]
        style = sum(share * self._styles(voice)[len(ids) - 1] for voice, share in blend.items())
        inputs = {
            "input_ids": [[0, *ids, 0]],
            "style": np.asarray(style, np.float32),
            "speed": np.array([speed], np.float32),
        }
        wave = self._model.run(None, inputs)[0][0]
        return np.fft.irfft(np.fft.rfft(wave), len(wave) * RATE // KOKORO_RATE).astype(np.float32)

    def _styles(self, voice: str) -> Samples:
        """One for each length of text."""
        return np.fromfile(self._voices / f"{voice}.bin", np.float32).reshape(-1, 1, 256)
