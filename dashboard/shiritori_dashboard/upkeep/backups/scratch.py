"""A copy of the records to work on, which cannot outlive the program."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO

from sqlite_utils import Database

# Bytes 18 and 19 of an SQLite file are 2 if it keeps a write-ahead log, and 1 if not.
JOURNAL_FORMAT_AT = 18
NO_WRITE_AHEAD_LOG = b"\x01\x01"


@dataclass(frozen=True)
class Scratch:
    """Fill it through `file` or `blank`, and then call `records`."""

    file: BinaryIO
    blank: sqlite3.Connection
    _filled: sqlite3.Connection

    def records(self) -> Database:
        """A journal is found by its database's name, so this one keeps it in memory."""
        self.file.seek(JOURNAL_FORMAT_AT)
        self.file.write(NO_WRITE_AHEAD_LOG)
        self.file.flush()
        self._filled.execute("pragma journal_mode=memory")
        self._filled.execute("pragma secure_delete=on")
        return Database(self._filled, execute_plugins=False)


@contextmanager
def nameless_scratch(folder: Path) -> Iterator[Scratch]:
    """The file loses its name while still empty, so a kill or a pulled plug leaves nothing."""
    with ExitStack() as held:
        with NamedTemporaryFile(dir=folder) as named:
            file = held.enter_context(Path(named.name).open("r+b"))
            blank = held.enter_context(closing(sqlite3.connect(named.name)))
            filled = held.enter_context(closing(sqlite3.connect(named.name)))
        blank.execute("pragma journal_mode=off")
        yield Scratch(file, blank, filled)
