"""How each word of 言葉の練習 went when it was first asked in a session."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from shiritori_core.records.practice import Cue
from shiritori_core.words import kana

_CORRECTIONS = "from corrections where turn_id = turns.id and corrections.kind"
COLUMNS = f"""session_id, day, turns.kind, turns.reading, accepted, hint_level, via,
    exists (select 1 {_CORRECTIONS} = 'retracted'),
    (select reading {_CORRECTIONS} = 'reading' order by corrections.seq desc limit 1)"""


class Recall(NamedTuple):
    reading: str
    day: str
    cue: int  # that it needed. A word that was tapped, or never said, had all there is


class _Row(NamedTuple):
    session_id: str
    day: str
    kind: str
    reading: str
    accepted: bool
    cue: int
    via: str | None
    retracted: bool
    really_said: str | None


def first_recalls(rows: Sequence[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """From rows of `COLUMNS`. Later askings are too soon after the word to show that it held."""
    sessions = groupby((_Row(*row) for row in rows), lambda row: row.session_id)
    return [
        Recall(posed.reading, posed.day, cue)
        for _, session in sessions
        for posed, answers in _first_askings(session)
        if (cue := _cue_needed(posed.reading, answers)) is not None
    ]


def _first_askings(rows: Iterator[_Row]) -> list[tuple[_Row, list[_Row]]]:
    askings: dict[str, tuple[_Row, list[_Row]]] = {}
    answers: list[_Row] = []
    for row in rows:
        if row.kind != "posed":
            answers.append(row)
        elif not row.retracted:
            answers = []
            askings.setdefault(row.reading, (row, answers))
    return list(askings.values())


def _cue_needed(reading: str, answers: list[_Row]) -> int | None:
    """None when it went unfinished, or when more cues followed what the table misheard."""
    misheard_at = Cue.TOGETHER.value
    for row in answers:
        is_theirs = row.kind in ("word", "unheard")
        if row.retracted or (row.kind == "unheard" and not row.really_said):
            misheard_at = min(misheard_at, row.cue) if is_theirs else misheard_at
            continue
        said = row.really_said or (row.reading if row.accepted else "")
        is_right = is_theirs and kana.sound(said) == kana.sound(reading)
        if is_right or row.accepted:
            cue = row.cue if is_right and row.via != "touch" else Cue.TOGETHER.value
            return cue if cue <= misheard_at else None
    return None
