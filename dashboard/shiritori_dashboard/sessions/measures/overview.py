"""How things stand with each resident, for Today and the residents' list."""

import json
from collections.abc import Iterable
from datetime import date
from itertools import tee
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.residents import Resident, list_residents
from shiritori_dashboard.sessions.measures.cache import fill_cache
from shiritori_dashboard.sessions.measures.trends import Flag, all_flags, trend_windows
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits

AWAY_DAYS = 7


class Standing(NamedTuple):
    resident: Resident
    last_played: date | None
    flags: list[Flag]


class Overview(NamedTuple):
    """Each list is in the roster's order, because residents are never ranked."""

    played: list[Visit]  # today's, newest first, guests' too
    away: list[Standing]  # not for a week, or never
    worth_a_look: list[Standing]
    residents: dict[str, Resident]  # by ID, archived ones too


def _last_played(newest_first: Iterable[Visit]) -> date | None:
    return next((visit.session.day for visit in newest_first if visit.tally.played), None)


def standing(db: Database, resident: Resident) -> Standing:
    if resident.consent == "refused":
        return Standing(resident, None, [])

    def work_out() -> Standing:
        for_day, for_trend = tee(visits(db, Selection(resident.id)))
        return Standing(resident, _last_played(for_day), all_flags(trend_windows(for_trend)))

    def keep(found: Standing) -> None:
        day = found.last_played and found.last_played.isoformat()
        row = [resident.id, day, json.dumps(found.flags)]
        db.execute("replace into standings values (?, ?, ?, true)", row)

    query = "select last_played, flags from standings where resident_id = ? and every_mode"
    if kept := db.execute(query, [resident.id]).fetchone():
        last_played = kept[0] and date.fromisoformat(kept[0])
        return Standing(resident, last_played, [Flag(*flag) for flag in json.loads(kept[1])])
    return fill_cache(db, work_out, keep)


def overview(db: Database, today: date) -> Overview:
    current = list_residents(db)
    # Nothing is kept for those who refused, so nothing can be said of them.
    standings = [standing(db, resident) for resident in current if resident.consent != "refused"]
    todays = visits(db, Selection(first_day=today, last_day=today))
    return Overview(
        played=[visit for visit in todays if visit.tally.played],
        away=[
            one
            for one in standings
            if one.last_played is None or (today - one.last_played).days >= AWAY_DAYS
        ],
        worth_a_look=[one for one in standings if one.flags],
        residents={one.id: one for one in (*current, *list_residents(db, archived=True))},
    )
