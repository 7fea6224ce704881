"""How things stand with each resident, for Today and the residents' list."""

import json
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.residents import Resident, get_resident
from shiritori_core.records.tables import get_table
from shiritori_dashboard.sessions.measures.answers import answers, unanswered
from shiritori_dashboard.sessions.measures.tally import RULES
from shiritori_dashboard.sessions.measures.trends import Flag, flags
from shiritori_dashboard.sessions.measures.visits import (
    Selection,
    Visit,
    fill_cache,
    played,
    session_visits,
)

AWAY_DAYS = 7


class Standing(NamedTuple):
    resident: Resident
    last_played: date | None
    flags: list[Flag]  # that nobody has answered


def last_day_and_flags(db: Database, resident: Resident) -> tuple[date | None, list[Flag]]:
    """Answered flags too."""
    if resident.consent == "refused":
        return None, []

    def work_out() -> tuple[date | None, list[Flag]]:
        days = (visit.session.day for visit in played(db, Selection(resident.id)))
        return next(days, None), flags(db, Selection(resident.id))

    def keep(db: Database, found: tuple[date | None, list[Flag]]) -> None:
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


def away(db: Database, today: date, unit: str = "") -> Iterator[Standing]:
    """Those who come today, and haven't played for a week, or ever."""
    since = today - timedelta(AWAY_DAYS)
    for one in _standings(db, unit, f"coalesce(last_played, '') <= '{since}'"):
        if (one.last_played or since) <= since and one.resident.comes_on(today):
            yield one


def worth_a_look(db: Database, unit: str = "") -> Iterator[Standing]:
    return (one for one in _standings(db, unit, "flags != '[]'") if one.flags)


def _standings(db: Database, unit: str, kept_one_holds: str) -> Iterator[Standing]:
    """In the roster's order, because residents are never ranked. Each is read when asked for."""
    rows = db.execute(
        f"""select id from residents left join standings on resident_id = id and rules = ?
        where not archived and consent != 'refused' and ? in ('', unit)
            and (rules is null or {kept_one_holds})
        order by unit, kana = '', kana, name""",
        [RULES, unit],
    ).fetchall()
    residents = (get_resident(db, key) for (key,) in rows)
    return (standing(db, resident) for resident in residents if resident)


def played_on(db: Database, day: date, unit: str = "") -> Iterator[list[Visit]]:
    """Each session's visits, newest first. Guests have no unit, so alone they go by the table's."""
    rows = db.execute(
        """select sessions.id, device_id, count(resident_id), sum(unit = ?)
        from sessions join participants on session_id = sessions.id
            left join residents on residents.id = resident_id
        where day = ? and consent is not 'refused' group by sessions.id order by seq desc""",
        [unit, day.isoformat()],
    ).fetchall()
    for session_id, device_id, named, ours in rows:
        if not unit or ours or (not named and get_table(db, device_id).unit in ("", unit)):
            seated = session_visits(db, session_id)
            if seated and seated[0].tally.played:
                yield seated
