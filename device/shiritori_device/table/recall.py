"""What the table remembers of a resident's earlier sessions."""

from datetime import date
from typing import Any

from sqlite_utils import Database

from shiritori_core.records.memories import remembered
from shiritori_core.records.practice import first_cue, practice_words
from shiritori_device.activities.naming import schedule
from shiritori_device.dialogue.state import History, Played, Practice


def vocabulary(db: Database, resident_id: str) -> frozenset[str]:
    """The readings that a resident has come up with unaided."""
    return frozenset(reading for (reading,) in remembered(db, resident_id, "vocabulary"))


def history(db: Database, resident_ids: list[str]) -> History:
    """A group is spared whatever any of them has just had, and has no past of its own."""

    def readings(part: str) -> tuple[str, ...]:
        rows = (row for who in resident_ids for row in remembered(db, who, part))
        latest_first = dict.fromkeys(reversed([reading for (reading,) in rows]))
        return tuple(reversed(latest_first))

    def own(part: str) -> list[tuple[Any, ...]]:
        return remembered(db, resident_ids[0], part) if len(resident_ids) == 1 else []

    return History(
        openers=readings("openers"),
        table_words=frozenset(readings("table_words")),
        posed=readings("posed"),
        last_words=tuple(
            Played(written, reading, by_device=False) for written, reading in own("last_words")
        ),
        longest_chain=max((length for (length,) in own("longest_chain")), default=0),
    )


def practice(db: Database, resident_id: str, today: date | None) -> Practice:
    words, cue = practice_words(db, resident_id), first_cue(db, resident_id)
    recalls = remembered(db, resident_id, "recalls")
    due = schedule.due([word.reading for word in words], recalls, cue, today)
    return Practice(tuple(words), due, int(cue))
