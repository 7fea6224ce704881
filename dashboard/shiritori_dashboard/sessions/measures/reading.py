"""The one reading of a session, which its page, paragraph, letter, charts and export share.

`turns` applies the corrections, `attempts` says what came of each turn, and `tally` counts those.
Whatever is shown about a resident starts from a `Visit`, and somebody who has refused has none.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.alerts import Alert
from shiritori_core.records.sessions import seats
from shiritori_dashboard.sessions.attempts import Attempt, attempts
from shiritori_dashboard.sessions.history import Session
from shiritori_dashboard.sessions.measures.alerts import session_alerts
from shiritori_dashboard.sessions.measures.tally import Exercise
from shiritori_dashboard.sessions.measures.visits import Visit, session_visits
from shiritori_dashboard.sessions.turns import ReviewedTurn, reviewed_turns


class SessionReading(NamedTuple):
    session: Session
    visits: dict[int, Visit]  # by position
    turns: list[ReviewedTurn]
    alerts: list[Alert]
    withheld: bool  # somebody who took part has since refused, and is left out

    @property
    def written_of(self) -> list[Visit]:
        """A guest has no care record, but what was written before they became one stays."""
        return [visit for visit in self.visits.values() if visit.resident_id or any(visit.in_group)]

    @property
    def counted_minute(self) -> Exercise | None:
        """言葉集め, unless it went by named turns or the group's words aren't there to count."""
        gathering = next(iter(self.visits.values())).exercise("gathering")
        is_shown = self.session.kind == "together" and any(turn.is_word for turn in self.turns)
        return gathering if self.session.kind == "solo" or is_shown else None


def read_session(db: Database, session_id: str) -> SessionReading | None:
    """None when there is no such session, or nobody in it who may be shown."""
    visits = {visit.position: visit for visit in session_visits(db, session_id)}
    if not visits:
        return None
    left_out = {who for position, who in seats(db, session_id) if position not in visits}

    def may_be_shown(turn: ReviewedTurn) -> bool:
        if turn.position is not None:
            return turn.position in visits
        # In みんなで, any word may be hers.
        return not left_out or turn.recorded.speaker == "device"

    turns = list(filter(may_be_shown, reviewed_turns(db, session_id)))
    alerts = [each for each in session_alerts(db, session_id) if each.resident_id not in left_out]
    return SessionReading(visits[min(visits)].session, visits, turns, alerts, bool(left_out))


def own_attempts(db: Database, visit: Visit, activity: str) -> list[Attempt]:
    if activity not in visit.activities:
        return []
    return [
        each
        for each in attempts(reviewed_turns(db, visit.session.id))
        if (each.last.position, each.last.activity) == (visit.position, activity)
    ]


def own_words(db: Database, visit: Visit, activity: str = "shiritori") -> list[ReviewedTurn]:
    """The words that the player surely said, and thought of themselves."""
    return [
        each.last
        for each in own_attempts(db, visit, activity)
        if each.outcome == "unaided" and each.last.heard_surely
    ]


def words_said(db: Database, some_visits: Iterable[Visit]) -> Counter[str]:
    """How often each was said in shiritori, under the spelling that it had most recently."""
    spellings: dict[str | None, str] = {}
    return Counter(
        spellings.setdefault(turn.reading, turn.written)
        for visit in some_visits
        if not visit.session.excluded
        for turn in own_words(db, visit)
    )


def own_alerts(db: Database, visit: Visit) -> list[Alert]:
    return list(filter(visit.owns, session_alerts(db, visit.session.id)))
