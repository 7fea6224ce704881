import json
import wave

import pytest
from click.testing import CliRunner

from shiritori_device.audio import RATE, silence, to_pcm
from shiritori_device.cli import main
from shiritori_device.speaking.synthesiser import synthesise

pytestmark = pytest.mark.slow


def hear(*arguments):
    return CliRunner().invoke(main, ["hear", *map(str, arguments)], catch_exceptions=False)


def record(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(to_pcm(samples))
    return path


def test_a_batch_keeps_its_order_and_goes_on_after_a_bad_row(tmp_path):
    record(tmp_path / "word.wav", synthesise("さくら"))
    record(tmp_path / "end.wav", synthesise("終わり"))
    record(tmp_path / "quiet.wav", silence(1))
    rows = ["word.wav\tサ", "lost.wav\tさ", "end.wav\tさ", "end.wav\tお", "quiet.wav\t", "word.wav"]
    (tmp_path / "batch.tsv").write_text("\n".join(["file\tstarts", *rows]), encoding="utf-8")

    result = hear("--batch", tmp_path / "batch.tsv", "--json")

    first, bad, *rest = map(json.loads, result.stdout.splitlines())
    assert [(line["file"], line["outcome"], line["reading"]) for line in (first, *rest)] == [
        ("word.wav", "word", "さくら"),
        ("end.wav", "command", None),
        ("end.wav", "confirm", "おわり"),
        ("quiet.wav", "none", None),
        ("word.wav", "word", "さくら"),
    ]
    assert [(line["means"], line["asks"]) for line in (first, *rest[:3])] == [
        ("answer", False),
        ("finish", False),
        ("finish", True),
        (None, False),
    ]
    assert first["seconds"] > 0
    assert "lost.wav" in bad["error"]
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("starts", "content", "cause"),
    [("さ", b"", "is empty"), ("さ", b"no sound", "not audio"), ("sa", b"", "one kana")],
)
def test_bad_input_gets_one_line(tmp_path, starts, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    result = hear("--starts", starts, "--json", tmp_path / "a.wav")
    assert (result.exit_code, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_missing_models_are_said_once_with_the_fix(tmp_path, monkeypatch):
    monkeypatch.setenv("SHIRITORI_MODELS", str(tmp_path / "none"))
    result = hear(record(tmp_path / "a.wav", silence(1)))
    assert result.exit_code == 1
    assert "shiritori setup" in result.stderr


def test_a_file_or_a_batch_is_needed():
    assert hear().exit_code == 2
