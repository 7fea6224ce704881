"""Kills `shiritori play` 100 times. It stops with an error at the first turn lost or doubled."""

import tempfile
from pathlib import Path

from support.kills import Sufferer

KILLS = 100
ROWS = {
    "Kills (SIGKILL)": "kills",
    "… while starting up": "in start-up",
    "… with an answer saved but not yet replied to": "kept before the reply",
    "… with an answer sent but not yet saved": "not yet kept",
    "Restarts that resumed the game": "resumed",
    "Answers, each found in the records exactly once": "answers",
}

with tempfile.TemporaryDirectory() as folder:
    counts = Sufferer(Path(folder), seed=1).suffer(KILLS)
print("| What | Count |\n| --- | --- |")
for label, key in ROWS.items():
    print(f"| {label} | {counts[key]} |")
