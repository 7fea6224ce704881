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

from shiritori_core.records.alerts import alerts_where
from shiritori_dashboard.sessions.history import Mood, Rating
from shiritori_dashboard.sessions.measures.alerts import is_undecided, stated
from shiritori_dashboard.sessions.measures.periods import Period
from shiritori_dashboard.sessions.measures.tally import Exercise
from shiritori_dashboard.sessions.measures.trends import Measure
from shiritori_dashboard.sessions.measures.visits import Track, Visit, total

# The table often mishears somebody when it misses this share of at least so many tries.
OFTEN = 0.2
FEWEST_TRIES = 20


class Play(NamedTuple):
    """Shiritori on one track."""

    visits: list[Visit]

    @property
    def answers(self) -> Exercise:
        return total(self.visits, "shiritori")

    @property
    def answer_seconds(self) -> float | None:
        times = [seconds for visit in self.visits for seconds in visit.tally.times]
        return round(median(times), 1) if times else None

    def value(self, measure: Measure) -> float | None:
        """As the pages show it: for support, the percentage of turns that were unaided."""
        if measure == "answer_seconds":
            return self.answer_seconds
        answers = self.answers
        return 100 * answers.unaided / answers.turns if answers.turns else None

    def values(self, measure: Measure) -> list[tuple[Visit, float]]:
        found = ((visit, Play([visit]).value(measure)) for visit in self.visits)
        return [(visit, value) for visit, value in found if value is not None]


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
    told: Counter[str]  # by the keys of `wording.TOLD`
    waiting: list[Visit]  # once for each call or worry of which staff have yet to say what it was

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
        return round(sum(visit.seconds for visit in self.played) / 60)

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
        return Counter(activity for visit in self.played for activity in visit.pastimes)

    @property
    def moods(self) -> Counter[Mood]:
        return Counter(visit.mood for visit in self.visits if visit.mood)

    @property
    def ratings(self) -> dict[str, Counter[Rating]]:
        """Of their lessons."""
        given: dict[str, Counter[Rating]] = defaultdict(Counter)
        for visit in self.visits:
            for name, rating in visit.in_group.ratings.items():
                given[name][rating] += 1
        return given

    @property
    def themes(self) -> Counter[str]:
        """Shiritori's."""
        chains = (visit.session for visit in self.played if "shiritori" in visit.activities)
        return Counter(session.theme for session in chains if session.theme)

    @cached_property
    def tracks(self) -> dict[Track, Play]:
        """The one played most comes first."""
        by_track = defaultdict(list)
        for visit in self.measured:
            if (chain := visit.exercise("shiritori")) and chain.turns:
                by_track[visit.track].append(visit)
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
                minutes.counts.append((visit.session.day, minute.first_minute or 0))
        return dict(sorted(by_theme.items(), key=lambda theme: -len(theme[1].counts)))

    def answers(self, *activities: str) -> Exercise:
        return total(self.measured, *activities)

    @property
    def often_misheard(self) -> tuple[int, int] | None:
        """How many of how many spoken tries."""
        misheard = sum(visit.tally.misheard for visit in self.measured)
        spoken = sum(visit.tally.spoken for visit in self.measured)
        return (misheard, spoken) if spoken >= FEWEST_TRIES and misheard >= OFTEN * spoken else None


def figures(db: Database, period: Period, oldest_first: Sequence[Visit]) -> Figures:
    """Of those of the visits that fall in the period."""
    within = {visit.session.id: visit for visit in oldest_first if period.holds(visit.session.day)}
    of_those = "session_id in (select value from json_each(?))"
    told, waiting = Counter[str](), []
    for alert in alerts_where(db, of_those, json.dumps([*within])):
        visit = within[alert.session_id or ""]
        if visit.owns(alert) and (key := stated(alert)) and key != "table_silent":  # the machine's
            told[key] += 1
        # In a group, one that is under no name yet may be theirs.
        if is_undecided(alert) and alert.resident_id in (None, visit.resident_id):
            waiting.append(visit)
    return Figures(period, [*within.values()], told, waiting)
