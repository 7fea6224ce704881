"""How often a resident plays, and what they like."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import islice

from sqlite_utils import Database

from shiritori_dashboard.sessions.measures.tally import Exercise
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits
from shiritori_dashboard.sessions.reading import own_words

WEEKS = 12
A_YEAR = 400  # sessions, for someone who plays daily


def played(db: Database, selection: Selection) -> Iterator[Visit]:
    return (visit for visit in visits(db, selection) if visit.tally.played)


def days_by_week(db: Database, resident_id: str, today: date) -> dict[date, int]:
    """Days played in each seven that end with today, under the first of them. Oldest first."""
    starts = [today - timedelta(days=7 * week + 6) for week in reversed(range(WEEKS))]
    selection = Selection(resident_id, first_day=starts[0], last_day=today)
    days = {visit.session.day for visit in played(db, selection)}
    return {start: sum(0 <= (day - start).days < 7 for day in days) for start in starts}


def themes_played(some_visits: Iterable[Visit]) -> Counter[str]:
    """In shiritori."""
    return Counter(
        visit.session.theme
        for visit in some_visits
        if visit.session.theme and "shiritori" in visit.activities
    )


def words_said(db: Database, some_visits: Iterable[Visit]) -> Counter[str]:
    """How often each was said in shiritori, under the spelling that it had most recently."""
    spellings: dict[str | None, str] = {}
    return Counter(
        spellings.setdefault(turn.reading, turn.written)
        for visit in some_visits
        if not visit.session.excluded
        for turn in own_words(db, visit)
    )


def counted_minutes(db: Database, resident_id: str) -> dict[str, list[tuple[date, Exercise]]]:
    """言葉集め's whole first minutes, oldest first, by theme. The one played most comes first."""
    by_theme = defaultdict(list)
    for visit in islice(visits(db, Selection(resident_id)), A_YEAR):
        minute = visit.own_minute
        if minute and minute.whole_minute and not visit.session.excluded:
            by_theme[minute.theme_id].append((visit.session.day, minute))
    most_first = sorted(by_theme.items(), key=lambda theme: -len(theme[1]))
    return {theme_id: minutes[::-1] for theme_id, minutes in most_first}
