"""The upgraded root, booted. The tests are one day in its life, and run in order."""

import json
import re
from datetime import UTC, datetime
from shlex import join, quote
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from shiritori_device.audio import RATE, to_pcm
from shiritori_device.simulation.stand_in import Clip
from support.roots import DATABASE, run
from support.virtual_machine import VirtualMachine, eventually

NAME, NUMBER = "shiritori-2f.local", "192.0.2.7"
UNITS = ["shiritori-table", "shiritori-dashboard", "shiritori-https", "shiritori-kiosk"]
ADMIN = {"name": "管理", "password": "a long password"}
PASSPHRASE = "桜の木の下で three cats"
REINSTALL = "cd /src; tests/provisioning/appliance/reinstall.sh"
MODELS = "/opt/shiritori/models"
WAV_HEADER = 22  # samples
INDIGO = (0x1C, 0x35, 0x57)  # the start screen's buttons
TARGET_PAGE = """<body style='margin: 0; background: blue'>
<div style='width: 30vw; height: 30vh; background: red'
ontouchstart='style.background = "lime"'></div>"""


@pytest.fixture(scope="module")
def vm(upgraded):
    machine = VirtualMachine(upgraded)
    machine.make_disk()
    try:
        machine.power_on()
        # Loading the models takes minutes at each start, so only the last test has them.
        machine.sh("rm -f /usr/sbin/policy-rc.d")
        machine.sh(f"find {MODELS}/ -name '*-ja' -prune -exec mv {{}} /opt ';'")
        yield machine
    finally:
        machine.cut_power()


def unit(vm, name, property):
    return vm.sh(f"systemctl show --value --property {property} {name}")


def await_units(vm, names=UNITS):
    eventually(lambda: set(unit(vm, " ".join(names), "ActiveState").split()) == {"active"})


def sql(vm, query):
    return vm.sh(f"runuser -u shiritori -- sqlite3 -cmd '.timeout 60000' {DATABASE} {quote(query)}")


def table(vm, path, **body):
    sent = f"--json {quote(json.dumps(body))}" if body else ""
    token = '-H "Authorization: Bearer $(cat /var/lib/shiritori/live.token)"'
    return json.loads(vm.sh(f"curl -sSf {token} {sent} http://127.0.0.1:8765/api/{path}"))


class Phone:
    """Trusts the device's certificate, and signs in. The network is a dummy inside the machine."""

    def __init__(self, vm, host=NAME):
        self.vm, self.host = vm, host
        await_units(vm, UNITS[1:3])
        vm.sh(f"""ip link show lan || ip link add lan up multicast on type dummy
            ip address replace {NUMBER}/24 dev lan
            rm -f /tmp/cookies; curl -sSf -o /tmp/root.crt http://{NUMBER}/certificate""")
        eventually(lambda: vm.succeeds(f"getent ahostsv4 {host}"))
        if code := vm.attempt("cat /var/lib/shiritori/setup.code")[1]:
            self.post("/first-run", code=code, again=ADMIN["password"], **ADMIN)
        else:
            self.post("/login", **ADMIN)

    def get(self, path, *options):
        curl = "curl -sSfL4 --cacert /tmp/root.crt -b /tmp/cookies -c /tmp/cookies"
        return self.vm.sh(f"{curl} {join(options)} https://{self.host}{path}")

    def post(self, path, page=None, **fields):
        token = re.search(r'name="csrf_token"[^>]*value="(.*?)"', self.get(page or path))[1]
        form = [f"{name}={value}" for name, value in (fields | {"csrf_token": token}).items()]
        return self.get(path, *(part for each in form for part in ("--data-urlencode", each)))


def await_turn(vm):
    """Says はい to any question. Returns the session once it wants a word."""

    def ready():
        session = table(vm, "status")["session"]
        if session and session["wants"] in ("question", "staff"):
            table(vm, "action", kind="yes" if session["wants"] == "question" else "resume")
        return session and session["wants"] == "word" and session["choices"] and session

    return eventually(ready)


