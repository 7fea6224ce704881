"""Each command that uses the records, when they are locked, full, emptied or damaged."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from shiritori_core.records import database
from shiritori_core.records.database import open_database
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.settings import load_settings
from shiritori_dashboard.cli import main as dashboard
from shiritori_device.cli import main as table
from shiritori_device.table import store
from support.appliance import PASSPHRASE, column, locked, record_session, small_disk
from support.backups import backed_up
from support.dashboard import ADMIN, add_staff

COMMANDS = {
    "export": (dashboard, "export --out out.csv", ""),
    "export one": (dashboard, "export --out out.xlsx --resident 1", ""),
    "backup": (dashboard, "backup out.age", ""),
    "restore": (dashboard, "restore earlier.age", ""),
    "import-roster": (dashboard, "import-roster roster.csv", ""),
    "demo": (dashboard, "demo --residents 1 --days 1", ""),
    "reset-password": (dashboard, "reset-password", "a new password\n" * 2),
    "play": (table, "play --theme food", "はい\n"),
    "play as a resident": (table, "play --resident 1", "はい\n"),
    "resume": (table, "play --resume", ""),
}
# These may begin afresh, with a warning.
WORK_ON_NEW_RECORDS = {"restore", "import-roster", "play"}


@pytest.fixture
def lived_in(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHIRITORI_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr(database.open_database, "__defaults__", (0.01,))
    monkeypatch.setattr(store, "BUSY_SECONDS", 0.01)
    Path("roster.csv").write_text("利用者ID,氏名\n2,森 トメ\n", "utf-8")

    def fill():
        settings = load_settings()
        with closing(open_database(settings.database)) as db:
            add_staff(db, ADMIN, admin=True)
            record_session(db, save_resident(db, Resident(name="山田 花子", roster_id="1")))
            Path("earlier.age").write_bytes(backed_up(settings, db))
        return settings.database

    return fill


def run(name):
    program, arguments, typed = COMMANDS[name]
    return CliRunner().invoke(program, arguments, typed)


def assert_refused(result):
    assert isinstance(result.exception, SystemExit), result.exception
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert not list(Path().glob("out.*"))


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("trouble", ["locked", "locked to readers", "full"])
def test_records_that_take_no_write_refuse_it_and_let_nothing_out(home, lived_in, trouble, name):
    with ExitStack() as disk:
        fill = disk.enter_context(small_disk(home)) if trouble == "full" else None
        path = lived_in()
        with ExitStack() as held:
            other = held.enter_context(closing(sqlite3.connect(path)))
            before = list(other.iterdump())
            if fill:
                held.callback(fill().unlink)
                (home / database.RESERVE_FILE).unlink()
                fill()
            elif trouble == "locked":
                held.enter_context(locked(path))
            else:
                other.executescript("pragma locking_mode=exclusive; begin exclusive")
            assert_refused(run(name))
        with closing(sqlite3.connect(path)) as after:
            assert list(after.iterdump()) == before


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("content", [b"", b"rubbish" * 999], ids=["emptied", "damaged"])
def test_lost_records_are_never_passed_off_as_empty_ones(lived_in, content, name, caplog):
    lived_in().write_bytes(content)
    result = run(name)
    assert "The database was damaged" in caplog.text
    if name in WORK_ON_NEW_RECORDS:
        assert result.exit_code == 0, result.output
    else:
        assert_refused(result)


@pytest.mark.parametrize("name", ["export", "backup"])
def test_what_leaves_is_logged(lived_in, name):
    path = lived_in()
    assert run(name).exit_code == 0
    with closing(open_database(path)) as db:
        assert column(db, "select action from access_log") == ["exported"]
