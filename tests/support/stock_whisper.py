"""The baseline: faster-whisper `small` as it comes, read by pykakasi."""

import tempfile
from pathlib import Path

import pykakasi
from faster_whisper import WhisperModel

from shiritori_core.words import kana
from shiritori_device.hearing.conversion import convert_whisper
from shiritori_device.hearing.models import download
from shiritori_device.hearing.recogniser import threads


def stock_folder(settings):
    """The device's own copy keeps only the Japanese tokens, so the baseline has another."""
    folder = settings.models / "whisper-small"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=settings.models) as workshop:
            source, converted = Path(workshop, "source"), Path(workshop, "converted")
            download("small", source)
            convert_whisper(source, converted, japanese_only=False)
            converted.rename(folder)
    return folder


class StockWhisper:
    def __init__(self, settings):
        folder = str(stock_folder(settings))
        self._model = WhisperModel(folder, compute_type="int8", cpu_threads=threads())
        self._kakasi = pykakasi.kakasi()

    def transcript(self, samples):
        segments, _ = self._model.transcribe(samples, language="ja")
        return "".join(segment.text for segment in segments)

    def reading(self, samples):
        words = self._kakasi.convert(self.transcript(samples))
        spelt = kana.to_hiragana("".join(word["hira"] for word in words))
        return "".join(letter for letter in spelt if kana.is_reading(f"あ{letter}"))
