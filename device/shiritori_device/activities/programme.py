"""おまかせ: which warm-up goes before shiritori."""

from collections.abc import Sequence
from datetime import date
from random import Random

WARM_UPS = ("riddles", "proverbs", "gathering")
FIXTURE_EVERY = 7  # days


def warm_up(earlier: Sequence[tuple[str, bool | None]], *, gentlest: bool, random: Random) -> str:
    """Never the same twice running, and more often one that goes well.

    `earlier` holds each recent turn's activity and whether it was unaided, oldest first.
    """
    others = [each for each in WARM_UPS if not earlier or each != earlier[-1][0]]

    def weight(activity: str) -> float:
        turns = [unaided for each, unaided in earlier if each == activity and unaided is not None]
        managed = (sum(turns) + 1) / (len(turns) + 1)
        # Sayings stay long in memory, so they suit someone who finds shiritori hard.
        return (0.1 + managed**2) * (2 if gentlest and activity == "proverbs" else 1)

    return random.choices(others, list(map(weight, others)))[0]


def fixture_is_due(last: date | None, today: date | None) -> bool:
    return last is None or (today is not None and (today - last).days >= FIXTURE_EVERY)
