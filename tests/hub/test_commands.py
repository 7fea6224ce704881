"""The commands, as another program would drive them."""

import csv
import os
import subprocess
import sys

import psutil
import pytest
from click.testing import CliRunner

from shiritori_dashboard.cli import main as dashboard
from shiritori_device.cli import main as shiritori
from shiritori_device.sync import client
from support.appliance import record_session
from support.dashboard import free_port
from support.hub import until
from support.played import add_resident

pytestmark = pytest.mark.slow


def call(program, home, *arguments, **options):
    return CliRunner().invoke(program, arguments, env={"SHIRITORI_HOME": str(home)}, **options)


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_from_an_invitation_to_the_export(home, db, tmp_path, monkeypatch):
    add_resident(db, roster_id="007")
    table, out = tmp_path / "a table's home", tmp_path / "out.csv"
    assert "no hub" in call(shiritori, table, "sync").stderr
    ports = ["--port", str(free_port()), "--broker-port", str(free_port())]
    command = [sys.executable, "-m", "shiritori_dashboard", "serve", "--hub", "--host", "127.0.0.1"]
    bare = os.environ | {"PATH": "/usr/bin", "SHIRITORI_MODELS": str(tmp_path / "none")}
    with subprocess.Popen([*command, *ports], stdout=subprocess.PIPE, env=bare) as hub:
        try:
            assert hub.stdout.readline().startswith(b"Dashboard:")
            (invitation,) = call(dashboard, home, "invite", "2階 さくら").stdout.splitlines()
            assert "2階 さくら" in call(shiritori, table, "join", invitation).stdout
            assert call(shiritori, tmp_path / "other", "join", invitation).exit_code == 1
            play = ["play", "--resident", "007", "--theme", "food"]
            assert call(shiritori, table, *play, input="はい\nパス\n").exit_code == 0
            children = psutil.Process(hub.pid).children
            (first,) = [each for each in children() if each.name() == "mosquitto"]
            first.kill()
            assert call(shiritori, table, "sync").exit_code == 0
            (broker,) = [each for each in children() if each.name() == "mosquitto"]
        finally:
            hub.kill()
    until(lambda: not is_alive(broker))
    call(dashboard, home, "export", "--out", str(out))
    (row,) = csv.DictReader(out.read_text("utf-8-sig").splitlines())
    assert (row["利用者ID"], list(row.items())[29]) == ("007", ("テーブル", "2階 さくら"))
    monkeypatch.setattr(client, "CONNECT_SECONDS", 0.1)
    unreachable = call(shiritori, table, "sync")
    assert unreachable.exit_code == 1 and "Cannot reach the hub" in unreachable.stderr


def test_sync_runs_beside_a_running_table(site):
    table = site.table()
    table.run()
    for count in range(1, 4):
        record_session(table.db, words=["りんご"] * 150)
        assert call(shiritori, table.settings.home, "sync").exit_code == 0
        assert site.db.table("turns").count == 150 * count
    assert site.hub.status(table.id)
