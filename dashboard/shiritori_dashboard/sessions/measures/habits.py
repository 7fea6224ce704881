"""How often a resident plays, and what they like."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from sqlite_utils import Database

from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits
from shiritori_dashboard.sessions.reading import own_words

WEEKS = 12


def played(db: Database, selection: Selection) -> Iterator[Visit]:
    return (visit for visit in visits(db, selection) if visit.tally.played)


def days_by_week(db: Database, resident_id: str, today: date) -> dict[date, int]:
    """Days played in each seven that end with today, under the first of them. Oldest first."""
    starts = [today - timedelta(days=7 * week + 6) for week in reversed(range(WEEKS))]
    selection = Selection(resident_id, first_day=starts[0], last_day=today)
    days = {visit.session.day for visit in played(db, selection)}
    return {start: sum(0 <= (day - start).days < 7 for day in days) for start in starts}


def themes_played(some_visits: Iterable[Visit]) -> Counter[str]:
    sessions = (visit.session for visit in some_visits)
    return Counter(
        session.theme_name
        for session in sessions
        if session.theme_name and session.theme_id != "none"
    )


def words_said(db: Database, some_visits: Iterable[Visit]) -> Counter[str]:
    """How often each was said, under the spelling that it had most recently."""
    spellings: dict[str | None, str] = {}
    return Counter(
        spellings.setdefault(turn.reading, turn.written)
        for visit in some_visits
        if not visit.session.excluded
        for turn in own_words(db, visit)
    )
