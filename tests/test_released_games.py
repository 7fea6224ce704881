"""The games that release 0.1.0 left in homes still work."""

import sqlite3
from contextlib import closing

import pytest

from shiritori_core.protocol.live import Action
from shiritori_core.records.database import open_database
from shiritori_core.records.preferences import play_defaults
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice
from support.released import FIXTURES, missing, released_games, released_rows, resume, turns

RELEASE = FIXTURES / "0.1.0"
GAMES = released_games(RELEASE)


@pytest.fixture
def stored(settings):
    return released_rows(RELEASE / "games.sql", settings.database)


@pytest.mark.parametrize("name", GAMES)
def test_a_game_resumes_as_the_release_resumed_it(stored, name):
    (reply,) = resume(name)
    expected = GAMES[name]["resumes_as"]
    assert {key: reply[key] for key in expected} == expected


GROUPS = ("turns", "together")  # in which a neighbour follows, and not the table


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
    assert chain == [*game["chain"], word, *([] if name in GROUPS else [played["word"]])]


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


def test_a_home_of_the_release_keeps_shiritori_as_its_default(settings, stored):
    with closing(open_database(settings.database)) as db:
        assert play_defaults(db).activity == "shiritori"
