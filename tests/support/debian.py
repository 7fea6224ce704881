"""The Debian packages in `tests/packages.txt`, which only `make test` installs."""

import shutil
import subprocess
from pathlib import Path

PACKAGES = (Path(__file__).parents[1] / "packages.txt").read_text().split()
STAND_IN = """#!/bin/sh
echo "Only make test installs ${0##*/}, so mark this test slow." >&2
exit 127
"""


def stand_ins_for_test_packages(folder):
    """Fills a folder for the front of PATH, so that their programs are as good as missing."""
    if shutil.which("dpkg-query"):
        # It lists the files of those that are installed, and complains of the rest.
        listed = subprocess.run(["dpkg-query", "-L", *PACKAGES], capture_output=True, text=True)
        for path in map(Path, listed.stdout.splitlines()):
            if path.parent.name in ("bin", "sbin"):
                (folder / path.name).write_text(STAND_IN)
                (folder / path.name).chmod(0o755)
    return folder
