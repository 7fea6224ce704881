"""From a session's attempts to one player's figures."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean, median
from typing import NamedTuple

from shiritori_dashboard.sessions.attempts import Attempt, attempts
from shiritori_dashboard.sessions.turns import ReviewedTurn

# Raise it with any change to how figures or flags are worked out: kept ones are then passed over.
RULES = 1

TAPPED = ("touch", "board")
LEAST_HELPFUL_LEVEL = 3
# Support is counted in steps: up to two for the opponent's level and four for the hints. A turn
# that ended with no word is one step beyond both.
MOST_STEPS = 7
# With fewer turns, one slip would decide the session's figures.
FEWEST_TURNS = 3
MINUTE_SECONDS = 60
CLUE = 2  # Less help than this only asks again.


class Exercise(NamedTuple):
    """A player's part in one activity."""

    activity: str
    outcomes: Counter[str]  # of their turns, but for those excused
    slips: Counter[str]
    excused: int = 0  # turns that went badly after a mishearing
    helped: int = 0  # turns that took a hint, or were played for them
    words: int = 0  # the turns that they answered, excused or not
    chosen: int = 0  # of those words, the ones picked on the screen
    repeats: int = 0  # of the unaided ones, those that had been said before
    # The rest is 言葉集め's, and is everyone's in みんなで.
    theme_id: str = ""
    theme_name: str = ""
    first_minute: int | None = None  # different words; None if they only tapped
    whole_minute: bool = False
    # A lesson's talk has only these, and `chosen`.
    asked: int = 0  # questions that came round to them
    replied: int = 0

    @property
    def turns(self) -> int:
        return self.outcomes.total()

    @property
    def unaided(self) -> int:
        return self.outcomes["unaided"]

    def in_ten(self, count: int) -> float | None:
        """For every ten turns, once there have been as many."""
        return round(10 * count / self.turns, 1) if self.turns >= 10 else None


class Tally(NamedTuple):
    played: bool  # a game of any activity began
    # Up to `times`, these are for shiritori's trends, which only spoken and typed turns enter.
    words: int = 0
    tapped: int = 0  # those of the words that came by touch or the letter board
    turns: int = 0
    unaided: int = 0
    support: float | None = None  # from 0, none, to 100
    level: float | None = None  # the opponent's
    answer_seconds: float | None = None
    times: tuple[float, ...] = ()  # what `answer_seconds` is the median of
    exercises: tuple[Exercise, ...] = ()  # in the order played
    # These two tell of the table's hearing, in any activity.
    spoken: int = 0  # the player's tries by voice
    misheard: int = 0

    @property
    def comparable(self) -> bool:
        return self.turns >= FEWEST_TURNS and self.tapped * 2 <= self.words


def tally(turns: Sequence[ReviewedTurn], position: int) -> Tally:
    """In みんなで no turn has a position, so a player's tally says only what was played."""
    begun = dict.fromkeys(turn.activity for turn in turns if turn.kind in ("posed", "word"))
    own = [each for each in attempts(turns) if each.last.position == position]
    chained = [each for each in own if each.last.activity == "shiritori"]
    words = [each.last for each in chained if each.answered]
    measured = list(filter(_is_measured, chained))
    times = [seconds for seconds in map(_answer_seconds, measured) if seconds is not None]
    spoken = [
        turn
        for turn in turns
        if turn.is_answer and turn.position == position and turn.recorded.via in ("voice", None)
    ]
    return Tally(
        played=bool(begun),
        words=len(words),
        tapped=sum(word.recorded.via in TAPPED for word in words),
        turns=len(measured),
        unaided=sum(each.outcome == "unaided" for each in measured),
        support=_mean([100 * _steps(each) / MOST_STEPS for each in measured]),
        level=_mean([each.last.recorded.level for each in measured]),
        answer_seconds=round(median(times), 2) if times else None,
        times=tuple(times),
        exercises=tuple(
            _talk(turns, position) if activity == "course" else _exercise(activity, own, turns)
            for activity in begun
        ),
        spoken=len(spoken),
        misheard=sum(turn.was_misheard for turn in spoken),
    )


def _mean(values: list[float]) -> float | None:
    return round(fmean(values), 2) if values else None


def _is_measured(attempt: Attempt) -> bool:
    by_hand = any(row.recorded.via in TAPPED for row in attempt.rows)
    return attempt.is_over and not (attempt.excused or by_hand)


def _steps(attempt: Attempt) -> float:
    if not attempt.word:
        return MOST_STEPS
    return LEAST_HELPFUL_LEVEL - attempt.word.recorded.level + attempt.help


def _answer_seconds(attempt: Attempt) -> float | None:
    """After a hint or a second try the clock starts again, so only first tries compare."""
    first, *others = attempt.rows
    at_once = attempt.outcome == "unaided" and not (others or attempt.needless or first.corrected)
    return first.recorded.answer_seconds if at_once and first.recorded.via == "voice" else None


def _talk(turns: Sequence[ReviewedTurn], position: int) -> Exercise:
    met: dict[str, ReviewedTurn] = {}  # by question: their first reply, or else their silence
    for turn in turns:
        is_theirs = (turn.activity, turn.position) == ("course", position) and not turn.retracted
        if is_theirs and turn.posed and turn.kind in ("talk", "silent", "pass"):
            before = met.get(turn.posed.id)
            met[turn.posed.id] = before if before and before.kind == "talk" else turn
    replies = [turn for turn in met.values() if turn.kind == "talk"]
    chosen = sum(turn.recorded.via == "touch" for turn in replies)
    return Exercise(
        "course", Counter(), Counter(), chosen=chosen, asked=len(met), replied=len(replies)
    )


def _exercise(activity: str, own: list[Attempt], turns: Sequence[ReviewedTurn]) -> Exercise:
    tried = [each for each in own if each.last.activity == activity]
    over = [each for each in tried if each.is_over]
    counted = [each for each in over if not each.excused]
    figures = Exercise(
        activity,
        outcomes=Counter(each.outcome for each in counted),
        slips=Counter(slip for each in tried for slip in each.slips),
        excused=len(over) - len(counted),
        helped=sum(each.helped for each in counted),
        words=sum(each.answered for each in over),
        chosen=sum(each.answered and each.outcome == "chosen" for each in over),
        repeats=sum((each.outcome, each.last.verdict) == ("unaided", "repeated") for each in over),
    )
    posed = (turn for turn in turns if (turn.activity, turn.kind) == ("gathering", "posed"))
    # Only the first round compares, since a second has had practice.
    theme = next(posed, None) if activity == "gathering" else None
    return _with_minute(figures, theme, turns) if theme else figures


def _with_minute(figures: Exercise, theme: ReviewedTurn, turns: Sequence[ReviewedTurn]) -> Exercise:
    rows = [turn for turn in turns if turn.posed is theme]
    end = next((turn for turn in rows if turn.kind == "minute" and not turn.retracted), None)
    words = [row for row in takewhile(lambda row: row is not end, rows) if row.is_word]
    spoken = [word for word in words if word.recorded.via not in TAPPED]
    recalled = {word.thing for word in spoken if word.recorded.hint_level < CLUE}
    # Release 0.2.0 ended its minute at the first silence.
    lasted = end.recorded.elapsed - theme.recorded.elapsed if end else 0
    return figures._replace(
        theme_id=theme.reading or "",
        theme_name=theme.written,
        first_minute=len(recalled) if spoken or not words else None,
        whole_minute=round(lasted) >= MINUTE_SECONDS,
    )
