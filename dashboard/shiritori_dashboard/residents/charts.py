"""The geometry of the small charts. `residents/_chart.html` draws them."""

from collections.abc import Sequence
from datetime import date
from math import ceil
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 34, 354, 10, 130  # of the plot, in a picture of 360 by 154


class Point(NamedTuple):
    day: date
    value: float
    x: float
    y: float
    marked: bool


class Chart(NamedTuple):
    points: list[Point]
    ticks: dict[int, float]  # each value's y
    usual_y: float | None


def chart(
    values: Sequence[tuple[date, float]],
    *,
    least_top: int,
    usual: float | None = None,
    marked: Sequence[int] = (),
) -> Chart:
    """The scale starts at zero, so that a small change looks small."""
    top = least_top * max(1, ceil(max((value for _, value in values), default=0) / least_top))
    step = (RIGHT - LEFT) / max(len(values), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)

    points = [
        Point(day, value, round(LEFT + step * (index + 0.5), 1), y(value), index in marked)
        for index, (day, value) in enumerate(values)
    ]
    ticks = {tick: y(tick) for tick in (0, top // 2, top)}
    return Chart(points, ticks, None if usual is None else y(usual))
