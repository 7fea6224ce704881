"""What any release stored opens whole in this version."""

import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from shiritori_core.records.database import open_database
from shiritori_dashboard.app import create_app
from shiritori_device.cli import main
from support.dashboard import ADMIN, FormClient, signed_in_client
from support.released import FIXTURES, missing, released_rows

DUMPS = sorted(FIXTURES.glob("*.sql"))
# Only a joined table fills these, and `test_released_hub.py` opens the dump of one.
NOT_ON_A_HUB = {"outbox", "sqlite_sequence"}
ONLY_ON_A_HUB = {"arrivals", "borrowed_refusals", "hub_tables", "shared"}


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def stored(request, settings):
    """The rows of each table, as the release left them in the home's database."""
    return released_rows(request.param, settings.database)


def test_there_is_a_dump():
    assert DUMPS


def test_every_row_of_every_table_is_still_there(settings, stored):
    with closing(open_database(settings.database)) as db:
        unused = NOT_ON_A_HUB if stored.get("hub_tables") else NOT_ON_A_HUB | ONLY_ON_A_HUB
        for name, rows in stored.items():
            assert rows or name in unused, f"the dump's {name} is empty"
            assert missing(rows, db[name].rows) == []
        assert db.execute("pragma foreign_key_check").fetchall() == []


@pytest.mark.parametrize(
    "dump", sorted(FIXTURES.glob("*/*.sql")), ids=lambda dump: f"{dump.parent.name}-{dump.stem}"
)
def test_a_home_in_mid_game_and_its_joined_table_keep_every_row(settings, dump):
    stored = released_rows(dump, settings.database)
    with closing(open_database(settings.database)) as db:
        for name, rows in stored.items():
            assert missing(rows, db[name].rows) == [], name
        assert db.execute("pragma foreign_key_check").fetchall() == []


def test_its_unfinished_game_resumes(stored):
    (saved,) = [json.loads(row["state"]) for row in stored["contexts"] if row["state"]]
    result = CliRunner().invoke(main, ["play", "--json", "--resume"], input="パス\n")
    resumed, played = map(json.loads, result.stdout.splitlines())
    assert resumed["next"] == saved.get("play", saved)["wanted"] == played["word"][0]


def test_its_administrator_signs_in_and_reads_the_records(settings, stored):
    app = create_app(settings)
    app.test_client_class = FormClient
    client = signed_in_client(app, ADMIN)
    for resident in stored["residents"]:
        assert resident["name"] in client.get(f"/residents/{resident['id']}").text
    for session in stored["sessions"]:
        title = f"第{session['lesson']}回" if session.get("lesson") else session["theme_name"]
        assert title in client.get(f"/sessions/{session['id']}").text
