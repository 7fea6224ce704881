"""A resident's figures for a period, which their page and their report share."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import median
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.alerts import Reason
from shiritori_dashboard.sessions.alerts import session_alerts, to_confirm
from shiritori_dashboard.sessions.history import Mood
from shiritori_dashboard.sessions.measures.periods import Period
from shiritori_dashboard.sessions.measures.tally import Exercise
from shiritori_dashboard.sessions.measures.trends import Track, track
from shiritori_dashboard.sessions.measures.visits import Visit
from shiritori_dashboard.sessions.reading import own_alerts

# The table often mishears somebody when it misses this share of at least so many tries.
OFTEN = 0.2
FEWEST_TRIES = 20


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def in_ten(self) -> int:
        return (20 * self.part + self.whole) // (2 * self.whole)


class Play(NamedTuple):
    """Shiritori on one track. Each turn weighs the same, however short its session."""

    visits: list[Visit]

    @property
    def unaided(self) -> Share:
        tallies = [visit.tally for visit in self.visits]
        return Share(sum(each.unaided for each in tallies), sum(each.turns for each in tallies))

    @property
    def support(self) -> float | None:
        total = sum((visit.tally.support or 0) * visit.tally.turns for visit in self.visits)
        return total / self.unaided.whole if self.visits else None

    @property
    def answer_seconds(self) -> float | None:
        times = [seconds for visit in self.visits for seconds in visit.tally.times]
        return round(median(times), 1) if times else None


class Minutes(NamedTuple):
    """言葉集め's whole first minutes, alone, on one theme."""

    theme_name: str
    counts: list[tuple[date, int]]

    @property
    def words(self) -> float:
        return median(count for _, count in self.counts)


@dataclass
class Figures:
    period: Period
    visits: list[Visit]  # oldest first, with those in which no game began
    told: Counter[Reason]
    to_confirm: list[Visit]  # with despair or sadness that nobody has confirmed yet

    @cached_property
    def played(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.tally.played]

    @cached_property
    def measured(self) -> list[Visit]:
        return [visit for visit in self.played if not visit.session.excluded]

    @property
    def dates(self) -> set[date]:
        return {visit.session.day for visit in self.played}

    @property
    def days(self) -> int:
        return len(self.dates)

    @property
    def minutes(self) -> int:
        return round(sum(visit.session.seconds for visit in self.played) / 60)

    @property
    def kinds(self) -> Counter[str]:
        return Counter(visit.session.kind for visit in self.played)

    @property
    def declined(self) -> int:
        return sum(
            each.session.ending == "declined" and not each.tally.played for each in self.visits
        )

    @property
    def activities(self) -> Counter[str]:
        return Counter(activity for visit in self.played for activity in visit.activities)

    @property
    def themes(self) -> Counter[str]:
        return Counter(theme for visit in self.played for theme in visit.themes)

    @property
    def moods(self) -> Counter[Mood]:
        return Counter(visit.mood for visit in self.visits if visit.mood)

    @cached_property
    def tracks(self) -> dict[Track, Play]:
        """The one played most comes first."""
        by_track = defaultdict(list)
        for visit in self.measured:
            if visit.tally.turns and not visit.tally.mostly_tapped:
                by_track[track(visit)].append(visit)
        most_first = sorted(by_track, key=lambda each: -len(by_track[each]))
        return {each: Play(by_track[each]) for each in most_first}

    def play(self, on: Track) -> Play:
        return self.tracks.get(on, Play([]))

    @cached_property
    def gatherings(self) -> dict[str, Minutes]:
        """By theme. The one played most comes first."""
        by_theme: dict[str, Minutes] = {}
        for visit in self.measured:
            if (minute := visit.own_minute) and minute.whole_minute:
                minutes = by_theme.setdefault(minute.theme_id, Minutes(minute.theme_name, []))
                minutes.counts.append((visit.session.day, minute.first_minute))
        return dict(sorted(by_theme.items(), key=lambda theme: -len(theme[1].counts)))

    @property
    def quizzes(self) -> Share:
        """The riddles and sayings that they answered, and those of them without a hint."""
        asked = [each for each in self._exercises if each.activity != "gathering"]
        return Share(sum(each.unaided for each in asked), sum(each.words for each in asked))

    @property
    def tapped(self) -> int:
        chained = sum(visit.tally.tapped for visit in self.measured)
        return chained + sum(each.tapped for each in self._exercises)

    @property
    def often_misheard(self) -> Share | None:
        tallies = [visit.tally for visit in self.measured]
        share = Share(sum(each.misheard for each in tallies), sum(each.spoken for each in tallies))
        return share if share.whole >= FEWEST_TRIES and share.part >= OFTEN * share.whole else None

    @property
    def _exercises(self) -> list[Exercise]:
        return [each for visit in self.measured for each in visit.tally.exercises]


def figures(db: Database, period: Period, oldest_first: Sequence[Visit]) -> Figures:
    """Of those of the visits that fall in the period."""
    within = [visit for visit in oldest_first if period.holds(visit.session.day)]
    rows = db.execute(
        "select session_id from alerts where session_id in (select value from json_each(?))",
        [json.dumps([visit.session.id for visit in within])],
    )
    with_alerts = {session_id for (session_id,) in rows}
    spoke_up = [visit for visit in within if visit.session.id in with_alerts]
    told = Counter(alert.reason for visit in spoke_up for alert in own_alerts(db, visit))
    del told["table_silent"]  # That tells of the machine.
    return Figures(
        period,
        within,
        told,
        to_confirm=[visit for visit in spoke_up if _awaits_review(db, visit)],
    )


def _awaits_review(db: Database, visit: Visit) -> bool:
    return any(
        to_confirm(alert)
        and (visit.session.kind == "solo" or alert.resident_id == visit.resident_id)
        for alert in session_alerts(db, visit.session.id)
    )
