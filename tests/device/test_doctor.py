import json
import subprocess

import pytest
from click.testing import CliRunner

from shiritori_core.settings import load_settings
from shiritori_device import checks
from shiritori_device.cli import main
from shiritori_device.hearing.models import MODEL_FILES, model_folder
from support.appliance import SHIRITORI


@pytest.fixture(autouse=True)
def no_real_card(home, monkeypatch):
    monkeypatch.setenv("SHIRITORI_MICROPHONE", "no such card")
    monkeypatch.setenv("SHIRITORI_SPEAKER", "no such card")


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    monkeypatch.setenv("SHIRITORI_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def no_probe(monkeypatch):
    monkeypatch.setattr(checks, "_sound_checks", list)


def findings(found):
    return {check.id: check.finding for check in found}


@pytest.mark.slow
def test_a_table_with_no_models_says_so_and_answers_for_doctor(no_models):
    pipe = subprocess.PIPE
    command = [SHIRITORI, "run", "--no-dashboard"]
    with subprocess.Popen(command, stdout=pipe, stderr=subprocess.STDOUT, text=True) as table:
        try:
            said = ""
            while "Table:" not in said and (line := table.stdout.readline()):
                said += line
            # Only the table knows that the models are missing.
            result = CliRunner().invoke(main, ["doctor", "--json"], env={"SHIRITORI_MODELS": None})
        finally:
            table.terminate()
    assert "whisper-small" in said
    lines = {line["id"]: line for line in map(json.loads, result.stdout.splitlines())}
    assert result.exit_code == 1
    assert {name for name, line in lines.items() if line["status"] == "fail"} == {
        "microphone", "speaker", "models",
    }  # fmt: skip
    assert str(no_models) in lines["models"]["message"]
    assert "shiritori setup" in lines["models"]["fix"]
    assert {"clock", "disk", "records", "backup"} < lines.keys()


@pytest.mark.slow
def test_doctor_alone_times_the_real_models(no_probe):
    result = CliRunner().invoke(main, ["doctor"])
    assert result.exit_code == 0
    assert "A hard word takes" in result.stdout


def test_damaged_models_are_a_finding(no_models, no_probe):
    folder = model_folder(load_settings())
    folder.mkdir(parents=True)
    for name in MODEL_FILES:
        (folder / name).write_text("cut short")
    assert findings(checks.run_checks(load_settings()))["models"] == "broken"


def test_a_game_is_not_disturbed(monkeypatch):
    monkeypatch.setattr(checks, "_sound_checks", pytest.fail)
    monkeypatch.setattr(checks, "_time_a_hard_word", pytest.fail)
    found = findings(checks.run_checks(load_settings(), playing=True))
    assert [found[part] for part in ("microphone", "speaker", "speed")] == ["in_use"] * 3


def test_the_table_never_loads_the_models_twice(no_probe):
    assert findings(checks.run_checks(load_settings(), load_models=False))["models"] == "not_loaded"


@pytest.mark.parametrize(
    ("level", "finding"), [(None, "missing"), (-100, "silent"), (-45, "hears"), (0, "loud")]
)
def test_microphone_levels(level, finding):
    assert checks.microphone_check(level).finding == finding


@pytest.mark.parametrize(
    ("profile", "seconds", "advice"),
    [
        ("standard", 1.0, "fits"),
        ("standard", 5.0, "use_light"),
        ("light", 0.3, "use_standard"),
        ("light", 1.5, "fits"),
        ("light", 5.0, "slow"),
    ],
)
def test_the_timing_recommends_a_profile(profile, seconds, advice):
    check = checks.speed_check(profile, seconds)
    assert check.finding == advice
    assert str(seconds) in check.message("ja")
