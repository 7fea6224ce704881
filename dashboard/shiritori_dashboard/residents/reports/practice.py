"""言葉の練習 as a therapist reads it: each word by session, with the cue that it first needed."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.practice import practice_words
from shiritori_dashboard.sessions.attempts import Attempt
from shiritori_dashboard.sessions.measures.figures import Figures
from shiritori_dashboard.sessions.measures.reading import own_attempts

MOST_SESSIONS = 7
UNAIDED, CHOSEN, UNANSWERED = "○", "□", "－"


class Word(NamedTuple):
    written: str
    marks: list[str]  # one for each session, and empty where it wasn't asked


class Grid(NamedTuple):
    days: list[date]
    words: list[Word]  # those that most often needed a cue come first


def practice_grid(db: Database, resident_id: str, period: Figures) -> Grid:
    """From the turns each time, since the words are too personal to keep a copy of."""
    latest = [visit for visit in period.measured if "naming" in visit.activities][-MOST_SESSIONS:]
    marks: dict[str, list[str]] = defaultdict(lambda: [""] * len(latest))
    spellings: dict[str, str] = {}
    for column, visit in enumerate(latest):
        for attempt in own_attempts(db, visit, "naming"):
            reading = attempt.last.posed and attempt.last.posed.reading
            if not reading or attempt.excused or not attempt.is_over:
                continue
            # A later try in the same session has just been told the word.
            marks[reading][column] = marks[reading][column] or _mark(attempt)
            if attempt.last.reading == reading:
                spellings[reading] = attempt.last.written
    # Between the words of their own list the table asks familiar ones, which are left out.
    own = {word.reading: word.written for word in practice_words(db, resident_id)}
    shown = [reading for reading in marks if reading in own] or marks
    words = [Word((spellings | own).get(reading, reading), marks[reading]) for reading in shown]
    words.sort(key=lambda word: -sum(mark not in ("", UNAIDED) for mark in word.marks))
    return Grid([visit.session.day for visit in latest], words)


def _mark(attempt: Attempt) -> str:
    named = {"unaided": UNAIDED, "chosen": CHOSEN, "unanswered": UNANSWERED}
    return named.get(attempt.outcome, str(attempt.help))
