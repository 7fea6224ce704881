"""`shiritori doctor --report`"""

import asyncio
import json
import os
import subprocess

import numpy as np
import pytest
from click.testing import CliRunner

from shiritori_core.health import Check
from shiritori_core.protocol.live import StartRequest
from shiritori_core.settings import load_settings
from shiritori_dashboard.live.client import TableClient
from shiritori_device.audio import blocks, decibels, silence, speech_level
from shiritori_device.cli import main
from shiritori_device.speaking.synthesiser import synthesise
from shiritori_device.survey import levels, machine
from shiritori_device.survey.report import report
from support.appliance import SHIRITORI
from support.played import add_resident, add_session, said
from support.virtual_card import virtual_card

# Whatever a person typed or said here is Japanese or holds this, and the report is all English.
NAME = "hanako"

A_PI = {
    "sys/firmware/devicetree/base/model": "Raspberry Pi 5 Model B Rev 1.0\0",
    "sys/class/thermal/thermal_zone0/temp": "81250\n",
    "sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq": "1500000\n",
    "sys/devices/platform/soc/soc:firmware/get_throttled": "50004\n",
    "etc/os-release": 'PRETTY_NAME="Debian GNU/Linux 13 (trixie)"\nID=debian\n',
    "proc/meminfo": "MemTotal:  4147200 kB\nMemAvailable:  512000 kB\nSwapFree:  0 kB\n",
    "proc/712/status": "Name:\tshiritori\nVmHWM:\t  963584 kB\n",
    "proc/asound/cards": (
        " 0 [USB            ]: USB-Audio - Speakerphone USB\n"
        "                      Speakerphone USB at usb-xhci-hcd.0-1, full speed\n"
    ),
}
ITS_COMMANDS = {
    "amixer": (
        "Simple mixer control 'PCM',0\n  Capabilities: pvolume pswitch\n"
        "  Limits: Playback 0 - 11\n  Mono: Playback 4 [36%] [-20.00dB] [on]\n"
    ),
    "systemctl": (
        "MainPID=712\nNRestarts=2\nId=shiritori-table.service\nActiveState=active\n\n"
        "MainPID=0\nNRestarts=0\nId=shiritori-kiosk.service\nActiveState=failed\n"
    ),
}


@pytest.fixture(autouse=True)
def no_real_card(home, monkeypatch):
    monkeypatch.setenv("SHIRITORI_MICROPHONE", f"{NAME}のイヤホン")
    monkeypatch.setenv("SHIRITORI_SPEAKER", f"{NAME}のイヤホン")


@pytest.fixture
def resident(db):
    resident = add_resident(db)
    add_session(db, [resident], [said("りんご")])
    return resident


def lay_out(root, monkeypatch, files, commands):
    scripts = {f"bin/{name}": f'#!/bin/sh\nprintf %s "{text}"' for name, text in commands.items()}
    for name, text in (files | scripts).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        (root / name).chmod(0o755)
    monkeypatch.setattr(machine, "ROOT", root)
    monkeypatch.setenv("PATH", str(root / "bin"))


def assert_impersonal(found):
    text = json.dumps(found, ensure_ascii=False)
    assert text.isascii(), text
    assert NAME not in text and str(load_settings().home) not in text


def printed_report():
    result = CliRunner().invoke(main, ["doctor", "--report"])
    assert result.exit_code == 0, result.output
    found = json.loads(result.stdout)
    assert_impersonal(found)
    return found


def test_a_hot_pi_that_is_short_of_memory(tmp_path, monkeypatch):
    lay_out(tmp_path, monkeypatch, A_PI, ITS_COMMANDS)
    found = report(load_settings(), [Check.found("microphone", "missing")])
    assert found["board"]["model"] == "Raspberry Pi 5 Model B Rev 1.0"
    assert found["versions"]["system"] == "Debian GNU/Linux 13 (trixie)"
    assert found["heat_after"] == {
        "celsius": 81,
        "megahertz": 1500,
        "throttling": ["throttled now", "under-voltage since boot", "throttled since boot"],
    }
    assert found["memory_mib"] == {"total": 4050, "available": 500, "swap_free": 0}
    assert found["services"] == {
        "shiritori-table.service": {"state": "active", "restarts": 2, "peak_mib": 941},
        "shiritori-kiosk.service": {"state": "failed", "restarts": 0, "peak_mib": None},
    }
    mixer = {"'PCM',0": ["Mono: Playback 4 [36%] [-20.00dB] [on]"]}
    assert found["sound_cards"] == [
        {"card": 0, "name": "USB-Audio - Speakerphone USB", "mixer": mixer}
    ]
    assert found["seconds"] == "skipped: too little memory is free"


