"""What came of each turn that a player had. Every count and sentence about play starts here."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, cast, get_args

from shiritori_core.activities import QUIZZES
from shiritori_dashboard.sessions.turns import ReviewedTurn

Outcome = Literal[
    "unaided",
    "hinted",
    "chosen",  # among the screen's three, so not recalled
    "shown",  # said after the table had shown or said it, so not answered
    "unanswered",
]
Slip = Literal["repeated", "wrong_start", "near", "another_word", "search", "pass", "silent"]

SHOWN, WRITTEN_CUE = 4, 3  # the help that gives the word away, and naming's
_SLIPS = get_args(Slip)  # Each is a row's kind or its verdict.
_NO_PLAY = ("talk", "call", "minute", "arrive", "leave")


class Attempt(NamedTuple):
    """One player's rows, from the table's prompt until their word or the end of their turn."""

    rows: Sequence[ReviewedTurn]
    last: ReviewedTurn
    word: ReviewedTurn | None
    help: int
    outcome: Outcome
    needless: bool  # they had answered, but the table missed it and went on asking
    excused: bool

    @property
    def helped(self) -> bool:
        return not self.excused and (self.help > 0 or self.last.kind == "covered")

    @property
    def answered(self) -> bool:
        """Every choice in 言葉集め is right, so there a tap answers nothing."""
        if self.outcome == "chosen":
            return self.last.activity != "gathering"
        return self.outcome in ("unaided", "hinted")

    @property
    def is_over(self) -> bool:
        """One that the session's end cut short is no miss, unless it had already taken help."""
        last = self.last
        return bool(self.word) or last.in_chain or last.kind in ("pass", "silent") or self.helped

    @property
    def slips(self) -> list[Slip]:
        return [] if self.excused else list(filter(None, map(_slip, self.rows)))


def _attempt(rows: Sequence[ReviewedTurn], *, needless: bool) -> Attempt:
    word = rows[-1] if rows[-1].is_word else None
    most_help = max(row.recorded.hint_level for row in rows)
    outcome = _outcome(word, most_help)
    excused = outcome != "unaided" and (
        needless or _followed_a_mishearing(rows, outcome, most_help)
    )
    return Attempt(rows, rows[-1], word, most_help, outcome, needless, excused)


def _outcome(word: ReviewedTurn | None, most_help: int) -> Outcome:
    if not word:
        return "unanswered"
    if most_help >= (WRITTEN_CUE if word.activity == "naming" else SHOWN):
        return "shown"
    if word.recorded.via == "touch":
        return "chosen"
    return "hinted" if most_help else "unaided"


def _followed_a_mishearing(rows: Sequence[ReviewedTurn], outcome: Outcome, most_help: int) -> bool:
    """What followed one was the table's need. A hint that came before it stays given."""
    missed = [row.recorded for row in rows if row.is_doubtful]
    if outcome == "chosen" and any(row.via != "touch" for row in missed):
        return True
    return any(outcome == "unanswered" or row.hint_level < most_help for row in missed)


def _slip(row: ReviewedTurn) -> Slip | None:
    if row.kind in _SLIPS:
        return cast(Slip, row.kind)
    if row.retracted or not row.heard_surely:
        return None
    if row.said_before and not row.is_word:
        return "repeated"
    # Shiritori often leaves no word of its theme to say.
    strayed = row.verdict == "off_theme" and row.activity == "gathering"
    if strayed or row.verdict == "another_ending":
        return "another_word"
    return cast(Slip, row.verdict) if row.verdict in _SLIPS else None


def attempts(turns: Sequence[ReviewedTurn]) -> list[Attempt]:
    """Everyone's, in order. A gathered word counts once for a player, and so does a question."""
    found, counted = [], set()
    for number, run in enumerate(_runs(turns)):
        for attempt in _split(run):
            key = _what_it_settles(attempt.last, number)
            if key not in counted and (attempt.word or not attempt.needless):
                found.append(attempt)
            if attempt.word:
                counted.add(key)
    return found


def _what_it_settles(row: ReviewedTurn, run: int) -> tuple[object, ...]:
    if row.posed and row.activity in QUIZZES:
        return row.position, row.posed.id
    if row.is_word:
        return row.position, None if row.activity == "gathering" else run, row.thing
    return (row.id,)


def _runs(turns: Sequence[ReviewedTurn]) -> Iterator[list[ReviewedTurn]]:
    """The rows of each turn as the table saw it."""
    run: list[ReviewedTurn] = []
    for turn in turns:
        is_talk = turn.kind in _NO_PLAY or turn.activity == "course"  # No reply there is a slip.
        if is_talk or (turn.retracted and not turn.is_answer):
            continue
        is_prompt = turn.recorded.speaker == "device" and turn.kind in ("word", "posed")
        if run and (is_prompt or not _goes_on(run[-1], turn)):
            yield run
            run = []
        if not is_prompt:
            run.append(turn)
    if run:
        yield run


def _goes_on(last: ReviewedTurn, turn: ReviewedTurn) -> bool:
    in_a_list = last.activity == "gathering" and last.kind == "word"
    same = (last.recorded.game, last.position) == (turn.recorded.game, turn.position)
    return same and not (last.in_chain or in_a_list)


def _split(run: list[ReviewedTurn]) -> Iterator[Attempt]:
    """At each word that only staff made out."""
    start = 0
    for end, row in enumerate(run, 1):
        if end == len(run) or row.is_word:
            yield _attempt(run[start:end], needless=start > 0)
            start = end
