"""What Linux says of the board. Whatever this machine lacks is None or empty.

Its host name, users, addresses and serial numbers are left out.
"""

import os
import platform
import re
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path

ROOT = Path("/")
COMMAND_SECONDS = 10
PACKAGES = (
    "shiritori",
    "ctranslate2",
    "onnxruntime",
    "livekit-agents",
    "pyopenjtalk-plus",
    "numpy",
)
# The bits of a Pi's get_throttled. Sixteen places up, each says "at some time since it started".
THROTTLING = ("under-voltage", "frequency capped", "throttled", "soft temperature limit")
SINCE_BOOT = 16


def board() -> dict[str, object]:
    model = _read("sys/firmware/devicetree/base/model") or _read("sys/class/dmi/id/product_name")
    return {"model": model or None, "processor": platform.machine(), "cores": os.cpu_count()}


def versions() -> dict[str, str | None]:
    system = re.search(r'^PRETTY_NAME="?([^"\n]*)', _read("etc/os-release"), re.M)
    found = {
        "system": system[1] if system else None,
        "kernel": platform.release(),
        "python": platform.python_version(),
    }
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found


def memory() -> dict[str, int]:
    found = _mebibytes("proc/meminfo")
    names = {"total": "MemTotal", "available": "MemAvailable", "swap_free": "SwapFree"}
    return {ours: found[theirs] for ours, theirs in names.items() if theirs in found}


def services() -> dict[str, object]:
    wanted = "--property=Id,ActiveState,NRestarts,MainPID"
    found: dict[str, object] = {}
    for block in filter(
        None, _run("systemctl", "show", wanted, "shiritori-*.service").split("\n\n")
    ):
        unit = dict(re.findall(r"(\w+)=(.*)", block))
        found[unit["Id"]] = {
            "state": unit["ActiveState"],
            "restarts": int(unit["NRestarts"]),
            "peak_mib": _mebibytes(f"proc/{unit['MainPID']}/status").get("VmHWM"),
        }
    return found


def heat() -> dict[str, object]:
    return {
        "celsius": _thousands("sys/class/thermal/thermal_zone0/temp"),
        "megahertz": _thousands("sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq"),
        "throttling": _throttling(),
    }


def sound_cards() -> list[dict[str, object]]:
    """ALSA's own list. PortAudio's could hold a Bluetooth device that is named after its owner."""
    cards = re.findall(r"^ *(\d+) \[.*?\]: (.*)", _read("proc/asound/cards"), re.M)
    return [{"card": int(number), "name": name, "mixer": _mixer(number)} for number, name in cards]


def _mixer(card: str) -> dict[str, list[str]]:
    controls = _run("amixer", "-c", card, "scontents").split("Simple mixer control ")[1:]
    return {
        lines[0]: [line.strip() for line in lines[1:] if "[" in line]
        for lines in map(str.splitlines, controls)
    }


def _throttling() -> list[str] | None:
    """vcgencmd needs the group `video`, which the service's user isn't in."""
    said = _read("sys/devices/platform/*/*firmware/get_throttled") or _run(
        "vcgencmd", "get_throttled"
    )
    if not (flags := re.fullmatch("(?:throttled=0x)?([0-9a-f]+)", said)):
        return None
    return [
        f"{name} {when}"
        for when, first in (("now", 0), ("since boot", SINCE_BOOT))
        for bit, name in enumerate(THROTTLING, first)
        if int(flags[1], 16) >> bit & 1
    ]


def _mebibytes(pattern: str) -> dict[str, int]:
    sizes = re.findall(r"^(\w+):\s+(\d+) kB", _read(pattern), re.M)
    return {name: int(size) // 1024 for name, size in sizes}


def _thousands(pattern: str) -> int | None:
    return round(int(text) / 1000) if (text := _read(pattern)).isdigit() else None


def _read(pattern: str) -> str:
    with suppress(OSError):
        for path in ROOT.glob(pattern):
            return path.read_text(errors="replace").strip("\0\n ")
    return ""


def _run(*command: str) -> str:
    try:
        done = subprocess.run(command, capture_output=True, check=True, timeout=COMMAND_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
