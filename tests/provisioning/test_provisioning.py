"""What can be checked of the installer without running it. `make test-appliance` does the rest."""

import os
import re
import shutil
import subprocess
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.appliance import stand_in

ROOT = Path(__file__).parents[2]
PROVISIONING = ROOT / "provisioning"
CHARGING = "dtparam=rtc_bbat_vchg=3000000"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, **options)


@pytest.mark.slow
def test_shellcheck():
    scripts = [*PROVISIONING.rglob("*.sh"), *Path(__file__).parent.rglob("*.sh")]
    result = run("shellcheck", "--external-sources", *scripts)
    assert result.returncode == 0, result.stdout


@pytest.mark.skipif(not shutil.which("caddy"), reason="only `make test` installs it")
def test_an_unmarked_test_cannot_use_what_only_make_test_installs():
    for program in ("caddy", "chromium", "pdftotext", "shellcheck"):
        result = run(program, "--version")
        assert result.returncode == 127 and "mark this test slow" in result.stderr


def test_everything_that_gets_installed_is_pinned_by_name_and_version():
    lines = (PROVISIONING / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[a-z0-9-]+==[\w.]+", line)] == []
    seen, waiting = set(), [Requirement("shiritori[dev]")]
    while waiting:
        package = waiting.pop()
        if (name := canonicalize_name(package.name)) not in seen:
            seen.add(name)
            waiting += [
                needed
                for needed in map(Requirement, metadata.requires(name) or [])
                if not needed.marker
                or any(needed.marker.evaluate({"extra": each}) for each in ("", *package.extras))
            ]
    assert seen - {line.partition("==")[0] for line in lines} <= {"shiritori", "pip", "setuptools"}


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_units_are_valid_and_wait_for_no_network(tmp_path):
    for unit in PROVISIONING.glob("system/*.service"):
        text = unit.read_text()
        assert "network" not in text
        # It insists that the programs exist.
        (tmp_path / unit.name).write_text(re.sub(r"ExecStart=\S+", "ExecStart=/bin/true", text))
    result = run("systemd-analyze", "verify", *tmp_path.glob("*.service"))
    assert result.returncode == 0
    assert "shiritori" not in result.stderr


@pytest.mark.slow
def test_the_caddyfile_is_valid(tmp_path):
    environment = os.environ | {
        "XDG_DATA_HOME": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path),
        "SHIRITORI_DASHBOARD_URL": "https://localhost",
        "SHIRITORI_TABLE_URL": "https://localhost:8443",
        "SHIRITORI_DASHBOARD_PORT": "8080",
        "SHIRITORI_TABLE_PORT": "8765",
    }
    caddyfile = PROVISIONING / "system" / "Caddyfile"
    result = run(
        "caddy", "validate", "--adapter=caddyfile", f"--config={caddyfile}", env=environment
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", ["", "二階", "two words", "a\nb", "-a", "a/b", "a" * 41])
def test_a_bad_name_is_refused_in_one_line(name, tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, "dpkg", "echo armhf")  # so that it can never go on to install
    result = run("bash", PROVISIONING / "install.sh", "--name", name)
    assert result.returncode == 1
    assert re.fullmatch("Error: a name is .*\n", result.stderr)


@pytest.mark.parametrize("degrees", ["", "45", "-90", "90 ", "right"])
def test_a_bad_turn_is_refused_in_one_line(degrees, tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, "dpkg", "echo armhf")
    result = run("bash", PROVISIONING / "install.sh", "--rotate", degrees)
    assert (result.returncode, result.stderr) == (1, "Error: --rotate takes 0, 90, 180 or 270.\n")


def test_the_battery_is_charged_only_when_asked_and_until_told_otherwise(tmp_path):
    firmware = tmp_path / "config.txt"
    firmware.write_text("[cm5]\ndtoverlay=dwc2")

    def after(charge):
        script = f"source provisioning/install.sh; FIRMWARE=$1 charge={charge}; set_charging"
        run("bash", "-c", script, "-", firmware, check=True)
        return firmware.read_text().split()

    assert after("") == ["[cm5]", "dtoverlay=dwc2"]
    assert after("yes") == after("") and after("")[2:] == ["[all]", CHARGING]
    assert after("yes").count(CHARGING) == 1
    assert CHARGING not in after("no")


def test_the_mixer_turns_up_outputs_and_nothing_that_would_howl(tmp_path, monkeypatch):
    script = """case "$*" in
        *scontrols) printf "Simple mixer control '%s',0\\n" PCM 'From Zero' Mic Sidetone ;;
        *sget*) echo '  Capabilities: pvolume pswitch' ;;
        *PCM*0dB) echo '  Mono: Playback 9 [82%] [0.00dB] [on]' ;;
        *Zero*0dB) echo '  Mono: Playback 0 [0%] [0.00dB] [on]' ;;
    esac"""
    amixer = stand_in(tmp_path, monkeypatch, "amixer", script)
    run("bash", PROVISIONING / "system" / "mixer.sh", "2", check=True)
    assert re.findall(r"--card 2 .*sset '(.*)',0 playback (.*)", amixer.read_text()) == [
        ("PCM", "unmute"), ("PCM", "0dB"),
        ("From Zero", "unmute"), ("From Zero", "0dB"), ("From Zero", "100%"),
    ]  # fmt: skip


def test_only_missing_packages_are_installed(tmp_path, monkeypatch):
    apt = stand_in(tmp_path, monkeypatch, "apt-get", "")
    stand_in(tmp_path, monkeypatch, "sudo", 'exec "$@"')
    stand_in(tmp_path, monkeypatch, "dpkg-query", '[ "$4" = present ] && echo installed')
    assert run("bash", PROVISIONING / "packages.sh", "present").returncode == 0
    assert apt.read_text() == ""
    assert run("bash", PROVISIONING / "packages.sh", "present", "absent").returncode == 0
    assert apt.read_text().endswith("--no-install-recommends absent\n")
