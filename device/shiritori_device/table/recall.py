"""What the table remembers of a resident's earlier sessions."""

from datetime import date
from typing import Any

from sqlite_utils import Database

from shiritori_device.dialogue.state import History, Played

_LATEST = """select id from sessions join participants on session_id = id
    where resident_id = :resident and (kind = 'solo' or not :solo)
    order by seq desc limit :sessions"""
_STANDS = "turns.id not in (select turn_id from corrections)"
_UNAIDED = f"speaker = 'resident' and accepted and hint_level = 0 and {_STANDS}"

VOCABULARY_SESSIONS = 60
RECENT_SESSIONS = 14
TABLE_WORD_SESSIONS = 6
# Enough to go through every saying before one comes back.
POSED_SESSIONS = 60


def vocabulary(db: Database, resident_id: str) -> frozenset[str]:
    """The readings that a resident has come up with unaided."""
    found = _turns(db, resident_id, "reading", _UNAIDED, VOCABULARY_SESSIONS, solo=True)
    return frozenset(reading for (reading,) in found)


def history(db: Database, resident_ids: list[str]) -> History:
    """A group is spared whatever any of them has just had, and has no past of its own."""

    def readings(where: str, sessions: int) -> tuple[str, ...]:
        rows = (row for who in resident_ids for row in _turns(db, who, "reading", where, sessions))
        latest_first = dict.fromkeys(reversed([reading for (reading,) in rows]))
        return tuple(reversed(latest_first))

    in_chain = "speaker = 'device' and accepted and turns.activity = 'shiritori'"
    alone = resident_ids[0] if len(resident_ids) == 1 else None
    return History(
        openers=readings(f"{in_chain} and wanted = ''", RECENT_SESSIONS),
        table_words=frozenset(readings(in_chain, TABLE_WORD_SESSIONS)),
        posed=readings("turns.kind = 'posed'", POSED_SESSIONS),
        last_words=_last_words(db, alone) if alone else (),
        longest_chain=_longest_chain(db, alone) if alone else 0,
    )


def warm_ups(db: Database, resident_id: str) -> list[tuple[str, bool | None]]:
    """Each recent turn outside shiritori, oldest first: its activity, and whether it was unaided.

    That is None for what the device posed.
    """
    columns = (
        "turns.activity, iif(turns.kind = 'posed', null, speaker = 'resident' and not hint_level)"
    )
    where = "turns.activity != 'shiritori' and (accepted or turns.kind = 'posed')"
    return _turns(db, resident_id, columns, where, RECENT_SESSIONS)


def last_gathered(db: Database, resident_id: str, theme_id: str) -> date | None:
    where = "turns.kind = 'posed' and turns.activity = 'gathering'"
    rows = _turns(db, resident_id, "reading, day", where, VOCABULARY_SESSIONS, solo=True)
    return max((date.fromisoformat(day) for theme, day in rows if theme == theme_id), default=None)


def _last_words(db: Database, resident_id: str) -> tuple[Played, ...]:
    where = f"{_UNAIDED} and turns.activity in ('shiritori', 'gathering') and via != 'touch'"
    rows = _turns(db, resident_id, "heard, reading", where, 1, solo=True)
    return tuple(Played(written, reading, by_device=False) for written, reading in rows)


def _longest_chain(db: Database, resident_id: str) -> int:
    (longest,) = db.execute(
        f"""select max(length) from (select count(*) as length from turns
            where session_id in ({_LATEST}) and accepted and activity = 'shiritori'
            and id not in (select turn_id from corrections where kind = 'retracted')
            group by session_id, game)""",
        {"resident": resident_id, "sessions": -1, "solo": True},
    ).fetchone()
    return longest or 0


def _turns(
    db: Database, resident_id: str, columns: str, where: str, sessions: int, *, solo: bool = False
) -> list[tuple[Any, ...]]:
    rows = db.execute(
        f"""select {columns} from turns join sessions on sessions.id = session_id
        where session_id in ({_LATEST}) and {where} order by sessions.seq, turns.seq""",
        {"resident": resident_id, "sessions": sessions, "solo": solo},
    )
    return list(rows)
