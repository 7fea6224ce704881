"""The only place where viewing a page writes: it keeps figures that took a while to work out."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

from sqlite_utils import Database

from shiritori_core.records.database import writing

Figures = TypeVar("Figures")


def fill_cache(
    db: Database, work_out: Callable[[], Figures], keep: Callable[[Figures], object]
) -> Figures:
    """Both happen under the write lock, so no turn slips in between them.

    A full or busy disk mustn't stop staff reading, so then the figures just aren't kept.
    """
    patience = db.execute("pragma busy_timeout").fetchone()[0]
    db.execute("pragma busy_timeout = 0")
    try:
        with writing(db):
            figures = work_out()
            keep(figures)
        return figures
    except (sqlite3.OperationalError, sqlite3.IntegrityError):
        return work_out()
    finally:
        db.execute(f"pragma busy_timeout = {patience}")