def play_a_word(vm, phone):
    """Starts a game from the dashboard. Returns the query for the turn, once it is stored."""
    resident = sql(vm, "select id from residents where consent != 'refused' and not archived")
    form = {"residents": resident.split()[0], "theme": "food", "mode": "gentle", "minutes": 60}
    phone.post("/start", **form, length=0, group="together", audio="auto")
    session = await_turn(vm)
    word = session["choices"][0]
    table(vm, "action", kind="word", text=word["reading"])
    turn = f"""select id from turns join participants using (session_id)
        where session_id = '{session["id"]}' and resident_id = '{form["residents"]}'
        and speaker = 'resident' and accepted and reading = '{word["reading"]}'"""
    eventually(lambda: sql(vm, turn))
    return turn


def stop_game(vm):
    table(vm, "action", kind="stop")
    eventually(lambda: not table(vm, "status")["session"])


def where(pixels, colour):
    return np.argwhere((pixels == colour).all(axis=2))


def test_the_units_start_by_themselves(vm):
    await_units(vm)
    assert unit(vm, " ".join(UNITS), "NRestarts").split() == ["0"] * len(UNITS)
    assert vm.sh("systemctl --failed --no-legend") == ""
    assert vm.sh("ls /sys/class/net") == "lo"


def test_the_kiosk_shows_the_start_screen(vm):
    eventually(lambda: len(where(vm.screenshot("start-screen"), INDIGO)) > 5000)
    assert "chromium" in vm.sh("ss -Htp state established 'dport = :8765'")
    vm.sh("systemctl stop shiritori-kiosk")  # it would take half of the one core


def test_a_sound_card_plugged_in_late_is_turned_up_and_opened(vm):
    await_units(vm, UNITS[:1])
    process = unit(vm, "shiritori-table", "MainPID")
    assert not table(vm, "status")["has_sound_card"]
    # QEMU's card starts loud, so alsa-utils is first taught to start it quiet.
    vm.monitor("device_add", driver="usb-audio", audiodev="silence", id="first")
    eventually(lambda: vm.succeeds("udevadm settle; systemctl is-active sound.target; amixer -c0"))
    eventually(lambda: unit(vm, "shiritori-mixer@0", "ActiveState") == "inactive")
    vm.sh("amixer -c0 -- sset 'Audio Output Volume Control' -20dB mute; alsactl store")
    vm.monitor("device_del", id="first")
    eventually(lambda: not vm.succeeds("amixer -c0"))

    # It is only a speaker, so another card is the microphone.
    vm.monitor("device_add", driver="usb-audio", audiodev="speaker")
    vm.monitor("device_add", driver="ES1370", audiodev="silence")
    eventually(lambda: table(vm, "status")["has_sound_card"])
    assert "USB" in vm.sh("cat /proc/asound/card0/stream0")
    eventually(lambda: re.search(r"\[-?0\.\d+dB\] \[on\]", vm.sh("amixer -c0")), seconds=120)

    assert table(vm, "start", theme="food")["session"]["audio"] == "card"
    eventually(lambda: np.fromfile(vm.sound, "<i2")[WAV_HEADER:].max(initial=0) > 3000)
    assert unit(vm, "shiritori-table", "MainPID") == process
    stop_game(vm)


def test_a_game_started_over_https_by_number_is_recorded(vm):
    phone = Phone(vm, NUMBER)
    play_a_word(vm, phone)
    session = table(vm, "status")["session"]
    stop_game(vm)
    assert session["names"][0].removesuffix("さん") in phone.get(f"/sessions/{session['id']}")
    door = f"curl -sS4 --cacert /tmp/root.crt -w ' %{{http_code}}' https://{NUMBER}:8443/"
    assert vm.sh(door).endswith(" 401")  # the page on which a tablet pairs


