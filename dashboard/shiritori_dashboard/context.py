"""What a view stands on: the settings, the records and the table."""

from datetime import date, datetime
from typing import cast

from flask import Flask, current_app, g
from sqlite_utils import Database

from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings
from shiritori_dashboard.table_client import TableClient


def install(app: Flask, home_settings: Settings) -> None:
    app.config["SETTINGS"] = home_settings

    @app.teardown_appcontext
    def close_database(_error: BaseException | None) -> None:
        if "db" in g:
            g.pop("db").close()


def settings() -> Settings:
    return cast(Settings, current_app.config["SETTINGS"])


def db() -> Database:
    """This request's connection, opened when it is first needed."""
    if "db" not in g:
        g.db = open_database(settings().database)
    return cast(Database, g.db)


def table() -> TableClient:
    return TableClient(settings())


def today() -> date:
    """The date in the care home, whatever the machine's time zone."""
    return datetime.now(settings().time_zone).date()
