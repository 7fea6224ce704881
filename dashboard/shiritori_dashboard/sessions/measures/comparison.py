"""A resident's period beside the one before it, and what stands out between them."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import sqrt
from statistics import fmean, variance
from typing import Literal

from sqlite_utils import Database

from shiritori_core.records.residents import Resident
from shiritori_dashboard.sessions.measures import trends
from shiritori_dashboard.sessions.measures.answers import FlagAnswer, answers, unanswered
from shiritori_dashboard.sessions.measures.figures import Figures, Play, figures
from shiritori_dashboard.sessions.measures.overview import AWAY_DAYS, last_day_and_flags
from shiritori_dashboard.sessions.measures.periods import Period
from shiritori_dashboard.sessions.measures.trends import LATER_SESSIONS, Flag, Measure
from shiritori_dashboard.sessions.measures.visits import Selection, Track, visits

FEWEST_SESSIONS = 4  # in each period
# A smaller difference is no change: one more turn in ten with help, or a second.
LEAST_CHANGE: dict[Measure, float] = {"support": 10, "answer_seconds": 1}
STANDARD_ERRORS = 3
LOW_MOODS = ("tired", "restless", "reluctant")
FEWEST_LOW_MOODS = 3
NEW_DAYS = 31
ANSWERS_SHOWN, THEMES_SHOWN = 3, 2

Way = Literal["more", "less", "same"]
Verdict = Literal[
    "never", "absent", "flagged", "stopped", "changed", "fewer_days", "low_mood",
    "was_flagged", "new", "improved", "usual", "takes_part",
]  # fmt: skip


def way_of(now: Play, before: Play, measure: Measure) -> Way | None:
    """None if there are too few sessions, or they scatter too much, to say."""
    later, earlier = ([value for _, value in each.values(measure)] for each in (now, before))
    if min(len(later), len(earlier)) < FEWEST_SESSIONS:
        return None
    difference = round((now.value(measure) or 0) - (before.value(measure) or 0), 1)
    if abs(difference) < LEAST_CHANGE[measure]:
        return "same"
    error = sqrt(variance(later) / len(later) + variance(earlier) / len(earlier))
    between_sessions = fmean(later) - fmean(earlier)
    if between_sessions * difference <= 0 or abs(between_sessions) < STANDARD_ERRORS * error:
        return None
    # More support shows as fewer unaided turns.
    return "more" if (difference > 0) != (measure == "support") else "less"


@dataclass
class Comparison:
    resident: Resident
    today: date
    now: Figures
    before: Figures
    began: date | None  # their first day of play, if that was in either period
    last_played: date | None
    flags: list[Flag]  # as at the period's end: those that reach into it, or wait for an answer
    answers: list[FlagAnswer]

    @property
    def tracks(self) -> list[Track]:
        """The one played most comes first."""
        return list({**self.now.tracks, **self.before.tracks})

    @property
    def gathering_themes(self) -> list[str]:
        """The main few, with their weekly one first."""
        themes = {**self.now.gatherings, **self.before.gatherings}
        return sorted(themes, key=lambda key: key != self.resident.gathering_theme)[:THEMES_SHOWN]

    @cached_property
    def ways(self) -> dict[tuple[Track, Measure], Way | None]:
        return {
            (each, measure): way_of(play, self.before.play(each), measure)
            for each, play in self.now.tracks.items()
            for measure in trends.WATCHED
        }

    def changes(self, way: Way) -> set[Measure]:
        return {measure for (_, measure), found in self.ways.items() if found == way}

    @property
    def is_unchanged(self) -> bool:
        return set(self.ways.values()) == {"same"} and not self.flags

    @property
    def running_flags(self) -> list[Flag]:
        """A run is over once a few sessions have followed it."""
        latest = set()
        for play in self.now.tracks.values():
            comparable = [visit for visit in play.visits if visit.tally.comparable]
            latest |= {visit.session.id for visit in comparable[-LATER_SESSIONS:]}
        return [flag for flag in self.flags if not latest.isdisjoint(flag.values)]

    @property
    def answers_to_show(self) -> list[FlagAnswer]:
        """The latest few of the period, and those to a flag that still stands."""
        return [
            answer
            for answer in self.answers
            if self.now.period.holds(answer.day) or any(map(answer.concerns, self.flags))
        ][-ANSWERS_SHOWN:]

    @property
    def days_away(self) -> int:
        """At the period's end."""
        end = min(self.today, self.now.period.last)
        return (end - max(self.now.dates, default=end)).days

    @property
    def verdict(self) -> Verdict:
        """The first thing that a colleague would mention."""
        now, before = self.now, self.before
        end = min(self.today, now.period.last)
        elapsed = Period(now.period.first, end).days
        tests: dict[Verdict, object] = {
            "never": not self.last_played and not now.days,
            "absent": not now.days,
            "flagged": self.running_flags,
            # For someone who comes once a week, a week away is nothing.
            "stopped": self.days_away >= AWAY_DAYS and self.days_away * now.days > 2 * elapsed,
            "changed": self.changes("more"),
            "fewer_days": before.days >= FEWEST_SESSIONS
            and 2 * now.days * before.period.days <= before.days * elapsed,
            "low_mood": _mostly_low(now) and not _mostly_low(before),
            "was_flagged": self.flags,
            "new": not before.days and all((end - day).days < NEW_DAYS for day in now.dates),
            "improved": self.changes("less"),
            "usual": self.is_unchanged,
        }
        return next((verdict for verdict, holds in tests.items() if holds), "takes_part")


def _mostly_low(period: Figures) -> bool:
    low = sum(count for mood, count in period.moods.items() if mood in LOW_MOODS)
    return low >= FEWEST_LOW_MOODS and 2 * low > period.moods.total()


def compare(db: Database, resident: Resident, period: Period, today: date) -> Comparison:
    """For somebody who hasn't refused to be recorded."""
    before = period.before()
    selection = Selection(resident.id, first_day=before.first, last_day=period.last)
    both = list(visits(db, selection, oldest_first=True))
    days = [visit.session.day for visit in both if visit.tally.played]
    last_played, flags = last_day_and_flags(db, resident)
    if last_played and last_played > period.last:
        flags = trends.flags(db, Selection(resident.id, last_day=period.last))
    given = answers(db, resident.id)
    waiting = unanswered(flags, given)
    seats_before = """select 1 from participants join sessions on id = session_id
        where resident_id = ? and day < ? limit 1"""
    sat_before = db.execute(seats_before, [resident.id, str(before.first)]).fetchone()
    return Comparison(
        resident,
        today,
        figures(db, period, both),
        figures(db, before, both),
        began=None if sat_before else min(days, default=None),
        last_played=last_played,
        flags=[flag for flag in flags if period.holds(flag.last_day) or flag in waiting],
        answers=given,
    )