def test_the_watchdog_restarts_a_hung_table(vm):
    hung = unit(vm, "shiritori-table", "MainPID")
    vm.sh(f"kill -STOP {hung}")
    eventually(lambda: unit(vm, "shiritori-table", "MainPID") not in (hung, "0"))
    await_units(vm, UNITS[:1])
    assert "Watchdog timeout" in vm.sh("journalctl -u shiritori-table")
    assert table(vm, "status")["activity"] == "idle"


def test_the_nightly_backup_reaches_a_usb_stick(vm):
    stick = vm.folder / "stick"
    stick.unlink(missing_ok=True)
    run("mkfs.vfat", "-C", stick, "65536")
    vm.monitor("blockdev-add", driver="file", filename=str(stick), **{"node-name": "stick"})
    vm.monitor("device_add", driver="usb-storage", drive="stick")
    eventually(lambda: vm.succeeds("mountpoint /media/shiritori-usb"))
    phone = Phone(vm)
    assert "/media/shiritori-usb" in phone.get("/settings/backups")
    plan = {"folder": "/media/shiritori-usb", "passphrase": PASSPHRASE, "again": PASSPHRASE}
    fields = {f"nightly-{name}": value for name, value in plan.items()}
    phone.post("/settings/backups/nightly", "/settings/backups", **fields)

    # The restart spares waiting ten minutes for the dashboard's next round.
    vm.sh("date --set '+1 day'; systemctl restart shiritori-dashboard")
    eventually(lambda: re.search(r"-000002-\d+\.zip", run("mdir", "-b", "-i", stick)))
    restore = f"""install -d -o shiritori /tmp/restored
        export SHIRITORI_HOME=/tmp/restored SHIRITORI_PASSPHRASE={quote(PASSPHRASE)}
        runuser -u shiritori -- /opt/shiritori/current/bin/shiritori-dashboard \
            restore /media/shiritori-usb/*-000002-*.zip >&2
        sqlite3 /tmp/restored/shiritori.db 'select count(*) from turns'"""
    assert vm.sh(restore) == sql(vm, "select count(*) from turns")


def assert_clock_is_right(vm):
    """To within hours, since the machine's time falls behind whenever it is busy."""
    assert abs(int(vm.sh("date +%s")) - datetime.now(UTC).timestamp()) < 6 * 3600


def test_the_clock_goes_back(vm):
    vm.sh("date --set '+30 days'; systemctl restart systemd-timesyncd")
    now = datetime.now(ZoneInfo("Asia/Tokyo"))
    page = Phone(vm).post("/settings/clock", moment=f"{now:%Y-%m-%dT%H:%M}")
    assert "時計を合わせました" in page
    await_units(vm, ["systemd-timesyncd"])
    assert_clock_is_right(vm)


def test_a_power_cut_in_mid_game_loses_no_records_and_no_log(vm):
    turn = play_a_word(vm, Phone(vm))
    vm.sh("journalctl --sync")
    turns = set(sql(vm, "select id from turns").split())
    vm.cut_power()
    vm.power_on()
    await_units(vm)
    vm.sh("systemctl stop shiritori-kiosk")
    assert sql(vm, "pragma integrity_check; pragma foreign_key_check") == "ok"
    assert sql(vm, turn) and turns <= set(sql(vm, "select id from turns").split())
    assert table(vm, "status")["session"]["wants"] == "staff"
    stop_game(vm)
    assert "Started shiritori-table" in vm.sh("journalctl --boot -1 -u shiritori-table")
    assert_clock_is_right(vm)


