"""The geometry of the small charts. `residents/_chart.html` draws them."""

from datetime import date
from math import ceil
from typing import NamedTuple

from shiritori_dashboard.sessions.measures.comparison import Comparison
from shiritori_dashboard.sessions.measures.trends import WATCHED
from shiritori_dashboard.sessions.measures.visits import Track

LEFT, RIGHT, TOP, BOTTOM = 44, 354, 10, 130  # of the plot, in a picture of 360 by 154
LEAST_TOP = {"support": 100, "answer_seconds": 10, "gathering": 10}


class Point(NamedTuple):
    day: date
    value: float
    marked: bool = False  # as part of a flag's run


class Chart(NamedTuple):
    measure: str
    subject: Track | str  # the way of playing, or the theme
    points: list[Point]
    before: float | None  # the figure of the period before

    @property
    def top(self) -> int:
        most, step = max(each.value for each in self.points), LEAST_TOP[self.measure]
        return step * max(1, ceil(max(most, self.before or 0) / step))

    def x(self, index: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * (index + 0.5) / len(self.points), 1)

    def y(self, value: float) -> float:
        """The scale starts at zero, so that a small change looks small."""
        return round(BOTTOM - (BOTTOM - TOP) * value / self.top, 1)


def period_charts(comparison: Comparison) -> list[Chart]:
    """A flag's comes first."""
    now, before, charts = comparison.now, comparison.before, []
    flagged = {(flag.measure, key) for flag in comparison.flags for key in flag.values}
    for track, play in now.tracks.items():
        for measure in WATCHED:
            points = [
                Point(visit.session.day, value, (measure, visit.session.id) in flagged)
                for visit, value in play.values(measure)
            ]
            charts.append(Chart(measure, track, points, before.play(track).value(measure)))
    for key in filter(now.gatherings.get, comparison.gathering_themes):
        name, counts = now.gatherings[key]
        earlier = before.gatherings[key].words if key in before.gatherings else None
        charts.append(Chart("gathering", name, [Point(*each) for each in counts], earlier))
    drawn = [chart for chart in charts if len(chart.points) > 1]
    return sorted(drawn, key=lambda chart: not any(point.marked for point in chart.points))
