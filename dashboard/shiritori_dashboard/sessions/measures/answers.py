"""What staff checked when a flag was raised. An answered flag rests until something changes."""

import json
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.database import new_id, writing
from shiritori_dashboard.sessions.measures.trends import Flag, Measure

# A run has grown worse when this many later sessions in a row are above the level that staff saw,
# both by a quarter and by the step.
LATER_SESSIONS = 3
FURTHER = 1.25
STEP: dict[Measure, float] = {"support": 10, "answer_seconds": 2}


class Answer(NamedTuple):
    id: str
    day: date
    staff: str
    checked: list[str]  # keys of `wording.CHECKS`
    note: str
    flags: list[Flag]  # as staff saw them

    def concerns(self, flag: Flag) -> bool:
        return any(_same_run(seen, flag) for seen in self.flags)


def answers(db: Database, resident_id: str) -> list[Answer]:
    """Oldest first."""
    rows = db.execute(
        """select id, day, staff, checked, note, flags from flag_answers
        where resident_id = ? order by rowid""",
        [resident_id],
    )
    return [
        Answer(
            key,
            date.fromisoformat(day),
            staff,
            json.loads(checked),
            note,
            [Flag(*flag) for flag in json.loads(flags)],
        )
        for key, day, staff, checked, note, flags in rows
    ]


def add_answer(
    db: Database,
    resident_id: str,
    flags: Sequence[Flag],
    *,
    day: date,
    staff: str,
    checked: Sequence[str],
    note: str = "",
) -> None:
    row = new_id(), resident_id, day.isoformat(), staff, json.dumps(checked), note
    with writing(db):
        db.execute(
            "insert into flag_answers values (?, ?, ?, ?, ?, ?, ?)", [*row, json.dumps(flags)]
        )


def delete_answer(db: Database, resident_id: str, answer_id: str) -> None:
    with writing(db):
        db.execute(
            "delete from flag_answers where resident_id = ? and id = ?", [resident_id, answer_id]
        )


def seen_mark(flag: Flag) -> str:
    """A page sends this back, so that an answer covers no more than staff had before them."""
    return " ".join([flag.measure, *flag.values])


def as_seen(flags: Sequence[Flag], marks: Sequence[str]) -> list[Flag]:
    seen = []
    for flag in flags:
        shown = {key for mark in marks if mark.startswith(flag.measure) for key in mark.split()}
        if values := {key: value for key, value in flag.values.items() if key in shown}:
            seen.append(flag._replace(values=values))
    return seen


def unanswered(flags: Sequence[Flag], given: Sequence[Answer]) -> list[Flag]:
    seen = [flag for answer in given for flag in answer.flags]
    return [
        flag
        for flag in flags
        if not any(_same_run(then, flag) and not _has_worsened(then, flag) for then in seen)
    ]


def _same_run(then: Flag, now: Flag) -> bool:
    return then.measure == now.measure and not then.values.keys().isdisjoint(now.values)


def _has_worsened(then: Flag, now: Flag) -> bool:
    """Going by the run's last sessions too, so that a second answer settles what came back."""
    level = max(then.lately, min(list(then.values.values())[-LATER_SESSIONS:]))
    limit = max(level * FURTHER, level + STEP[now.measure])
    after = max(index for index, key in enumerate(now.values) if key in then.values) + 1
    marks = "".join("+" if value >= limit else "-" for value in list(now.values.values())[after:])
    return "+" * LATER_SESSIONS in marks
