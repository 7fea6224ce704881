"""The people who play, and how each likes to be hosted."""

import json
from collections import defaultdict
from datetime import date
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import new_id, writing

Consent = Literal["unknown", "given", "refused"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEK: tuple[Weekday, ...] = get_args(Weekday)
MAX_NAME = 60
MAX_AVOIDED = 500


class Resident(BaseModel, frozen=True):
    id: str = Field(default_factory=new_id)
    roster_id: str | None = Field(default=None, max_length=MAX_NAME)
    name: str = Field(min_length=1, max_length=MAX_NAME)
    kana: str = Field(default="", max_length=MAX_NAME)
    born: date | None = None
    unit: str = Field(default="", max_length=MAX_NAME)
    days: tuple[Weekday, ...] = ()  # 利用曜日, in the week's order. Empty when nobody has said.
    other_days: str = Field(default="", max_length=MAX_NAME)  # as written, such as 隔週月曜
    # What the device calls them, honorific included. Empty for their surname and さん.
    call_name: str = Field(default="", max_length=MAX_NAME)
    consent: Consent = "unknown"
    consent_date: date | None = None
    consent_by: Literal["self", "family", "guardian"] | None = None
    wait_seconds: float = Field(default=20, ge=5, le=120)
    speed: float = Field(default=0.9, ge=0.6, le=1.3)
    pitch: float = Field(default=-2, ge=-6, le=3)  # semitones
    volume: float = Field(default=0.7, ge=0.1, le=1)
    # The opponent's level runs from 1, the most helpful, to 3. It adapts unless staff fix it.
    fixed_level: int | None = Field(default=None, ge=1, le=3)
    level: float = Field(default=1.5, ge=1, le=3)
    avoid: tuple[str, ...] = Field(default=(), max_length=MAX_AVOIDED)  # in any script
    # Each may be turned off for someone whom it upsets.
    hears_remarks: bool = True
    asked_about_past: bool = True
    told_date: bool = True
    # The theme of their weekly 言葉集め in おまかせ, or None for no such fixture.
    gathering_theme: str | None = None
    archived: bool = False
    demo: bool = False

    def comes_on(self, day: date) -> bool:
        """Every week. Someone of whose days nothing is said lives here."""
        return WEEK[day.weekday()] in self.days or not (self.days or self.other_days)


def _from_row(row: dict[str, Any]) -> Resident:
    return Resident.model_validate(
        row | {name: json.loads(row[name]) for name in ("avoid", "days")}
    )


def save_resident(db: Database, resident: Resident) -> Resident:
    """Adds the resident, or updates the one with the same `id`."""
    with writing(db):
        db.table("residents").upsert(resident.model_dump(mode="json"), pk="id")
    return resident


def get_resident(db: Database, resident_id: str) -> Resident | None:
    rows = db.query("select * from residents where id = ?", [resident_id])
    return next(map(_from_row, list(rows)), None)


def resident_by_roster_id(db: Database, roster_id: str) -> Resident:
    for row in list(db.table("residents").rows_where("roster_id = ?", [roster_id])):
        return _from_row(row)
    raise Refusal(f"No resident has the ID {roster_id!r}. Add them on the dashboard first.")


def list_residents(db: Database, *, archived: bool = False) -> list[Resident]:
    rows = db.table("residents").rows_where(
        "archived = ?", [archived], "unit, kana = '', kana, name"
    )
    return [_from_row(row) for row in rows]


def all_residents(db: Database) -> list[Resident]:
    """Those who have left come last."""
    return list_residents(db) + list_residents(db, archived=True)


def refused_ids(db: Database) -> set[str]:
    return {key for (key,) in db.execute("select id from residents where consent = 'refused'")}


def remember_level(db: Database, resident_id: str, level: float) -> None:
    with writing(db):
        db.execute("update residents set level = ? where id = ?", [level, resident_id])


def namesake_marks(db: Database) -> dict[str, str]:
    """For each resident who shares a name, something to put after it that tells them apart."""
    by_name = defaultdict(list)
    for row in db.execute("select name, id, kana, unit, roster_id, born from residents"):
        by_name["".join(row[0].split())].append(row[1:])
    marks: dict[str, str] = {}
    for namesakes in (group for group in by_name.values() if len(group) > 1):
        ids, *details = zip(*namesakes, strict=True)
        together = tuple("・".join(filter(None, each)) for each in zip(*details, strict=True))
        telling = next((each for each in (*details, together) if len(set(each)) == len(ids)), ())
        marks |= {id_: f"（{mark}）" for id_, mark in zip(ids, telling, strict=False) if mark}
    return marks
