"""How often a resident plays, and what they like."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sqlite_utils import Database

from shiritori_dashboard.sessions.measures.reading import own_words
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits


def played(db: Database, selection: Selection) -> Iterator[Visit]:
    return (visit for visit in visits(db, selection) if visit.tally.played)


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