def test_the_picture_and_its_touches_turn_together(vm):
    vm.sh(f"{REINSTALL} --rotate 90")
    eventually(lambda: len(where(vm.screenshot("turned"), INDIGO)) > 5000)
    # The same kiosk now shows a page whose top left corner answers a touch.
    vm.sh(f"""echo {quote(TARGET_PAGE)} >/run/target.html
        mkdir -p /run/systemd/system/shiritori-kiosk.service.d && cd $_
        echo '[Service]
        ExecStartPre=/bin/sh -c "echo file:///run/target.html >~/address"' >target.conf
        systemctl daemon-reload; systemctl restart shiritori-kiosk""")

    def corner_in(colour):
        pixels = vm.screenshot("target")
        found = where(pixels, colour)
        return len(found) > 10000 and tuple((found.mean(axis=0) / pixels.shape[:2])[::-1])

    x, y = eventually(lambda: corner_in((255, 0, 0)))
    assert x > 0.7 and y < 0.3
    tap = f"python3 /src/tests/provisioning/appliance/touch_screen.py {x} {y}"
    eventually(lambda: vm.succeeds(tap) and corner_in((0, 255, 0)), seconds=180)


def test_a_hub_with_no_table_takes_in_another_homes_game(vm):
    vm.sh(f"{REINSTALL} --hub-only")
    others = "mosquitto shiritori-table shiritori-kiosk"
    assert unit(vm, others, "ActiveState").split() == ["inactive"] * 3
    assert unit(vm, others, "UnitFileState").split() == ["disabled"] * 3
    Phone(vm)
    eventually(lambda: "mosquitto" in vm.sh("ss -Hltp 'sport = :8883'"))
    invitation = vm.sh("shiritori-dashboard invite 3階")
    before = int(sql(vm, "select count(*) from sessions"))
    vm.sh(f"""export SHIRITORI_HOME=/tmp/other PATH=/opt/shiritori/current/bin:$PATH
        shiritori join {quote(invitation)}
        printf 'はい\\nパス\\n終わり\\n' | shiritori play --theme food
        shiritori sync""")
    assert int(sql(vm, "select count(*) from sessions")) == before + 1


def test_after_a_failed_upgrade_the_old_version_is_running(vm):
    version = vm.sh("readlink /opt/shiritori/current")
    status, _, errors = vm.attempt(f"export BREAK=yes; {REINSTALL}")
    assert status and "previous version is still installed" in errors
    assert vm.sh("readlink /opt/shiritori/current") == version
    assert sql(vm, ".tables broken") == ""
    assert unit(vm, " ".join(UNITS[1:3]), "ActiveState").split() == ["active"] * 2


def test_a_hubs_own_table_loads_its_models_inside_the_sandbox(vm):
    vm.sh(f"mv /opt/*-ja {MODELS}; {REINSTALL} --hub --no-kiosk")

    def findings():
        return {check["id"]: check["finding"] for check in table(vm, "checks")}

    eventually(lambda: findings()["models"] == "present")
    assert "mosquitto" in vm.sh("ss -Hltp 'sport = :8883'")
    assert unit(vm, "shiritori-table", "NRestarts") == "0"


def test_a_word_spoken_into_the_sound_card_is_heard_and_recorded(vm):
    # What is played into one side of the kernel's loopback card reaches the other's microphone.
    vm.sh("modprobe snd-aloop")
    eventually(lambda: table(vm, "status")["has_sound_card"])
    assert table(vm, "start", theme="food")["session"]["audio"] == "card"
    session = await_turn(vm)
    word = max(session["choices"], key=lambda choice: len(choice["reading"]))
    spoken = to_pcm(Clip(word["reading"], written=word["written"]).samples())
    vm.put("/tmp/word", spoken)
    eventually(lambda: table(vm, "status")["activity"] == "listening")
    vm.sh(f"aplay --device plughw:Loopback,1 --format S16_LE --rate {RATE} /tmp/word")
    heard = f"""select reading from turns
        where session_id = '{session["id"]}' and speaker = 'resident' and accepted"""
    assert eventually(lambda: await_turn(vm) and sql(vm, heard)) == word["reading"]
    stop_game(vm)
