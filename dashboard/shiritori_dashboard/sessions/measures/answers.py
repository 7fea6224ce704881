"""What staff checked when a flag was raised. An answered flag rests until something changes."""

from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel, Json
from sqlite_utils import Database

from shiritori_core.records.database import new_id, writing
from shiritori_dashboard.sessions.measures.trends import LATER_SESSIONS, Flag, Measure

# A run has grown worse when later sessions are above what staff saw by a quarter and by the step.
FURTHER = 1.25
STEP: dict[Measure, float] = {"support": 10, "answer_seconds": 2}


class FlagAnswer(BaseModel, frozen=True):
    id: str
    day: date
    staff: str
    checked: Json[list[str]]  # keys of `wording.CHECKS`
    note: str
    flags: Json[list[Flag]]  # as staff saw them

    def concerns(self, flag: Flag) -> bool:
        return any(_same_run(seen, flag) for seen in self.flags)


def answers(db: Database, resident_id: str) -> list[FlagAnswer]:
    """Oldest first."""
    query = "select * from flag_answers where resident_id = ? order by rowid"
    return [FlagAnswer.model_validate(row) for row in db.query(query, [resident_id])]


def add_answer(
    db: Database, resident_id: str, flags: list[Flag], *, day: date, **written: object
) -> None:
    """`written` holds `staff`, `checked` and `note`."""
    row = {"id": new_id(), "resident_id": resident_id, "flags": flags, "day": day, "note": ""}
    with writing(db):
        db.table("flag_answers").insert(row | written)


def delete_answer(db: Database, resident_id: str, answer_id: str) -> None:
    with writing(db):
        db.table("flag_answers").delete_where(
            "resident_id = ? and id = ?", [resident_id, answer_id]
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


def unanswered(flags: Sequence[Flag], given: Sequence[FlagAnswer]) -> list[Flag]:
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
