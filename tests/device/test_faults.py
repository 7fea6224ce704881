"""The commands, meeting what a care home does to a device."""

import json
import subprocess
from contextlib import closing, contextmanager

import pytest

from shiritori_core.health import standing_warnings
from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings, load_settings
from support.appliance import NOW, SHIRITORI, column, record_session, small_disk
from support.backups import backed_up, restore
from support.kills import LONGEST_PLAY_SECONDS, KillTrial

pytestmark = pytest.mark.slow


@contextmanager
def game():
    """Yields a function that types a line and returns the reply."""
    command = [SHIRITORI, "play", "--json", "--theme", "none", "--seed", "1"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as play:

        def say(line):
            play.stdin.write(f"{line}\n")
            return json.loads(play.stdout.readline())

        play.stdout.readline()
        yield say


@pytest.mark.parametrize(
    ("kills", "activities"),
    [(4, ["shiritori"]), pytest.param(100, list(LONGEST_PLAY_SECONDS), marks=pytest.mark.long)],
)
def test_kills_lose_and_double_no_turn(home, kills, activities):
    counts = KillTrial(home, seed=3, activities=activities).run(kills)
    print(dict(counts))
    assert min(counts["resumed"], counts["answers"]) >= 0.75 * kills
    assert all(counts[activity] for activity in activities if activity != "programme")


def test_a_restart_keeps_the_kana_that_the_device_changed_to(home):
    trial = KillTrial(home, seed=1)
    with game() as say:
        reply = say("はい")
        while reply["word"]:  # until the device runs out of る
            unused = trial.words[reply["next"]]
            unused.sort(key=lambda word: word.endswith("る"))
            reply = say(unused.pop())
    assert (reply["verdict"], reply["state"]) == ("ok", "listening")
    assert reply["next"] != "る"
    assert trial.run(kills=0)["resumed"] == 1
    assert trial.wanted == reply["next"]


def test_a_backup_during_a_game_holds_every_turn_so_far(settings, db, tmp_path):
    with game() as say:
        words = [say(line)["word"] for line in ("はい", "パス", "パス")]
        backup = backed_up(settings, db)
        assert say("パス")["word"]
    elsewhere = Settings(home=tmp_path)
    assert restore(elsewhere, backup).old_records is None
    with closing(open_database(elsewhere.database)) as restored:
        assert column(restored, "select reading from turns where accepted order by seq") == words


def test_with_the_clock_before_the_last_record_order_holds_and_staff_are_warned(settings, db):
    from_the_future = record_session(db, started=NOW.replace(year=2090))
    with game() as say:
        for line in ("はい", "パス", "終わり"):
            say(line)
    assert column(db, "select id from sessions order by seq")[0] == from_the_future
    assert db.table("sessions").count == 2
    assert min(column(db, "select seconds from sessions union select elapsed from turns")) >= 0
    assert "clock" in [check.id for check in standing_warnings(settings, db)]


def test_on_a_full_disk_play_and_calls_go_on_and_are_saved_later(home):
    with small_disk(home) as fill:
        settings = load_settings()
        with game() as say:
            words = [say("はい")["word"]]
            filler = fill()
            words += [say("パス")["word"] for _ in range(3)]
            assert say("助けて")["alert"] == "help"
            with closing(open_database(settings.database)) as db:
                assert db.table("alerts").count == 0
                assert [c.finding for c in standing_warnings(settings, db)] == ["full"]
            filler.unlink()
        with closing(open_database(settings.database)) as db:
            assert column(db, "select reading from turns where accepted order by seq") == words
            assert column(db, "select reason from alerts") == ["help"]