@pytest.mark.parametrize(
    ("commands", "throttling"),
    [({}, None), ({"vcgencmd": "throttled=0x0"}, []), ({"vcgencmd": "no access"}, None)],
)
def test_unknown_throttling_is_not_taken_for_none(tmp_path, monkeypatch, commands, throttling):
    lay_out(tmp_path, monkeypatch, {}, commands)
    found = report(load_settings(), [Check.found("speed", "in_use")])
    assert found["heat_after"] == {"celsius": None, "megahertz": None, "throttling": throttling}


def test_no_text_of_a_check_gets_in():
    checks = [
        Check.found("speed", "in_use"),
        Check.found("backup", "failed", folder=f"/media/{NAME}"),
        Check.found("records", "unavailable", cause="UNIQUE failed: 山田花子"),
        Check.found("disk", "roomy", free=900),
    ]
    found = report(load_settings(), checks)
    assert_impersonal(found)
    assert found["checks"][1] == {"id": "backup", "status": checks[1].status, "finding": "failed"}
    assert found["checks"][3]["free"] == 900


@pytest.mark.slow
def test_beside_a_running_table_with_no_sound_card(resident, tmp_path):
    # The table goes without models, to start sooner.
    environment = os.environ | {"SHIRITORI_MODELS": str(tmp_path / NAME)}
    command = [SHIRITORI, "run", "--no-dashboard"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as table:
        try:
            assert any("Table:" in line for line in table.stdout)
            idle = printed_report()
            client = TableClient(load_settings())
            request = StartRequest(players=[resident.id], theme="none")
            client.request("POST", "/api/start", request.model_dump(mode="json"), seconds=60)
            playing = printed_report()
            assert "髙橋" in str(client.request("GET", "/api/status", seconds=60))
        finally:
            table.terminate()
    assert {"id": "models", "status": "fail", "finding": "missing"} in idle["checks"]
    assert idle["levels_db"] == "skipped: there is no microphone"
    hearing = idle["seconds"].pop("hearing")
    assert hearing["words_right_of_3"] >= 2
    assert all(seconds > 0 for seconds in (*hearing.values(), *idle["seconds"].values()))
    assert playing["levels_db"] == playing["seconds"] == "skipped: a game is on"


@pytest.mark.slow
async def test_the_levels_tell_a_voice_from_the_room_and_the_echo(monkeypatch, capsys):
    for name, seconds in {"SETTLING": 0.3, "ROOM": 0.5, "SPEECH": 3}.items():
        monkeypatch.setattr(levels, f"{name}_SECONDS", seconds)
    settings = load_settings().model_copy(update={"microphone": "pulse", "speaker": "pulse"})
    voice = synthesise("山田花子です。今日はいいお天気ですね。") / 10  # at about -36 dB
    with virtual_card() as card:
        # The speaker plays straight into the microphone.
        os.environ["PULSE_SINK"] = "mouth"
        measuring = asyncio.create_task(levels.measure(settings))
        while not measuring.done() and "Now talk" not in capsys.readouterr().err:
            await asyncio.sleep(0.05)
        await asyncio.to_thread(card.speak, voice)
        found = await measuring
    assert all(isinstance(level, int) for level in found.values())
    assert found["room"] < -80
    assert found["speech"] == pytest.approx(-36, abs=3)
    assert found["echo"] == pytest.approx(found["played"], abs=3)


@pytest.mark.slow
async def test_the_echo_is_measured_before_and_after_the_canceller():
    """Off the clock, since a busy machine drops blocks and the canceller then starts afresh."""
    meter = levels.Meter()

    async def play_in_a_room(text):
        sound = synthesise(text)
        echo = np.concatenate([silence(0.05), sound / 2])
        for played, heard in zip(blocks(sound), blocks(echo), strict=False):
            meter.sounded(played)
            meter.hear(heard)

    await play_in_a_room(levels.TO_LEARN_FROM)
    echo, left = await meter.during(play_in_a_room(levels.TO_MEASURE))
    assert decibels(speech_level(echo)) == pytest.approx(-22, abs=2)
    assert decibels(speech_level(left)) < -40
