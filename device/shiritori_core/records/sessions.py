"""Sessions and their turns, as they are written during play."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal

from sqlite_utils import Database

from shiritori_core.activities import ActivityChoice
from shiritori_core.records.database import new_id, timestamp, writing
from shiritori_core.records.preferences import device_id
from shiritori_core.words.rules import HouseRules, Mode

Kind = Literal["solo", "together", "turns"]
Origin = Literal["table", "command"]
LINKED = "linked"  # the origin, on a hub, of a joined table's session
Ending = Literal[
    "finished", "completed", "time", "declined", "staff", "no_answer", "error", "interrupted",
    "not_resumed",  # after a restart, since nothing is saved of a game in which someone refused
]  # fmt: skip
Via = Literal["voice", "typed", "touch", "board"]
TurnKind = Literal[
    "word",  # a word from a player or the device; `accepted` if it joined the chain
    "covered",  # the device's word in place of the player's, after a pass, hints or three tries
    "unheard",  # the device didn't make out an answer: never the player's fault
    "search",  # groping for the word, kept without its words
    "silent",  # a player's turn ended with no answer
    "pass",
    "talk",  # neither a move nor a call, kept without its words
    "call",  # a call for help; the reason is with the alert
    # The device's riddle, saying or theme to gather: `heard` is the clue, the opening or the
    # theme's name, and `reading` is the answer's, or the theme's ID.
    "posed",
    "minute",  # the end of 言葉集め's counted minute
    "arrive",  # a member of a group comes late, or comes back
    "leave",
]


@dataclass(frozen=True)
class Turn:
    """One row of a session. A player's turn may take several, and ends at an accepted one.

    An answer is unaided when it is an accepted word with `hint_level` 0 that wasn't tapped.
    """

    seq: int
    game: int
    speaker: Literal["resident", "device"]
    kind: TurnKind
    wanted: str
    elapsed: float  # seconds of play so far
    level: float  # the opponent's, from 1 (the most helpful) to 3
    # Whose turn it was, among the participants. None for the device's own, and in みんなで.
    position: int | None = None
    heard: str | None = None  # as written
    reading: str | None = None
    confidence: float | None = None
    verdict: str | None = None
    accepted: bool = False
    hint_level: int = 0  # 1 asked again, 2 a clue, 3 its picture or opening, 4 the word itself
    answer_seconds: float | None = None  # from the end of the prompt to the start of the answer
    via: Via | None = None
    activity: str = "shiritori"


def start_session(
    db: Database,
    *,
    session_id: str,
    resident_ids: Sequence[str | None] | Mapping[int, str | None],
    kind: Kind,
    mode: Mode,
    rules: HouseRules,
    started: datetime,
    origin: Origin = "table",
    demo: bool = False,
    activity: ActivityChoice = "shiritori",
    lesson: int | None = None,
    group_id: str | None = None,
) -> None:
    """`started` is in the home's time zone, which decides the day. A guest's ID is None.

    Given by position, the IDs may leave out a seat that isn't recorded.
    """
    seated = resident_ids.items() if isinstance(resident_ids, Mapping) else enumerate(resident_ids)
    with writing(db):
        seq = db.execute("select coalesce(max(seq), 0) + 1 from sessions").fetchone()[0]
        db.table("sessions").insert(
            {
                "id": session_id,
                "seq": seq,
                "device_id": device_id(db),
                "origin": origin,
                "kind": kind,
                "mode": mode,
                "rules": asdict(rules),
                "started_at": timestamp(started),
                "day": started.date().isoformat(),
                "demo": demo,
                "activity": activity,
                "lesson": lesson,
                "group_id": group_id,
            }
        )
        db.table("participants").insert_all(
            {"session_id": session_id, "position": position, "resident_id": resident_id}
            for position, resident_id in seated
        )


def add_seat(db: Database, session_id: str, position: int, resident_id: str | None) -> None:
    """For a late arrival, unless they have been deleted since the session began."""
    with writing(db):
        if resident_id is None or db.table("residents").count_where("id = ?", [resident_id]):
            seat = {"session_id": session_id, "position": position, "resident_id": resident_id}
            db.table("participants").insert(seat, ignore=True)


def seats(db: Database, session_id: str) -> list[tuple[int, str | None]]:
    query = "select position, resident_id from participants where session_id = ?"
    return db.execute(query, [session_id]).fetchall()


def delete_turn(db: Database, session_id: str, seq: int) -> None:
    """For a word that proves to be that of someone who refused to be recorded."""
    with writing(db):
        db.table("turns").delete_where("session_id = ? and seq = ?", [session_id, seq])
        db.table("tallies").delete_where("session_id = ?", [session_id])


def add_turns(db: Database, session_id: str, turns: Sequence[Turn]) -> None:
    with writing(db):
        db.table("turns").insert_all(
            {"id": new_id(), "session_id": session_id, **asdict(turn)} for turn in turns
        )


def update_session(
    db: Database,
    session_id: str,
    *,
    theme_id: str | None,
    theme_name: str,
    seconds: float,
    ending: Ending | None,
) -> None:
    """`theme_id` is "none" for plain shiritori, and None until a theme is chosen."""
    row = {"theme_id": theme_id, "theme_name": theme_name, "seconds": seconds, "ending": ending}
    with writing(db):
        db.table("sessions").update(session_id, row)


def correct_turn(
    db: Database,
    turn_id: str,
    kind: Literal["retracted", "reading", "speaker"],
    *,
    reading: str | None = None,
    position: int | None = None,
    staff: str | None = None,
) -> None:
    """Takes a turn back, gives the word really said, or gives it to who really spoke.

    The latest correction of each kind stands. `staff` is None when it was made at the table.
    """
    with writing(db):
        count = db.table("corrections").count_where("turn_id = ?", [turn_id])
        db.table("corrections").insert(
            {
                "id": new_id(),
                "turn_id": turn_id,
                "seq": count + 1,
                "kind": kind,
                "reading": reading,
                "position": position,
                "staff": staff,
                "made_at": timestamp(),
            }
        )


def turn_id(db: Database, session_id: str, seq: int) -> str | None:
    query = "select id from turns where session_id = ? and seq = ?"
    row = db.execute(query, [session_id, seq]).fetchone()
    return row[0] if row else None
