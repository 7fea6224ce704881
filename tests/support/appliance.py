"""Records to back up and erase, and real faults to meet."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from shiritori_core.records.database import new_id
from shiritori_core.records.sessions import Turn, add_turns, start_session
from shiritori_core.words.rules import DEFAULT_RULES

SHIRITORI = str(Path(sys.executable).with_name("shiritori"))
NOW = datetime(2027, 4, 10, 1, 0, tzinfo=UTC)
PASSPHRASE = "桜の木の下で three cats"


def record_session(db, *residents, words=("りんご",), started=NOW, kind=None, note=""):
    """The players say the words in turn."""
    session_id, seats = new_id(), [each and each.id for each in residents] or [None]
    start_session(
        db,
        session_id=session_id,
        resident_ids=seats,
        kind=kind or ("solo" if len(seats) == 1 else "turns"),
        mode="gentle",
        rules=DEFAULT_RULES,
        started=started,
    )
    turns = [
        Turn(n + 1, 1, "resident", "word", "", n, 1, n % len(seats), word, word, accepted=True)
        for n, word in enumerate(words)
    ]
    add_turns(db, session_id, turns)
    db.execute("update sessions set note = ? where id = ?", [note, session_id])
    return session_id


def column(db, query):
    return [value for (value,) in db.execute(query).fetchall()]


def files_holding(folder, text):
    """Read by another process: closing a database's file here would drop this one's locks."""
    found = subprocess.run(["grep", "-rlaF", text, folder], capture_output=True, text=True)
    assert found.returncode < 2, found.stderr
    return [Path(line).name for line in found.stdout.splitlines()]


@contextmanager
def locked(database):
    with closing(sqlite3.connect(database)) as other:
        other.execute("begin immediate")
        yield


@contextmanager
def small_disk(folder):
    """A real file system of 2 MB. Yields the function that fills it to the last byte."""
    folder.mkdir(exist_ok=True)
    command = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", folder]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")

    def fill():
        filler = folder / "filler"
        with filler.open("ab", buffering=0) as file, suppress(OSError):
            while True:
                file.write(os.urandom(4096))
        return filler

    try:
        yield fill
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def stand_in(folder, monkeypatch, name, script):
    """Puts a command first on the PATH. Returns the file in which it notes each call."""
    calls = folder / f"{name}.calls"
    calls.touch()
    command = folder / "stand-ins" / name
    command.parent.mkdir(exist_ok=True)
    command.write_text(f'#!/bin/sh\necho "$*" >>"{calls}"\n{script}\n')
    command.chmod(0o755)
    monkeypatch.setenv("PATH", f"{command.parent}{os.pathsep}{os.environ['PATH']}")
    return calls
