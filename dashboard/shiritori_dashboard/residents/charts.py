"""The geometry of the small charts. `residents/_chart.html` draws them."""

from collections.abc import Sequence
from datetime import date
from math import ceil
from typing import Literal, NamedTuple

from shiritori_dashboard.residents.reports.rows import track_name
from shiritori_dashboard.sessions.measures.comparison import Comparison
from shiritori_dashboard.sessions.measures.trends import WATCHED, Measure

LEFT, RIGHT, TOP, BOTTOM = 44, 354, 10, 130  # of the plot, in a picture of 360 by 154
LEAST_TOP = {"support": 100, "answer_seconds": 10, "gathering": 10}


class Point(NamedTuple):
    day: date
    value: float
    x: float
    y: float
    marked: bool


class Chart(NamedTuple):
    measure: Measure | Literal["gathering"]
    subject: str  # the way of playing, or the theme
    points: list[Point]
    ticks: dict[int, float]  # each value's y
    before_y: float | None  # of the period before


def period_charts(comparison: Comparison) -> list[Chart]:
    """Those of the main way of playing and the main theme come first, and before them a flag's."""
    now, before = comparison.now, comparison.before
    tracks = []
    for track, play in now.tracks.items():
        for measure in WATCHED:
            run = {
                key for flag in comparison.flags if flag.measure == measure for key in flag.values
            }
            values = [
                (visit.session.day, _drawn(measure, value), visit.session.id in run)
                for visit, value in play.values(measure)
            ]
            earlier = before.play(track).value(measure)
            earlier = None if earlier is None else _drawn(measure, earlier)
            tracks.append(_chart(measure, track_name(track), values, earlier))
    themes = []
    for theme_id in filter(now.gatherings.__contains__, comparison.gathering_themes):
        name, counts = now.gatherings[theme_id]
        earlier = before.gatherings[theme_id].words if theme_id in before.gatherings else None
        themes.append(_chart("gathering", name, [(*each, False) for each in counts], earlier))
    charts = [*tracks[: len(WATCHED)], *themes[:1], *tracks[len(WATCHED) :], *themes[1:]]
    return sorted(
        (chart for chart in charts if len(chart.points) > 1),
        key=lambda chart: not any(point.marked for point in chart.points),
    )


def _drawn(measure: Measure, value: float) -> float:
    """Support is drawn as the table under it is worded: by the turns that needed none."""
    return 100 - value if measure == "support" else value


def _chart(
    measure: Measure | Literal["gathering"],
    subject: str,
    values: Sequence[tuple[date, float, bool]],
    before: float | None,
) -> Chart:
    """The scale starts at zero, so that a small change looks small."""
    most = max([before or 0, *(value for _, value, _ in values)])
    top = LEAST_TOP[measure] * max(1, ceil(most / LEAST_TOP[measure]))
    step = (RIGHT - LEFT) / max(len(values), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)

    points = [
        Point(day, value, round(LEFT + step * (index + 0.5), 1), y(value), marked)
        for index, (day, value, marked) in enumerate(values)
    ]
    ticks = {tick: y(tick) for tick in (0, top // 2, top)}
    return Chart(measure, subject, points, ticks, None if before is None else y(before))
