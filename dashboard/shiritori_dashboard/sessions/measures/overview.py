"""How things stand with each resident, for Today and the residents' list."""

import json
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.residents import Resident, list_residents
from shiritori_dashboard.sessions.measures.answers import answers, unanswered
from shiritori_dashboard.sessions.measures.cache import fill_cache
from shiritori_dashboard.sessions.measures.habits import played
from shiritori_dashboard.sessions.measures.tally import RULES
from shiritori_dashboard.sessions.measures.trends import Flag, flags
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits

AWAY_DAYS = 7


class Standing(NamedTuple):
    resident: Resident
    last_played: date | None
    flags: list[Flag]  # that nobody has answered


class Overview(NamedTuple):
    """Each list is in the roster's order, because residents are never ranked."""

    played: list[Visit]  # today's, newest first, guests' too
    away: list[Standing]  # not for a week, or never
    worth_a_look: list[Standing]
    residents: dict[str, Resident]  # by ID, archived ones too


def _last_played(db: Database, resident: Resident) -> date | None:
    return next((visit.session.day for visit in played(db, Selection(resident.id))), None)


def last_day_and_flags(db: Database, resident: Resident) -> tuple[date | None, list[Flag]]:
    """Answered flags too."""
    if resident.consent == "refused":
        return None, []

    def work_out() -> tuple[date | None, list[Flag]]:
        return _last_played(db, resident), flags(db, Selection(resident.id))

    def keep(found: tuple[date | None, list[Flag]]) -> None:
        db.execute(
            "replace into standings (resident_id, last_played, flags, rules) values (?, ?, ?, ?)",
            [resident.id, found[0] and found[0].isoformat(), json.dumps(found[1]), RULES],
        )

    query = "select last_played, flags from standings where resident_id = ? and rules = ?"
    if kept := db.execute(query, [resident.id, RULES]).fetchone():
        last_played = kept[0] and date.fromisoformat(kept[0])
        return last_played, [Flag(*flag) for flag in json.loads(kept[1])]
    return fill_cache(db, work_out, keep)


def standing(db: Database, resident: Resident) -> Standing:
    last_played, raised = last_day_and_flags(db, resident)
    given = answers(db, resident.id) if raised else []
    return Standing(resident, last_played, unanswered(raised, given))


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
