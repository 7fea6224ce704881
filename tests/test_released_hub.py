"""What homes have had since 0.2.0 still works: activities, a hub, and calls that go out."""

import json
import shutil

import pytest

from shiritori_core.calls.outcomes import destination
from shiritori_core.erasing.ledger_files import NAME, ledgers_in
from shiritori_core.health import check_ways
from shiritori_core.protocol.membership import membership
from shiritori_core.settings import Settings, load_settings
from support.appliance import column
from support.hub import Site, TableHome, until
from support.released import FIXTURES, missing, released_games, released_rows, resume, turns

DESTINATIONS = {
    "0.2.0": {
        "service": "apprise",
        "address": "ntfy://table:aikotoba@ntfy.invalid/yobidashi?priority=high",
    },
    "0.3.0": {
        "service": "ntfy",
        "topic": "yobidashi",
        "server": "https://ntfy.invalid",
        "token": "aikotoba",
    },
}
RELEASES = sorted(file.parent.name for file in FIXTURES.glob("*/hub.json"))
GAMES = [(version, name) for version in RELEASES for name in released_games(FIXTURES / version)]


@pytest.fixture(params=RELEASES)
def release(request):
    return FIXTURES / request.param


@pytest.fixture
def stored(settings, release):
    return released_rows(release / "games.sql", settings.database)


@pytest.mark.parametrize(("release", "name"), GAMES, indirect=["release"])
def test_a_game_resumes_as_it_did_and_goes_on_after_its_turns(settings, release, stored, name):
    game = released_games(release)[name]
    reply, answered, *_ = resume(name, game["answer"])
    assert {key: reply[key] for key in game["resumes_as"]} == game["resumes_as"]
    assert answered["verdict"] == "ok"
    kept = turns(settings, game["session"])
    before = [turn for turn in stored["turns"] if turn["session_id"] == game["session"]]
    assert before and missing(before, kept) == []
    assert [turn["seq"] for turn in kept] == list(range(1, len(kept) + 1))
    assert game["answer"] in [turn["reading"] for turn in kept[len(before) :] if turn["accepted"]]


def test_gathering_remembers_the_words_from_before_the_upgrade(stored):
    replies = resume("gathering", "いぬ", "うま")
    assert [reply["count"] for reply in replies] == [2, 2, 3]


def test_a_warm_up_is_still_followed_by_shiritori(stored):
    replies = resume("warm_up", *["パス", "はい"] * 10)
    assert replies[0]["activity"] != "shiritori"
    assert any(reply["activity"] == "shiritori" and reply["next"] for reply in replies)


@pytest.mark.slow
def test_a_joined_table_is_let_in_and_hands_over_what_was_waiting(
    settings, release, stored, tmp_path
):
    theirs = Settings(home=tmp_path / "table")
    theirs.home.mkdir()
    held = released_rows(release / "table.sql", theirs.database)
    [call] = held["alerts"]
    assert call["id"] not in [alert["id"] for alert in stored["alerts"]]
    with Site(settings) as site:
        member = json.loads((release / "hub.json").read_text("utf-8")) | {"port": site.port}
        (theirs.home / "hub.json").write_text(json.dumps(member))
        table = TableHome(site, theirs)
        assert held["outbox"] and missing(held["outbox"], table.db["outbox"].rows) == []
        table.sync()
        assert membership(theirs).name == "食堂"
        assert column(table.db, "select seq from outbox where delivered_on is null") == []
        assert missing(held["turns"], site.db["turns"].rows) == []
        assert site.db["turns"].count == len({t["id"] for t in stored["turns"] + held["turns"]})
        [ringing] = until(site.hub.open_calls)
        assert (ringing.id, ringing.device_id) == (call["id"], member["table_id"])


def test_the_ways_in_which_a_call_goes_out_are_as_they_were_left(home, release):
    shutil.copytree(release / "calls", home)
    settings = load_settings()
    assert settings.contact_pin == 17
    assert destination(settings) == DESTINATIONS[release.name]
    assert [check.finding for check in check_ways(settings, "notifier")] == ["unreachable"]


def test_the_ledger_of_withdrawals_beside_a_backup_is_read(tmp_path):
    release = FIXTURES / "0.3.0"
    shutil.copyfile(release / "withdrawals.txt", tmp_path / NAME.format("0123abcd"))
    entries = [(each.id, each.kind, each.subject) for each in ledgers_in([tmp_path])]
    rows = released_rows(release / "games.sql")["withdrawals"]
    assert rows and entries == [(row["id"], row["kind"], row["subject"]) for row in rows]
