"""Staff's own goal for a resident. There is one at a time."""

from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.database import writing

MOST_GOAL_LETTERS = 200


class Goal(NamedTuple):
    text: str
    day: date  # when it was written


def get_goal(db: Database, resident_id: str) -> Goal | None:
    row = db.execute("select goal, day from goals where resident_id = ?", [resident_id]).fetchone()
    return Goal(row[0], date.fromisoformat(row[1])) if row else None


def set_goal(db: Database, resident_id: str, text: str, day: date) -> None:
    """An empty one removes it. Saving the same words again keeps their date."""
    with writing(db):
        db.execute("delete from goals where resident_id = ? and goal != ?", [resident_id, text])
        if text:
            row = [resident_id, text, day.isoformat()]
            db.execute("insert or ignore into goals values (?, ?, ?)", row)
