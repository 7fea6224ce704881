"""Whether a resident's recent sessions differ from their own earlier ones."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, islice
from math import log2
from statistics import median
from typing import Literal, NamedTuple

from sqlite_utils import Database

from shiritori_core.records.sessions import Kind
from shiritori_core.words.rules import Mode
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits

WINDOW = 30
BASELINE = 20
LOOK_BACK = 4 * WINDOW

MEASURED_KINDS: tuple[Kind, ...] = ("solo", "turns")  # In みんなで no turn is anybody's.

Measure = Literal["support", "answer_seconds"]
# The opponent holds the unaided share steady, so a change would hide there. For these, more is
# the worse side.
WATCHED: tuple[Measure, ...] = ("support", "answer_seconds")


class Track(NamedTuple):
    """A way of playing. Sessions compare only within one."""

    kind: Kind
    mode: Mode


class Flag(NamedTuple):
    measure: Measure
    kind: Kind
    usual: float  # the median of the first sessions
    values: dict[str, float]  # the run on the worse side, by session ID, oldest first
    until: str  # the day of the last of them

    @property
    def run(self) -> int:
        return len(self.values)

    @property
    def lately(self) -> float:
        return median(self.values.values())

    @property
    def last_day(self) -> date:
        return date.fromisoformat(self.until)


def track(visit: Visit) -> Track:
    return Track(visit.session.kind, visit.session.mode)


def trend_windows(db: Database, selection: Selection) -> dict[Track, list[Visit]]:
    """The last sessions that compare, oldest first, for each mode that was played lately.

    A game on one track takes nothing from another's trend.
    """
    windows = {}
    for kind in MEASURED_KINDS:
        comparable = (
            visit
            for visit in visits(db, replace(selection, kind=kind))
            if not visit.session.excluded and visit.tally.comparable
        )
        lately = list(islice(comparable, WINDOW))
        tracks = dict.fromkeys(map(track, lately))
        if len(tracks) > 1:
            lately += islice(comparable, LOOK_BACK - WINDOW)
        for each in tracks:
            windows[each] = [visit for visit in lately if track(visit) == each][:WINDOW][::-1]
    return windows


def series(window: Sequence[Visit], measure: Measure) -> list[tuple[Visit, float]]:
    points = ((visit, getattr(visit.tally, measure)) for visit in window)
    return [(visit, value) for visit, value in points if value is not None]


def usual(values: Sequence[float]) -> float:
    return median(values[:BASELINE])


def worse_run(values: Sequence[float]) -> list[int]:
    """The indices of a run above the usual that is too long for chance, or none.

    The limit is Anhøj and Olesen's (doi:10.1371/journal.pone.0113825). Points on the median
    neither add to a run nor break it. A run that ended within the baseline is history.
    """
    if len(values) <= BASELINE:
        return []
    centre = usual(values)
    useful = [index for index, value in enumerate(values) if value != centre]
    if len(useful) * 2 <= len(values):
        return []
    limit = round(log2(len(values)) + 3)
    runs = [list(run) for worse, run in groupby(useful, lambda i: values[i] > centre) if worse]
    return next((run for run in runs[::-1] if len(run) > limit and run[-1] >= BASELINE), [])


def flags(db: Database, selection: Selection) -> list[Flag]:
    found = []
    for (kind, _), window in trend_windows(db, selection).items():
        for measure in WATCHED:
            points = series(window, measure)
            values = [value for _, value in points]
            if run := [points[index] for index in worse_run(values)]:
                by_session = {visit.session.id: value for visit, value in run}
                until = run[-1][0].session.day.isoformat()
                found.append(Flag(measure, kind, usual(values), by_session, until))
    return found
