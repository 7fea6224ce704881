import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from shiritori_core.errors import Refusal
from shiritori_core.health import standing_warnings
from shiritori_core.records.copies import kept_copies
from shiritori_core.records.database import Unavailable, open_database
from shiritori_core.records.preferences import get_preference, set_preference
from support.appliance import locked, record_session, small_disk

PAGE = 4096


@pytest.fixture
def pulled_plug(settings, tmp_path):
    """Leaves in the home the files of a program that never closed them."""

    def leave(last_change="replace into preferences values ('last', '1')"):
        source = tmp_path / "source.db"
        with closing(open_database(source)) as db:
            record_session(db, words=["りんご"] * 200)
            db.execute("pragma wal_checkpoint(truncate)")
            db.execute(last_change)
            for ending in ("", "-wal"):
                shutil.copy(f"{source}{ending}", f"{settings.database}{ending}")
        return settings.database, settings.database.with_name("shiritori.db-wal")

    return leave


DAMAGE = {
    "not a database": lambda content: b"some other file\n" * 500,
    "a few bytes": lambda content: content[:40],
    "emptied": lambda content: b"",
    "cut in half": lambda content: content[: len(content) // 2],
    "zeroed header": lambda content: bytes(100) + content[100:],
    "a bad page deep inside": lambda content: content[:-PAGE] + b"\xff" * PAGE,
    "a mangled schema": lambda content: content.replace(b"TABLE turns", b"TA\xff\xfeE turns"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_set_aside_with_its_journal(settings, pulled_plug, damage):
    database, journal = pulled_plug()
    database.write_bytes(DAMAGE[damage](database.read_bytes()))
    before = [database.read_bytes(), journal.read_bytes()]
    with closing(open_database(database)) as db:
        record_session(db)
        assert db.table("sessions").count == 1
        assert "set_aside" in [check.finding for check in standing_warnings(settings, db)]
    (copy,) = kept_copies(database)
    assert [file.read_bytes() for file in copy.files[:2]] == before


def test_an_emptied_file_is_damage_even_with_no_journal(settings):
    settings.database.touch()
    with closing(open_database(settings.database)) as db:
        assert "set_aside" in [check.finding for check in standing_warnings(settings, db)]


def test_a_start_with_no_room_leaves_nothing_to_take_for_damage(tmp_path):
    database = tmp_path / "disk" / "shiritori.db"
    with small_disk(database.parent) as fill:
        filler = fill()
        with pytest.raises(Unavailable):
            open_database(database)
        filler.unlink()
        open_database(database).close()
        assert not kept_copies(database)


def test_a_sound_database_recovers_its_journal(pulled_plug):
    database, _ = pulled_plug()
    with closing(open_database(database)) as db:
        assert get_preference(db, "last") == 1
    assert not kept_copies(database)


def test_damage_twice_keeps_both(settings):
    for content in (b"first" * 999, b"second" * 999):
        settings.database.write_bytes(content)
        open_database(settings.database).close()
    assert {copy.path.read_bytes()[:5] for copy in kept_copies(settings.database)} == {
        b"first", b"secon",
    }  # fmt: skip


OPEN_AND_WRITE = """
import pathlib, sys
from shiritori_core.records.preferences import set_preference
from shiritori_core.records.database import open_database
print(flush=True)
sys.stdin.read()
set_preference(open_database(pathlib.Path(sys.argv[1])), sys.argv[2], True)
"""


def start_together(database, names):
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", OPEN_AND_WRITE, database]
    programs = [subprocess.Popen([*command, name], stdin=pipe, stdout=pipe) for name in names]
    for program in programs:
        with program.stdout:
            program.stdout.readline()
    for program in programs:
        program.stdin.close()
    assert [program.wait() for program in programs] == [0] * len(names)


@pytest.mark.slow
def test_programs_that_start_together_set_it_aside_once(settings):
    settings.database.write_bytes(b"rubbish" * 999)
    start_together(settings.database, "abc")
    assert [copy.size for copy in kept_copies(settings.database)] == [7 * 999]
    with closing(open_database(settings.database)) as db:
        assert all(get_preference(db, name) for name in "abc")


@pytest.mark.slow
def test_a_running_program_follows_when_the_other_sets_it_aside(settings, db):
    record_session(db, words=["りんご"] * 200)
    db.execute("pragma wal_checkpoint(truncate)")
    os.truncate(settings.database, settings.database.stat().st_size - 3 * PAGE)
    start_together(settings.database, ["other"])
    (copy,) = kept_copies(settings.database)
    aside = copy.path.read_bytes()
    set_preference(db, "running", True)
    assert get_preference(db, "other")
    assert copy.path.read_bytes() == aside


def test_a_newer_database_is_refused_untouched(pulled_plug):
    files = pulled_plug(
        "insert into _sqlite_migrations (migration_set, name, applied_at)"
        " values ('shiritori', 'm999_later', '2030')"
    )
    before = [file.read_bytes() for file in files]
    with pytest.raises(Refusal, match="newer version"):
        open_database(files[0])
    assert [file.read_bytes() for file in files] == before
    assert not kept_copies(files[0])


def test_a_locked_database_is_not_taken_for_a_damaged_one(settings, pulled_plug):
    database, _ = pulled_plug()
    with locked(database), closing(open_database(database, 0.05)) as db:
        assert db.table("turns").count == 200
        assert not [check for check in standing_warnings(settings, db) if check.id == "records"]
    with closing(sqlite3.connect(database)) as other:
        other.executescript("pragma locking_mode=exclusive; begin exclusive")
        with pytest.raises(Unavailable, match="locked"):
            open_database(database, 0.05)
    assert not kept_copies(database)


def test_records_can_be_read_after_a_start_on_a_full_disk(tmp_path):
    database = tmp_path / "disk" / "shiritori.db"
    with small_disk(database.parent) as fill:
        with closing(open_database(database)) as db:
            record_session(db)
        fill()
        for _ in range(3):
            with closing(open_database(database)) as db:
                assert db.table("turns").count == 1
                with pytest.raises(sqlite3.OperationalError, match="full"):
                    record_session(db, words=["りんご"] * 500)
        assert not kept_copies(database)


def test_the_journal_stays_small_though_sqlite_never_checkpoints_by_itself(db, settings):
    assert db.execute("pragma wal_autocheckpoint").fetchone() == (0,)
    sizes = []
    for number in range(20):
        set_preference(db, "padding", str(number % 10) * 2**20)
        sizes.append(settings.database.with_name("shiritori.db-wal").stat().st_size)
    assert 4 * 2**20 < max(sizes) < 7 * 2**20
