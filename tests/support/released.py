"""Opens what a release left in `tests/fixtures/`."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from click.testing import CliRunner
from sqlite_utils import Database

from shiritori_core.records.database import open_database
from shiritori_device.cli import main

FIXTURES = Path(__file__).parents[1] / "fixtures"


def released_rows(dump, database=":memory:"):
    with closing(Database(sqlite3.connect(database))) as db:
        db.executescript(dump.read_text("utf-8"))
        tables = {table.name: list(table.rows) for table in db.tables}
    if orders := tables.pop("erasures", None):  # which have become the ledger
        tables["withdrawals"] = [
            {"id": each["id"], "subject": each["person"], "kind": each["kind"]} for each in orders
        ]
    return tables


def released_games(release):
    return json.loads((release / "games.json").read_text("utf-8"))


def resume(name, *lines):
    command = ["play", "--json", "--resume", "--resident", name]
    typed = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(main, command, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def turns(settings, session_id):
    with closing(open_database(settings.database)) as db:
        return list(db["turns"].rows_where("session_id = ?", [session_id], order_by="seq"))


def missing(rows, kept):
    kept = [{name: row[name] for name in rows[0]} for row in kept if rows]
    return [row for row in rows if row not in kept]
