"""From a session's turns to one player's figures."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from statistics import fmean, median
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_dashboard.sessions.history import ReviewedTurn

SURE = 0.8  # a confirmed word has confidence 1
TAPPED = ("touch", "board")
LEAST_HELPFUL_LEVEL = 3
# Support is counted in steps: up to two for the opponent's level and four for the hints. A turn
# that the device played for the resident is one step beyond both.
MOST_STEPS = 7
# With fewer turns, one slip would decide the session's figures.
FEWEST_TURNS = 3


class Exercise(NamedTuple):
    """A player's part in なぞなぞ, ことわざ or 言葉集め."""

    activity: str
    words: int
    tapped: int
    unaided: int
    helped: int
    # The rest is 言葉集め's, and is everyone's in みんなで.
    theme_id: str = ""
    theme_name: str = ""
    first_minute: int = 0  # different words
    whole_minute: bool = False  # or the session ended first


class Tally(NamedTuple):
    """The figures are shiritori's alone, so that no trend mixes activities."""

    played: bool  # a game of any activity began
    words: int = 0  # the player's words, however they came
    tapped: int = 0  # those of them that came by touch
    turns: int = 0  # the turns that the rest is measured on
    unaided: int = 0
    support: float | None = None  # from 0, none, to 100
    answer_seconds: float | None = None
    helped: int = 0  # turns that took a hint or were played for them, measured or not
    without_shiritori: bool = False  # only exercises were played
    exercises: tuple[Exercise, ...] = ()  # in the order played
    times: tuple[float, ...] = ()  # what `answer_seconds` is the median of
    # These two tell of the table's hearing, in any activity.
    spoken: int = 0  # the player's tries by voice
    misheard: int = 0

    @property
    def mostly_tapped(self) -> bool:
        return self.tapped * 2 > self.words

    @property
    def comparable(self) -> bool:
        return self.turns >= FEWEST_TURNS and not self.mostly_tapped


def heard_surely(turn: ReviewedTurn) -> bool:
    recorded = turn.recorded
    return recorded.via not in ("voice", None) or (recorded.confidence or 0) >= SURE


def is_unaided(turn: ReviewedTurn) -> bool:
    """A word picked from the screen's choices was offered, so it isn't unaided."""
    return turn.is_word and turn.recorded.hint_level == 0 and turn.recorded.via != "touch"


def maybe_misheard(turn: ReviewedTurn) -> bool:
    recorded = turn.recorded
    turned_down = recorded.kind == "word" and not recorded.accepted
    return turn.corrected or recorded.kind == "unheard" or (turned_down and not heard_surely(turn))


def _was_misheard(turn: ReviewedTurn) -> bool:
    """A word that staff only gave to another speaker was heard rightly."""
    only_moved = turn.corrected and not (turn.retracted or turn.word_given)
    return maybe_misheard(turn) and not only_moved


def _finished_turns(turns: Sequence[ReviewedTurn], position: int) -> Iterator[list[ReviewedTurn]]:
    """Each of the player's turns, as its tries. The last is their word, or one played for them."""
    tries: list[ReviewedTurn] = []
    for turn in turns:
        recorded = turn.recorded
        devices_own = recorded.speaker == "device" and recorded.kind == "word"
        if devices_own or recorded.kind in ("talk", "call", "posed", "minute"):
            continue
        if tries and (tries[-1].recorded.game, tries[-1].position) != (
            recorded.game,
            turn.position,
        ):
            tries = []
        tries.append(turn)
        if (turn.in_chain or turn.is_word) and turn.position == position:
            yield tries[:]
        # After a word that only staff made out, the table went on asking.
        if turn.in_chain:
            tries = []


def _counts(tries: list[ReviewedTurn]) -> bool:
    """Hints that followed a mishearing were the device's need, not the player's."""
    if any(turn.recorded.via in TAPPED for turn in tries):
        return False
    return is_unaided(tries[-1]) or not any(map(maybe_misheard, tries))


