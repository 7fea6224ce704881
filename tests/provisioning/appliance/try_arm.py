"""The Pi's wheels at work, on an emulated Cortex-A76 with Debian 13's Python."""

import json
import os
import sys
from pathlib import Path

import pytest

from support.roots import Root, run

PLATFORMS = [f"--platform=manylinux_2_{glibc}_aarch64" for glibc in range(17, 42)]
# The libraries choose their kernels by this file, and QEMU would show them the host's.
CPU = """processor\t: 0
Features\t: fp asimd aes pmull sha1 sha2 crc32 atomics fphp asimdhp asimdrdm lrcpc dcpop asimddp
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x4
CPU part\t: 0xd0b
CPU revision\t: 1

"""


@pytest.fixture(scope="module")
def on_arm(upgraded, tmp_path_factory):
    """Runs `shiritori … --json`, with the source and the packages that were installed."""
    pins = upgraded.sh("/opt/shiritori/current/bin/pip freeze --exclude shiritori").split()

    def make(root):
        run("mmdebstrap", "--variant=extract", "--arch=arm64", "--skip=check/qemu",
            "--include=python3,libstdc++6,libatomic1", "trixie", root.path)  # fmt: skip
        if not (root / "/lib").exists():
            (root / "/lib").symlink_to("usr/lib")
        (root / "/proc").mkdir(exist_ok=True)
        (root / "/proc/cpuinfo").write_text(CPU)
        run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile",
            "--only-binary=:all:", "--python-version=3.13", "--platform=manylinux2014_aarch64",
            *PLATFORMS, "--target", root / "/wheels", *pins)  # fmt: skip

    root = Root("arm").kept(" ".join(pins), make)
    environment = os.environ | {
        "PYTHONPATH": f"{upgraded / '/src/device'}:{root / '/wheels'}",
        "PYTHONPYCACHEPREFIX": str(root / "/compiled"),
        "SHIRITORI_HOME": str(tmp_path_factory.mktemp("home")),
    }
    python = ["qemu-aarch64-static", "-cpu", "cortex-a76", "-L", root.path]
    python += [root / "/usr/bin/python3.13", "-s"]
    assert run(*python, "-c", "import os; print(os.uname().machine)") == "aarch64"
    return lambda *arguments: json.loads(
        run(*python, "-m", "shiritori_device", *arguments, "--json", env=environment)
    )


def test_it_understands_a_sentence(on_arm):
    understood = on_arm("understand", "--starts", "さ", "さっきから胸のあたりが苦しくてねえ")
    assert understood["means"] == "call"


@pytest.mark.skipif("SHIRITORI_SPEECH" not in os.environ, reason="needs the recordings")
def test_it_hears_a_recorded_word(on_arm):
    folder = Path(os.environ["SHIRITORI_SPEECH"])
    file, _, starts, _, reading = (folder / "index.tsv").read_text().splitlines()[1].split("\t")
    heard = on_arm("hear", "--starts", starts, folder / file)
    assert (heard["outcome"], heard["reading"]) == ("word", reading)
