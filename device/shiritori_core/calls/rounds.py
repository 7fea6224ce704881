"""When a call goes out: at once, and every two minutes while nobody answers. No date is read."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from shiritori_core.records.contexts import boot_id

REPEAT_AFTER = 120.0
# By then it is a call that somebody forgot to mark, and it mustn't ring all night.
REPEATED_FOR = 30 * 60.0
MOST_REPEATS = int(REPEATED_FOR / REPEAT_AFTER)
# For one table. More say nothing new, and would get the sender blocked. They are still repeated.
MOST_A_MINUTE = 5
REMEMBERED = 500  # answered calls, as one may seem open again after a restore


class Call(NamedTuple):
    """All that is known here of an open call. A lone table has no name."""

    id: str
    table: str = ""


class Round(NamedTuple):
    table: str
    is_repeat: bool


class _Ledger(BaseModel):
    boot: str = ""
    # For each call: when it last went out, by that boot's clock, and how often it was repeated.
    calls: dict[str, tuple[float, int]] = {}


class Rounds:
    """Its file only spares a restart from sending twice, so it works on without one."""

    def __init__(self, file: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._file, self._clock = file, clock
        self._lately: list[tuple[float, str]] = []
        kept = _Ledger()
        with suppress(OSError, ValueError):
            kept = _Ledger.model_validate_json(file.read_bytes())
        self._kept, now = kept.calls, clock()
        self._told = {
            key: (min(at, now) if kept.boot == boot_id() else now, repeats)
            for key, (at, repeats) in kept.calls.items()
        }

    def take_due(self, calls: Sequence[Call]) -> list[Round]:
        """One for each new call, and one repeat for each table however many calls wait there."""
        now, told = self._clock(), self._told
        known = [(call, *told[call.id]) for call in calls if call.id in told]
        overdue = {
            call.table: Round(call.table, is_repeat=True)
            for call, at, repeats in known
            if repeats < MOST_REPEATS and now - at >= REPEAT_AFTER
        }
        told |= {call.id: (now, repeats + 1) for call, _, repeats in known if call.table in overdue}
        self._lately = [(at, table) for at, table in self._lately if now - at < 60]
        sent, due = Counter(table for _, table in self._lately), []
        for call in calls:
            if call.id not in told:
                told[call.id] = now, 0
                sent[call.table] += 1
                if sent[call.table] <= MOST_A_MINUTE:
                    self._lately.append((now, call.table))
                    due.append(Round(call.table, is_repeat=False))
        waiting = {call.id for call in calls}
        for key in [key for key in told if key not in waiting][:-REMEMBERED]:
            del told[key]
        return [*due, *overdue.values()]

    def keep(self) -> None:
        """Call it once the rounds are on their way, so that none waits for the disk."""
        if self._told != self._kept:
            self._kept, draft = dict(self._told), self._file.with_suffix(".new")
            with suppress(OSError):
                draft.write_text(_Ledger(boot=boot_id(), calls=self._kept).model_dump_json())
                draft.replace(self._file)
