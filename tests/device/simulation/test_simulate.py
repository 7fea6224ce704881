import json
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from click.testing import CliRunner

from shiritori_device.cli import main

pytestmark = pytest.mark.slow

SHIRITORI = str(Path(sys.executable).with_name("shiritori"))
OFFLINE = ["unshare", "--net", "--map-root-user"]


def test_recordings_are_played_and_recorded_with_no_network(speech, db):
    if subprocess.run([*OFFLINE, "true"]).returncode:
        pytest.skip("this user may not make a network namespace")
    command = ["simulate", "--clips", speech / "index.tsv", "--turns", "4", "--seed", "1", "--json"]
    command += ["--background", speech / "sources/television.ogg", "--below", "18"]
    output = subprocess.check_output([*OFFLINE, SHIRITORI, *command], timeout=600)
    *answers, summary = [json.loads(line) for line in output.splitlines()]
    assert summary == {"seconds": summary["seconds"], "false_calls": 0, "false_moves": 0}
    assert summary["seconds"] > 30
    assert len({answer["file"] for answer in answers}) == 4
    right = [answer for answer in answers if answer["heard"] == answer["said"]]
    assert len(right) >= 3 and all(answer["reply_seconds"] > 0 for answer in right)
    recorded = {turn["reading"] for turn in db["turns"].rows_where("via = 'voice'")}
    assert {answer["heard"] for answer in right} <= recorded


def test_the_synthesiser_stands_in_and_the_conversation_is_saved(tmp_path):
    saved = tmp_path / "game.wav"
    options = ["--turns", "1", "--theme", "food", "--seed", "2", "--save", str(saved), "--json"]
    answer = json.loads(CliRunner().invoke(main, ["simulate", *options]).stdout)
    assert answer["file"] is None and answer["heard"] == answer["said"] and answer["word"]
    with wave.open(str(saved)) as recording:
        assert recording.getnframes() > 15 * recording.getframerate()


@pytest.mark.parametrize("activity", ["riddles", "proverbs", "gathering"])
def test_each_exercise_is_played_by_voice(activity):
    options = ["--activity", activity, "--turns", "1", "--seed", "1", "--json"]
    answer = json.loads(CliRunner().invoke(main, ["simulate", *options]).stdout)
    assert (answer["heard"], answer["verdict"]) == (answer["said"], "ok")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--clips", "absent.tsv"], "absent.tsv"),
        (["--clips", "index.tsv", "--set", "other"], "0 words in the set 'other'"),
        (["--clips", "index.tsv", "--turns", "2"], "1 words"),
        (["--save", "index.tsv"], ".wav"),
        (["--below", "6"], "--background"),
        (["--background", "index.tsv", "--below", "nan"], "from -20 to 80"),
        (["--background", "index.tsv"], "not audio"),
        (["--theme", "nonsense"], "nonsense"),
        (["--resident", "404"], "404"),
    ],
)
def test_bad_input_gets_one_clear_line(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("index.tsv").write_text("file\tset\treading\na.ogg\tclean\tあめ\n")
    result = CliRunner().invoke(main, ["simulate", *options])
    assert result.exit_code == 1 and not result.stdout
    assert cause in result.stderr and result.stderr.count("\n") == 1
