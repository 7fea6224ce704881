"""The lessons that are waiting for staff's ratings."""

from datetime import date
from typing import Any

from sqlite_utils import Database

from shiritori_dashboard.sessions.measures.visits import NOT_REFUSED


def unrated_lessons(db: Database, day: date, unit: str) -> list[dict[str, Any]]:
    """Those of the day that began and are over, with somebody of the unit if one is named."""
    rows = db.query(
        f"""select sessions.id as session_id, sessions.lesson as number, groups.name as group_name
        from sessions left join groups on groups.id = group_id
        where day = :day and sessions.lesson and kind != 'solo' and ending is not null
        and mood is null and not exists (select 1 from impressions where session_id = sessions.id)
        and exists (select 1 from turns where session_id = sessions.id and kind = 'posed')
        and exists (select 1 from participants join residents seated on seated.id = resident_id
            where session_id = sessions.id and :unit in ('', unit) and {NOT_REFUSED})
        order by seq""",
        {"day": day.isoformat(), "unit": unit},
    )
    return list(rows)
