"""What staff add to, and take out of, the letters for families."""

import json
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.preferences import get_preference, set_preference


class LetterEdits(NamedTuple):
    line: str = ""
    left_out: tuple[str, ...] = ()  # readings


def letter_edits(db: Database, resident_id: str, month: date) -> LetterEdits:
    row = db.execute(
        "select line, left_out from letters where resident_id = ? and month = ?",
        [resident_id, f"{month:%Y-%m}"],
    ).fetchone()
    return LetterEdits(row[0], tuple(json.loads(row[1]))) if row else LetterEdits()


def save_letter_edits(db: Database, resident_id: str, month: date, edits: LetterEdits) -> None:
    left_out = json.dumps(edits.left_out, ensure_ascii=False)
    with writing(db):
        db.execute(
            "replace into letters values (?, ?, ?, ?)",
            [resident_id, f"{month:%Y-%m}", edits.line, left_out],
        )


def home_name(db: Database) -> str:
    return str(get_preference(db, "home_name", ""))


def set_home_name(db: Database, name: str) -> None:
    set_preference(db, "home_name", name)
