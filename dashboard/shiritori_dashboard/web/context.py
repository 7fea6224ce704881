"""What a view stands on: the settings and the records."""

import sqlite3
from datetime import date, datetime
from pathlib import Path
from typing import cast

from flask import Flask, abort, current_app, g
from sqlite_utils import Database

from shiritori_core.records.database import Unavailable, open_database
from shiritori_core.records.residents import Resident, get_resident, namesake_marks
from shiritori_core.settings import Settings


def install(app: Flask, home_settings: Settings) -> None:
    app.config["SETTINGS"] = home_settings
    app.jinja_env.globals["namesake_mark"] = namesake_mark

    @app.teardown_appcontext
    def close_database(_error: BaseException | None) -> None:
        if "db" in g:
            g.pop("db").close()


def settings() -> Settings:
    return cast(Settings, current_app.config["SETTINGS"])


def db() -> Database:
    """This request's connection, opened when it is first needed."""
    if "db" not in g:
        g.db = _open(settings().database)
    return cast(Database, g.db)


def resident_or_404(resident_id: str) -> Resident:
    return get_resident(db(), resident_id) or abort(404)


def namesake_mark(resident_id: str | None) -> str:
    """Empty unless another resident has the same name."""
    if resident_id and "namesakes" not in g:
        g.namesakes = namesake_marks(db())
    return cast(str, g.namesakes.get(resident_id, "")) if resident_id else ""


def today() -> date:
    """The date in the care home, whatever the machine's time zone."""
    return datetime.now(settings().time_zone).date()


def _open(path: Path) -> Database:
    try:
        return open_database(path)
    except Unavailable:
        # A full disk has no room for SQLite's WAL index. With nothing in the journal the file
        # alone is whole, and reading it is enough to sign in and see Today.
        journal = Path(f"{path}-wal")
        if not path.is_file() or (journal.exists() and journal.stat().st_size):
            raise
        return Database(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True))
