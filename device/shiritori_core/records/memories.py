"""What is remembered of a resident's earlier sessions, wherever they were played.

A hub works it out for its tables. A joined table adds what it has played since.
"""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from sqlite_utils import Database

from shiritori_core.records import recalls

VOCABULARY_SESSIONS = 60
RECENT_SESSIONS = 14
TABLE_WORD_SESSIONS = 6
# Enough to go through every saying before one comes back.
POSED_SESSIONS = 60
PRACTICE_SESSIONS = 100

_LATEST = """select id from sessions join participants on session_id = id
    where resident_id = :resident and (kind = 'solo' or not :solo)
    and (:after is null or exists (select 1 from outbox where key = id and outbox.seq > :after))
    order by seq desc limit :sessions"""
_STANDS = "turns.id not in (select turn_id from corrections)"
_RECALLED = "speaker = 'resident' and hint_level = 0 and via != 'touch'"
_UNAIDED = f"accepted and {_RECALLED} and {_STANDS}"
_IN_CHAIN = "speaker = 'device' and accepted and turns.activity = 'shiritori'"

Rows = list[tuple[Any, ...]]


def _latest_of_each(rows: Rows) -> Rows:
    return list(reversed(dict.fromkeys(reversed(rows))))


class Part(NamedTuple):
    query: str
    sessions: int
    solo: bool = False
    condensed: Callable[[Rows], Rows] = _latest_of_each


def _turns(columns: str, where: str) -> str:
    return f"""select {columns} from turns join sessions on sessions.id = session_id
        where session_id in ({_LATEST}) and {where} order by sessions.seq, turns.seq"""


PARTS = {
    "vocabulary": Part(
        _turns("reading", f"{_UNAIDED} and turns.activity != 'naming'"),
        VOCABULARY_SESSIONS,
        solo=True,
    ),
    "openers": Part(_turns("reading", f"{_IN_CHAIN} and wanted = ''"), RECENT_SESSIONS),
    "table_words": Part(_turns("reading", _IN_CHAIN), TABLE_WORD_SESSIONS),
    # A lesson's questions are posed too, and have no answer to read.
    "posed": Part(_turns("reading", "turns.kind = 'posed' and reading != ''"), POSED_SESSIONS),
    # By activity. Shiritori's is kept with the resident.
    "levels": Part(
        _turns("turns.activity, level", "turns.activity != 'shiritori'"),
        POSED_SESSIONS,
        solo=True,
        condensed=lambda rows: list(dict(rows).items()),
    ),
    "recalls": Part(
        _turns(recalls.COLUMNS, "turns.activity = 'naming'"),
        PRACTICE_SESSIONS,
        solo=True,
        condensed=recalls.first_recalls,
    ),
    # Each turn's activity, and whether it was unaided: None for what the device posed.
    "warm_ups": Part(
        _turns(
            f"turns.activity, iif(turns.kind = 'posed', null, {_RECALLED})",
            "turns.activity != 'shiritori' and (accepted or turns.kind = 'posed')",
        ),
        RECENT_SESSIONS,
        condensed=list,
    ),
    "gathered": Part(
        _turns("reading, day", "turns.kind = 'posed' and turns.activity = 'gathering'"),
        VOCABULARY_SESSIONS,
        solo=True,
    ),
    "last_words": Part(
        _turns(
            "heard, reading",
            f"{_UNAIDED} and turns.activity in ('shiritori', 'gathering')",
        ),
        1,
        solo=True,
        condensed=list,
    ),
    "longest_chain": Part(
        f"""select count(*) as length from turns
        where session_id in ({_LATEST}) and accepted and activity = 'shiritori'
        and id not in (select turn_id from corrections where kind = 'retracted')
        group by session_id, game order by length desc limit 1""",
        -1,
        solo=True,
    ),
}


def whole_memory(db: Database, resident_id: str) -> dict[str, Rows]:
    return {name: _recorded(db, resident_id, part) for name, part in PARTS.items()}


def remembered(db: Database, resident_id: str, name: str) -> Rows:
    """Oldest first."""
    row = db.execute("select body from shared where key = 'memory:' || ?", [resident_id]).fetchone()
    sent = json.loads(row[0]) if row else {}
    # Only a table's copy says how much of that table's outbox the hub had then.
    if "received" not in sent:
        return _recorded(db, resident_id, PARTS[name])
    since = _recorded(db, resident_id, PARTS[name], sent["received"])
    if since and PARTS[name].sessions == 1:
        return since
    return [*map(tuple, sent.get(name, ())), *since]


def _recorded(db: Database, resident_id: str, part: Part, after: int | None = None) -> Rows:
    values = {"resident": resident_id, "sessions": part.sessions, "solo": part.solo, "after": after}
    return part.condensed(db.execute(part.query, values).fetchall())
