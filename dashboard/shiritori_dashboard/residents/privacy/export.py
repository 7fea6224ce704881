"""Everything that the records hold about one resident, and nothing about anyone else."""

from typing import Any

from sqlite_utils import Database

from shiritori_core.erasing.mentions import SPEAKER
from shiritori_core.records.alerts import alerts_where
from shiritori_core.records.belongings import BELONGINGS
from shiritori_core.records.residents import Resident
from shiritori_dashboard.sessions.measures.alerts import stated

_NO_REASON = {"reason": "help", "said": ""}


def export_resident(db: Database, resident: Resident) -> dict[str, Any]:
    """Of a group's session it gives their own turns, mood and note, and not the note on all.

    What the table may have misheard isn't handed over as their words.
    """

    def rows(query: str, *parameters: Any) -> list[dict[str, Any]]:
        return list(db.query(query, parameters))

    sessions = rows(
        """select sessions.*, position from participants join sessions on id = session_id
        where resident_id = ? order by seq""",
        resident.id,
    )
    for session in sessions:
        solo = session["kind"] == "solo"
        if not solo:
            del session["note"]
            own = """select mood, note, interest, communication, enjoyment from impressions
                where session_id = ? and position = ?"""
            session["own"] = next(iter(rows(own, session["id"], session["position"])), None)
        session["turns"] = rows(
            f"select * from turns where session_id = ? and (? or {SPEAKER} = ?) order by seq",
            *(session["id"], solo, session.pop("position")),
        )
        own_turns = {turn["id"] for turn in session["turns"]}
        corrections = rows(
            """select corrections.* from turns join corrections on turn_id = turns.id
            where session_id = ? order by turns.seq, corrections.seq""",
            session["id"],
        )
        session["corrections"] = [each for each in corrections if each["turn_id"] in own_turns]
    return {
        "resident": resident.model_dump(mode="json"),
        "sessions": sessions,
        "groups": rows(
            """select name, away_on from groups join group_members on group_id = id
            where resident_id = ?""",
            resident.id,
        ),
        "alerts": [
            alert.model_dump(mode="json") | ({} if alert.known_reason else _NO_REASON)
            for alert in filter(stated, alerts_where(db, "resident_id = ?", resident.id))
        ],
        **{
            table: rows(f"select * from {table} where resident_id = ?", resident.id)
            for table in (*BELONGINGS, "access_log")
        },
    }
