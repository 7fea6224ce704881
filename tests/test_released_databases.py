"""What any release stored opens whole in this version."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlite_utils import Database

from shiritori_core.records.database import open_database
from shiritori_dashboard.web.app import create_app
from shiritori_device.cli import main
from support.dashboard import ADMIN, FormClient, signed_in_client

DUMPS = sorted(Path(__file__).with_name("fixtures").glob("*.sql"))


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def stored(request, settings):
    """The rows of each table, as the release left them in the home's database."""
    with closing(Database(sqlite3.connect(settings.database))) as db:
        db.executescript(request.param.read_text())
        return {table.name: list(table.rows) for table in db.tables}


def test_there_is_a_dump():
    assert DUMPS


def test_every_row_of_every_table_is_still_there(settings, stored):
    with closing(open_database(settings.database)) as db:
        for name, rows in stored.items():
            assert rows, f"the dump's {name} is empty"
            kept = [{column: row[column] for column in rows[0]} for row in db[name].rows]
            assert [row for row in rows if row not in kept] == []
        assert db.execute("pragma foreign_key_check").fetchall() == []


def test_its_unfinished_game_resumes(stored):
    (saved,) = [json.loads(row["state"]) for row in stored["contexts"] if row["state"]]
    result = CliRunner().invoke(main, ["play", "--json", "--resume"], input="パス\n")
    resumed, played = map(json.loads, result.stdout.splitlines())
    assert resumed["next"] == saved["wanted"] == played["word"][0]


def test_its_administrator_signs_in_and_reads_the_records(settings, stored):
    app = create_app(settings)
    app.test_client_class = FormClient
    client = signed_in_client(app, ADMIN)
    for resident in stored["residents"]:
        assert resident["name"] in client.get(f"/residents/{resident['id']}").text
    for session in stored["sessions"]:
        assert session["theme_name"] in client.get(f"/sessions/{session['id']}").text
