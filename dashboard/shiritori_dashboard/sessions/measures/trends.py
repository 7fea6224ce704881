"""Whether a resident's recent sessions differ from their own earlier ones."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby, islice
from math import log2
from statistics import fmean, median
from typing import Literal, NamedTuple

from sqlite_utils import Database

from shiritori_core.records.sessions import Kind
from shiritori_dashboard.sessions.measures.visits import Selection, Track, Visit, visits

WINDOW = 30
BASELINE = 20
LOOK_BACK = 4 * WINDOW
LATER_SESSIONS = 3  # So many after a run show whether it has ended, or has grown worse.

MEASURED_KINDS: tuple[Kind, ...] = ("solo", "turns")  # In みんなで no turn is anybody's.

Measure = Literal["support", "answer_seconds"]
# The opponent holds the unaided share steady, so a change would hide there. For these, more is
# the worse side.
WATCHED: tuple[Measure, ...] = ("support", "answer_seconds")
# However long, a run that is closer than this to the usual is too small to matter.
LEAST_RISE: dict[Measure, float] = {"support": 5, "answer_seconds": 1}
EASIER = 0.2  # of the opponent's levels


class Flag(NamedTuple):
    measure: Measure
    kind: Kind
    usual: float  # the median of the first sessions
    values: dict[str, float]  # the run on the worse side, by session ID, oldest first
    until: str  # the day of the last of them
    # What staff are told in place of support's score: the turns of the first sessions and of the
    # run, and whether the opponent gave easier words.
    usual_unaided: int = 0
    usual_turns: int = 0
    unaided: int = 0
    turns: int = 0
    easier: bool = False

    @property
    def run(self) -> int:
        return len(self.values)

    @property
    def lately(self) -> float:
        return median(self.values.values())

    @property
    def last_day(self) -> date:
        return date.fromisoformat(self.until)


def trend_windows(db: Database, selection: Selection) -> dict[Track, list[Visit]]:
    """The last sessions that compare, oldest first, for each mode that was played lately.

    A game on one track takes nothing from another's trend.
    """
    windows = {}
    for kind in MEASURED_KINDS:
        comparable = (
            visit
            for visit in visits(db, selection._replace(kind=kind))
            if not visit.session.excluded and visit.tally.comparable
        )
        lately = list(islice(comparable, WINDOW))
        tracks = dict.fromkeys(visit.track for visit in lately)
        if len(tracks) > 1:
            lately += islice(comparable, LOOK_BACK - WINDOW)
        for each in tracks:
            windows[each] = [visit for visit in lately if visit.track == each][:WINDOW][::-1]
    return windows


def series(window: Sequence[Visit], measure: Measure) -> list[tuple[Visit, float]]:
    points = ((visit, getattr(visit.tally, measure)) for visit in window)
    return [(visit, value) for visit, value in points if value is not None]


def worse_run(values: Sequence[float], least_rise: float = 0) -> list[int]:
    """The indices of a run above the usual that is too long for chance, or none.

    The limit is Anhøj and Olesen's (doi:10.1371/journal.pone.0113825). Points on the median
    neither add to a run nor break it. A run that ended within the baseline is history.
    """
    if len(values) <= BASELINE:
        return []
    centre = median(values[:BASELINE])
    useful = [index for index, value in enumerate(values) if value != centre]
    if len(useful) * 2 <= len(values):
        return []
    limit = round(log2(len(values)) + 3)
    runs = [list(run) for worse, run in groupby(useful, lambda i: values[i] > centre) if worse]
    long = (run for run in runs[::-1] if len(run) > limit and run[-1] >= BASELINE)
    return next((run for run in long if median(values[i] for i in run) - centre >= least_rise), [])


def flags(db: Database, selection: Selection) -> list[Flag]:
    found = (
        _flag(measure, series(window, measure))
        for window in trend_windows(db, selection).values()
        for measure in WATCHED
    )
    return list(filter(None, found))


def _flag(measure: Measure, points: list[tuple[Visit, float]]) -> Flag | None:
    values = [value for _, value in points]
    run = worse_run(values, LEAST_RISE[measure])
    if not run:
        return None
    then = [visit for index, (visit, _) in enumerate(points[:BASELINE]) if index not in run]
    now = [points[index][0] for index in run]
    return Flag(
        measure,
        now[-1].session.kind,
        median(values[:BASELINE]),
        values={points[index][0].session.id: values[index] for index in run},
        until=now[-1].session.day.isoformat(),
        usual_unaided=sum(visit.tally.unaided for visit in then),
        usual_turns=sum(visit.tally.turns for visit in then),
        unaided=sum(visit.tally.unaided for visit in now),
        turns=sum(visit.tally.turns for visit in now),
        easier=_level(then) - _level(now) >= EASIER,
    )


def _level(some: list[Visit]) -> float:
    return fmean(each.tally.level or 0 for each in some)
