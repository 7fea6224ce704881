"""The backups and the addresses of every release still work."""

import re
from contextlib import closing

import pytest
from click.testing import CliRunner

from shiritori_core.records.database import open_database
from shiritori_core.screen_address import screen_key
from shiritori_dashboard.app import create_app
from shiritori_dashboard.cli import main as dashboard
from shiritori_dashboard.hub.hub import Hub
from support.appliance import PASSPHRASE, column
from support.dashboard import ADMIN, FormClient, free_port, signed_in_client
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
    with closing(open_database(settings.database)) as db:
        for name, rows in released_rows(release / "games.sql").items():
            assert name in UPKEEP or missing(rows, db[name].rows) == [], name
        assert column(db, "pragma foreign_key_check") == []
    assert (
        resume("listening")[0]["next"] == released_games(release)["listening"]["resumes_as"]["next"]
    )


def test_every_address_of_the_dashboard_still_answers(settings, release):
    stored = released_rows(release / "games.sql", settings.database)
    app = create_app(settings)
    if "hub_tables" in stored:  # Its pages need no broker.
        app.extensions["watch"] = Hub(settings, "127.0.0.1", free_port())
        screen_key(settings)  # It has a table of its own.
    app.test_client_class = FormClient
    client = signed_in_client(app, ADMIN)
    tables = {"resident": "residents", "session": "sessions", "staff": "staff"}
    values = {f"{name}_id": [stored[table][0]["id"]] for name, table in tables.items()}
    values |= {"theme_id": ["food"], "int:position": ["0"], "path:filename": ["logo.svg"]}
    values["key"] = [table["id"] for table in stored.get("hub_tables", ())]
    routes, gone = app.url_map.bind("localhost"), []
    for line in (release / "addresses.txt").read_text("utf-8").splitlines():
        method, address = line.split(" ", 1)
        if address.startswith("/drafts"):  # Only our own script asked for these.
            continue
        paths = [address]
        for slot in re.findall("<(.*?)>", address):
            choices = re.fullmatch(r"any\((.*)\):\w+", slot)
            fillings = choices[1].split(", ") if choices else values.get(slot, ["unknown"])
            paths = [path.replace(f"<{slot}>", each) for path in paths for each in fillings]
        gone += [f"{method} {path}" for path in paths if not routes.test(path, method)]
        if method == "GET":
            gone += [f"GET {path}" for path in paths if client.get(path).status_code >= 400]
    assert gone == []
