"""Whether a resident's recent sessions differ from their own earlier ones."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, islice
from math import log2
from statistics import median
from typing import Literal, NamedTuple

from shiritori_core.words.rules import Mode
from shiritori_dashboard.sessions.measures.visits import Visit

WINDOW = 30
BASELINE = 20
LOOK_BACK = 4 * WINDOW

Measure = Literal["unaided_percent", "support", "answer_seconds"]
# The opponent holds the unaided share steady, so a change would hide there. For these, more is
# the worse side.
WATCHED: tuple[Measure, ...] = ("support", "answer_seconds")


class Flag(NamedTuple):
    measure: Measure
    run: int  # sessions in a row on the worse side
    usual: float  # the median of the first sessions
    lately: float  # the median of the run


def trend_windows(newest_first: Iterable[Visit]) -> dict[Mode, list[Visit]]:
    """The last solo sessions that compare, oldest first, for each mode that was played lately.

    Modes don't compare with each other, so a game in one takes nothing from the other's trend. One
    that has a flag comes first, and then the one played most.
    """
    comparable = (
        visit
        for visit in newest_first
        if visit.session.kind == "solo" and not visit.session.excluded and visit.tally.comparable
    )
    lately = list(islice(comparable, WINDOW))
    modes = Counter(visit.session.mode for visit in lately)
    if len(modes) > 1:
        lately += islice(comparable, LOOK_BACK - WINDOW)
    windows = {
        mode: [visit for visit in lately if visit.session.mode == mode][:WINDOW][::-1]
        for mode, _ in modes.most_common()
    }
    return dict(sorted(windows.items(), key=lambda window: not flags(window[1])))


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


def flags(window: Sequence[Visit]) -> list[Flag]:
    found = []
    for measure in WATCHED:
        values = [value for _, value in series(window, measure)]
        if run := worse_run(values):
            found.append(Flag(measure, len(run), usual(values), median(values[i] for i in run)))
    return found


def all_flags(windows: Mapping[Mode, Sequence[Visit]]) -> list[Flag]:
    return [flag for window in windows.values() for flag in flags(window)]
