"""The peak memory of a backup and a restore, at 300 residents with a year of play each.

Name a folder to keep the invented records there for the next run.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bench_dashboard import prepare

LIMIT_MIB = 400
NIGHTLY = """
import os, pathlib, sys
import shiritori_dashboard.app
from shiritori_core.records.database import open_database
from shiritori_core.settings import load_settings
from shiritori_dashboard.upkeep.backups.folders import start_nightly
shiritori_dashboard.app.create_app(settings := load_settings())
start_nightly(settings, open_database(settings.database), pathlib.Path(sys.argv[1]),
    os.environ["SHIRITORI_PASSPHRASE"])
"""


def peak_mib(home, *arguments):
    variables = {"SHIRITORI_HOME": str(home), "SHIRITORI_PASSPHRASE": "a long passphrase"}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return usage.ru_maxrss / 1024


def main(folder, scratch):
    # In a process of its own, since a child's peak starts at its parent's size.
    if not (fork := os.fork()):
        prepare(folder, "usual"), prepare(folder, "wider")
        os._exit(0)
    os.waitpid(fork, 0)
    home, file, program = folder / "wider", scratch / "backup.age", ("-m", "shiritori_dashboard")
    twin = shutil.copytree(home, scratch / "twin")

    def on_demand():
        return {
            "The program alone": peak_mib(home, *program, "--help"),
            "Backup": peak_mib(home, *program, "backup", file),
            "Restore": peak_mib(scratch / "new", *program, "restore", file),
        }

    def nightly():
        return {
            "Nightly backup, with the dashboard loaded": peak_mib(twin, "-c", NIGHTLY, scratch),
            "Nightly restore, over full records": peak_mib(
                twin, *program, "restore", *scratch.glob("*.zip")
            ),
        }

    # Each peak is one process's own, so the two forms can be measured side by side.
    with ThreadPoolExecutor() as pool:
        first, second = pool.submit(on_demand), pool.submit(nightly)
    peaks = first.result() | second.result()
    sizes = [each.stat().st_size >> 20 for each in (home / "shiritori.db", file)]
    print("The records take {} MiB, and their backup {} MiB.\n".format(*sizes))
    baseline = next(iter(peaks.values()))
    for name, peak in peaks.items():
        print(f"| {name} | {peak:.0f} MiB | {peak / baseline:.1f}× |")
    return max(peaks.values()) >= LIMIT_MIB


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        kept = Path(sys.argv[1] if sys.argv[1:] else temporary)
        sys.exit(main(kept, Path(temporary)))
