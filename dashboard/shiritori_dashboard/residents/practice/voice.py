"""How the table will say a word. A hub may have no table running, so its voice is run here."""

import json
import subprocess
import sys
import threading
from functools import lru_cache

from shiritori_core.records.practice import PracticeWord

SAMPLER = (sys.executable, "-m", "shiritori_device.speaking.sample")
LONGEST_WAIT = 60  # seconds

_one_at_a_time = threading.Lock()


@lru_cache(maxsize=1)  # Safari asks for a sound in several ranges.
def as_spoken(word: PracticeWord, speed: float, pitch: float) -> bytes:
    """A WAV file of the word, its question and its meaning. Raises `SubprocessError`."""
    asked = {
        "written": word.written,
        "reading": word.reading,
        "sentences": [word.question, word.word.clue],
        "speed": speed,
        "pitch": pitch,
    }
    with _one_at_a_time:
        return subprocess.run(
            SAMPLER,
            input=json.dumps(asked).encode(),
            capture_output=True,
            check=True,
            timeout=LONGEST_WAIT,
        ).stdout
