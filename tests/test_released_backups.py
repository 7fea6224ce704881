"""The backups of every release are restored, and its records can be read on every page."""

from contextlib import closing
from itertools import product

import pytest
from click.testing import CliRunner

from shiritori_core.records.database import open_database
from shiritori_core.screen_address import screen_key
from shiritori_dashboard.app import create_app
from shiritori_dashboard.cli import main as dashboard
from shiritori_dashboard.hub.hub import Hub
from support.appliance import PASSPHRASE, column
from support.dashboard import ADMIN, FormClient, every_route, free_port, signed_in_client
from support.released import FIXTURES, missing, released_games, released_rows, resume

# What a restore changes on purpose, and what a hub then works out afresh for its tables.
UPKEEP = {"preferences", "shared"}


@pytest.fixture(params=sorted(FIXTURES.glob("*/games.sql")), ids=lambda dump: dump.parent.name)
def release(request):
    return request.param.parent


@pytest.mark.real_scrypt
@pytest.mark.parametrize("backup", ["backup.age", "nightly.zip"])
def test_a_backup_opens_whole_and_its_game_resumes(settings, release, backup):
    command = ["restore", str(release / backup)]
    result = CliRunner().invoke(dashboard, command, env={"SHIRITORI_PASSPHRASE": PASSPHRASE})
    assert result.exit_code == 0, result.output
    stored = released_rows(release / "games.sql")
    for table in stored.get("hub_tables", ()):
        table["approved"] = 0  # On a new machine, staff first check who has refused since.
    with closing(open_database(settings.database)) as db:
        for name, rows in stored.items():
            assert name in UPKEEP or missing(rows, db[name].rows) == [], name
        assert column(db, "pragma foreign_key_check") == []
    assert (
        resume("listening")[0]["next"] == released_games(release)["listening"]["resumes_as"]["next"]
    )


def test_every_page_opens_on_its_records(settings, release):
    stored = released_rows(release / "games.sql", settings.database)
    app = create_app(settings)
    if "hub_tables" in stored:  # Its pages need no broker.
        app.extensions["watch"] = Hub(settings, "127.0.0.1", free_port())
        screen_key(settings)  # It has a table of its own.
    app.test_client_class = FormClient
    client = signed_in_client(app, ADMIN)
    pages = [path for _, method, path in every_route(app, None) if method == "GET"]
    assert [path for path in pages if client.get(path).status_code >= 500] == []
    refusers = {row["id"] for row in stored["residents"] if row["consent"] == "refused"}
    seats = [row for row in stored["participants"] if row["resident_id"] not in refusers]
    pages = [f"/sessions/{row['session_id']}" for row in seats]
    for row, folder in product(stored["residents"], ("residents", "reports", "letters")):
        pages.append(f"/{folder}/{row['id']}")
    assert [path for path in pages if client.get(path).status_code != 200] == []
