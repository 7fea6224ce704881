"""Spaced retrieval: when a word comes back, within a session and from day to day."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

GAPS = (1, 3, 7)  # other questions before a word that needed a cue is asked again
MOST_MISSES = 3  # of one word, after which it rests until the next session
LONGEST_GAP = 32  # days
# Another word that may be hard is brought in only while misses are within this many and this share.
FREE_MISSES, MISSED_SHARE = 2, 0.15
OLD_BEFORE_NEW = 3  # words, so that a few which never hold don't keep out the rest of the list

Results = Sequence[tuple[str, bool]]  # each question's reading, and whether it was managed


@dataclass(frozen=True)
class Waiting:
    step: int  # in `GAPS`
    asked_at: int
    misses: int


def _waiting(results: Results) -> dict[str, Waiting]:
    words: dict[str, Waiting] = {}
    for at, (reading, managed) in enumerate(results):
        if before := words.get(reading):
            step = before.step + 1 if managed else max(before.step - 1, 0)
            words[reading] = Waiting(step, at, before.misses + (not managed))
        elif not managed:
            words[reading] = Waiting(0, at, 1)
    return {
        reading: word
        for reading, word in words.items()
        if word.step < len(GAPS) and word.misses < MOST_MISSES
    }


def coming_back(results: Results) -> list[str]:
    """The words whose gap has passed, the most easily lost first."""
    ready = [
        (word.step, word.asked_at, reading)
        for reading, word in _waiting(results).items()
        if len(results) - word.asked_at > GAPS[word.step]
    ]
    return [reading for *_, reading in sorted(ready)]


def has_room(results: Results) -> bool:
    """For another word that may be hard. Otherwise a well-known one fills the gap."""
    managed = [each for _, each in results]
    return all(managed[-1:]) and managed.count(False) <= FREE_MISSES + MISSED_SHARE * len(results)


def due(
    listed: Sequence[str],
    recalls: Iterable[tuple[str, str, int]],
    first_cue: int,
    today: date | None,
) -> tuple[str, ...]:
    """What to ask today, in order. With no list, that is whatever has needed a cue before.

    A word that is recalled waits twice as long as it has just lasted, and a miss halves the wait.
    """
    waits: dict[str, tuple[date, int]] = {}
    for reading, text, cue in recalls:
        day, managed = date.fromisoformat(text), cue <= first_cue
        if reading in waits or (reading in listed if listed else not managed):
            last, gap = waits.get(reading, (day, 0))
            lasted = max((day - last).days, 0)
            gap = max(gap, 2 * lasted, 1) if managed else min(gap, lasted) // 2
            waits[reading] = day, min(gap, LONGEST_GAP)
    old = [
        reading
        for reading, (last, gap) in sorted(waits.items(), key=lambda item: item[1])
        if today is None or not 0 <= (today - last).days < gap
    ]
    new = [reading for reading in listed if reading not in waits]
    return (*old[:OLD_BEFORE_NEW], *new[:1], *old[OLD_BEFORE_NEW:], *new[1:])
