"""The games, backups and addresses that release 0.1.0 left in homes still work."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlite_utils import Database

from shiritori_core.live import Action
from shiritori_core.records.database import open_database
from shiritori_core.records.preferences import play_defaults
from shiritori_dashboard.cli import main as dashboard
from shiritori_dashboard.web.app import create_app
from shiritori_device.cli import main
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice
from support.appliance import PASSPHRASE, column
from support.dashboard import ADMIN, FormClient, signed_in_client

RELEASE = Path(__file__).parent / "fixtures/0.1.0"
GAMES = json.loads((RELEASE / "games.json").read_text("utf-8"))
# What a restore changes on purpose.
UPKEEP = {"preferences"}


def released_rows(database=":memory:"):
    with closing(Database(sqlite3.connect(database))) as db:
        db.executescript((RELEASE / "games.sql").read_text("utf-8"))
        return {table.name: list(table.rows) for table in db.tables}


@pytest.fixture
def stored(settings):
    return released_rows(settings.database)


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


@pytest.mark.parametrize("name", GAMES)
def test_a_game_resumes_as_the_release_resumed_it(stored, name):
    (reply,) = resume(name)
    expected = GAMES[name]["resumes_as"]
    assert {key: reply[key] for key in expected} == expected


@pytest.mark.parametrize("name", [name for name in GAMES if GAMES[name]["resumes_as"]["next"]])
def test_play_goes_on_in_the_same_session_after_its_turns(settings, stored, name):
    game = GAMES[name]
    waiting = ["続ける"] if game["resumes_as"]["state"] in ("alert", "paused") else []
    word = {"い": "いちご", "み": "みそ", "す": "すいか", "ぷ": "ぷらむ"}
    word = word[game["resumes_as"]["next"]]
    *_, played, ended = resume(name, *waiting, word, "終わり")
    assert (played["verdict"], ended["over"]) == ("ok", "finished")
    kept = turns(settings, game["session"])
    before = [turn for turn in stored["turns"] if turn["session_id"] == game["session"]]
    assert missing(before, kept) == []
    assert [turn["seq"] for turn in kept] == list(range(1, len(kept) + 1))
    chain = [turn["reading"] for turn in kept if turn["accepted"]]
    assert chain == [*game["chain"], word, played["word"]]


def test_an_answer_from_before_the_upgrade_can_be_taken_back(stored):
    *_, answer, _ = GAMES["listening"]["chain"]
    _, taken_back, again = resume("listening", "違う", answer)
    assert (taken_back["next"], again["verdict"]) == (answer[0], "ok")


@pytest.mark.parametrize(("name", "line"), [("greeting", "はい"), ("choosing_theme", "動物")])
def test_a_session_that_had_not_begun_begins(stored, name, line):
    _, opened = resume(name, line)
    assert (opened["state"], bool(opened["word"])) == ("listening", True)


def test_a_lost_game_is_followed_by_another(stored):
    _, opened = resume("game_over", "もう一度")
    assert (opened["state"], opened["over"], bool(opened["word"])) == ("listening", None, True)


async def test_the_tables_own_game_waits_for_staff_and_resumes(settings, stored):
    (session,) = [
        row for row in stored["sessions"] if row["origin"] == "table" and not row["ending"]
    ]
    with closing(sqlite3.connect(settings.database)) as db, db:
        db.execute("update contexts set boot_id = 'before the upgrade'")
    chain = [turn["reading"] for turn in turns(settings, session["id"]) if turn["accepted"]]
    async with Table(settings, SilentVoice(), timed=False) as table:
        table.act(Action(kind="resume"))
        await table.reply()
        reply = await table.type_line("パス")
        shown = table.status().session
    assert shown.id == session["id"]
    assert [word.reading for word in shown.chain] == [*chain, reply.word]


@pytest.mark.real_scrypt
@pytest.mark.parametrize("backup", ["backup.age", "nightly.zip"])
def test_a_backup_opens_whole_and_its_game_resumes(settings, backup):
    command = ["restore", str(RELEASE / backup)]
    result = CliRunner().invoke(dashboard, command, env={"SHIRITORI_PASSPHRASE": PASSPHRASE})
    assert result.exit_code == 0, result.output
    with closing(open_database(settings.database)) as db:
        for name, rows in released_rows().items():
            assert name in UPKEEP or missing(rows, db[name].rows) == [], name
        assert column(db, "pragma foreign_key_check") == []
    assert resume("listening")[0]["next"] == GAMES["listening"]["resumes_as"]["next"]


def test_every_address_of_the_dashboard_still_answers(settings, stored):
    app = create_app(settings)
    app.test_client_class = FormClient
    client = signed_in_client(app, ADMIN)
    tables = {"resident": "residents", "session": "sessions", "staff": "staff"}
    values = {f"{name}_id": [stored[table][0]["id"]] for name, table in tables.items()}
    values |= {"theme_id": ["food"], "int:position": ["0"], "path:filename": ["logo.svg"]}
    routes, gone = app.url_map.bind("localhost"), []
    for line in (RELEASE / "addresses.txt").read_text("utf-8").splitlines():
        method, address = line.split(" ", 1)
        paths = [address]
        for slot in re.findall("<(.*?)>", address):
            choices = re.fullmatch(r"any\((.*)\):\w+", slot)
            fillings = choices[1].split(", ") if choices else values.get(slot, ["unknown"])
            paths = [path.replace(f"<{slot}>", each) for path in paths for each in fillings]
        gone += [f"{method} {path}" for path in paths if not routes.test(path, method)]
        if method == "GET":
            gone += [f"GET {path}" for path in paths if client.get(path).status_code >= 400]
    assert gone == []


def test_a_home_of_the_release_keeps_shiritori_as_its_default(settings, stored):
    with closing(open_database(settings.database)) as db:
        assert play_defaults(db).activity == "shiritori"
