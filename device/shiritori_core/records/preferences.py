"""What staff choose for the whole home, kept with the records."""

import json
from typing import Any

from pydantic import BaseModel, Field
from sqlite_utils import Database

from shiritori_core.activities import ActivityChoice
from shiritori_core.records.database import new_id, writing
from shiritori_core.words.rules import DEFAULT_RULES, HouseRules, Mode


class PlayDefaults(BaseModel, frozen=True):
    activity: ActivityChoice = "programme"  # the one that the start screens have chosen already
    todays_theme: str | None = None
    mode: Mode = "gentle"
    rules: HouseRules = DEFAULT_RULES
    minutes: int = Field(10, ge=1, le=60)
    place: str = ""  # the home's name, for a resident who asks; empty if the table may not say


def get_preference(db: Database, key: str, default: Any = None) -> Any:
    # Every page reads several. The table API first reads the schema, and takes 50 times as long.
    row = db.execute("select value from preferences where key = ?", [key]).fetchone()
    return json.loads(row[0]) if row else default


def set_preference(db: Database, key: str, value: Any) -> None:
    with writing(db):
        db.table("preferences").insert({"key": key, "value": json.dumps(value)}, replace=True)


def play_defaults(db: Database) -> PlayDefaults:
    # A home that began before there was a choice keeps shiritori until staff choose.
    first = get_preference(db, "first_activity", "programme")
    return PlayDefaults.model_validate({"activity": first} | get_preference(db, "play", {}))


def set_play_defaults(db: Database, defaults: PlayDefaults) -> None:
    set_preference(db, "play", defaults.model_dump(mode="json"))


def device_id(db: Database) -> str:
    with writing(db):
        if get_preference(db, "device_id") is None:
            set_preference(db, "device_id", new_id())
        return str(get_preference(db, "device_id"))