def _helped(tries: list[ReviewedTurn]) -> bool:
    """A hint that came before the word stays given, whatever staff say that the word was."""
    *earlier, last = tries
    if is_unaided(last) or any(turn.recorded.via in TAPPED for turn in tries):
        return False
    return last.position == last.recorded.position and not any(map(maybe_misheard, earlier))


def _steps(turn: ReviewedTurn) -> float:
    if turn.recorded.kind == "covered":
        return MOST_STEPS
    return LEAST_HELPFUL_LEVEL - turn.recorded.level + turn.recorded.hint_level


def _answer_seconds(tries: list[ReviewedTurn]) -> float | None:
    """After a hint or a second try the clock starts again, so only first tries compare."""
    first = tries[0]
    if is_unaided(first) and first.recorded.via == "voice" and not first.corrected:
        return first.recorded.answer_seconds
    return None


def words_of(turns: Sequence[ReviewedTurn], position: int, activity: str) -> list[ReviewedTurn]:
    return _each_once(
        turn for turn in turns if turn.position == position and turn.recorded.activity == activity
    )


def _each_once(turns: Iterable[ReviewedTurn]) -> list[ReviewedTurn]:
    """The words among them. A gathered word counts once, and so does a riddle or a saying."""
    words: dict[str | int, ReviewedTurn] = {}
    for turn in (turn for turn in turns if turn.is_word):
        if turn.recorded.activity == "gathering":
            words.setdefault(kana.sound(turn.reading or ""), turn)
        else:
            words.setdefault(turn.posed.seq if turn.posed else len(words), turn)
    return list(words.values())


def _exercise(turns: Sequence[ReviewedTurn], position: int, activity: str) -> Exercise:
    turns = [turn for turn in turns if turn.recorded.activity == activity]
    words = words_of(turns, position, activity)
    figures = Exercise(
        activity,
        words=len(words),
        tapped=sum(word.recorded.via in TAPPED for word in words),
        unaided=sum(map(is_unaided, words)),
        helped=sum(map(_helped, _finished_turns(turns, position))),
    )
    if activity != "gathering":
        return figures
    # Only the first round compares, since a second has had practice.
    theme = next(turn.posed for turn in turns if turn.posed)
    first = [turn for turn in turns if turn.posed is theme]
    minute = list(takewhile(lambda turn: turn.recorded.kind != "minute", first))
    return figures._replace(
        theme_id=theme.reading or "",
        theme_name=theme.heard or "",
        first_minute=len(_each_once(minute)),
        whole_minute=len(minute) < len(first),
    )


def tally(everything: Sequence[ReviewedTurn], position: int) -> Tally:
    """In みんなで no turn has a position, so a player's tally says only that they played."""
    begun = dict.fromkeys(turn.recorded.activity for turn in everything if turn.posed)
    turns = [turn for turn in everything if turn.recorded.activity == "shiritori"]
    chained = any(turn.recorded.kind == "word" for turn in turns)
    words = words_of(turns, position, "shiritori")
    finished = list(_finished_turns(turns, position))
    counted = list(filter(_counts, finished))
    times = [seconds for seconds in map(_answer_seconds, counted) if seconds is not None]
    steps = [_steps(tries[-1]) for tries in counted]
    spoken = [
        turn
        for turn in everything
        if turn.is_answer and turn.position == position and turn.recorded.via in ("voice", None)
    ]
    return Tally(
        played=chained or bool(begun),
        words=len(words),
        tapped=sum(word.recorded.via in TAPPED for word in words),
        turns=len(counted),
        unaided=sum(is_unaided(tries[-1]) for tries in counted),
        support=round(100 * fmean(steps) / MOST_STEPS, 2) if steps else None,
        answer_seconds=round(median(times), 2) if times else None,
        helped=sum(map(_helped, finished)),
        without_shiritori=bool(begun) and not chained,
        exercises=tuple(_exercise(everything, position, activity) for activity in begun),
        times=tuple(times),
        spoken=len(spoken),
        misheard=sum(map(_was_misheard, spoken)),
    )
