"""A home that joins again has a new ID and its old records, and one may change its role."""

from datetime import UTC, datetime

import pytest

from shiritori_core.records import themes
from shiritori_core.records.alerts import Alert, open_calls, save_alert
from shiritori_core.records.residents import list_residents
from shiritori_core.records.sessions import Turn, add_turns
from shiritori_core.records.tables import get_table, list_tables, remove_table
from shiritori_core.settings import Settings
from shiritori_core.words.themes import Word
from support.appliance import column, record_session
from support.hub import Site, TableHome, until
from support.played import add_resident

pytestmark = pytest.mark.slow


def one_more_turn(db, session):
    add_turns(db, session, [Turn(2, 1, "resident", "word", "", 2, 1, 0, "ごま", "ごま")])


def leave(site, table, *, removed=True):
    if removed:
        remove_table(site.db, table.id)
    (table.settings.home / "hub.json").unlink()


@pytest.mark.parametrize("removed", [True, False])
def test_it_finishes_its_session_and_hears_that_its_call_was_answered(site, removed):
    table = site.table()
    session = record_session(table.db)
    save_alert(table.db, Alert(id="call", reason="pain", raised_at=datetime.now(UTC)))
    table.sync()
    one_more_turn(table.db, session)
    leave(site, table, removed=removed)
    site.hub.answer(*until(site.hub.open_calls), "森")
    until(lambda: not open_calls(site.db))
    table.join(site.invite())
    assert column(site.db, "select reading from turns order by seq") == ["りんご", "ごま"]
    assert open_calls(table.db) == [] and get_table(site.db, table.id).dropped == 0


def test_no_other_table_may_change_what_a_removed_one_sent(site):
    gone, other = site.table(), site.table("もみじ")
    session = record_session(gone.db)
    gone.sync()
    remove_table(site.db, gone.id)
    other.db.table("sessions").insert(gone.db.table("sessions").get(session))
    one_more_turn(other.db, session)
    other.sync()
    assert column(site.db, "select reading from turns") == ["りんご"]


def test_it_brings_the_hub_s_themes_only_to_another_hub(site, tmp_path):
    names, words = "select name from themes order by name", [Word("みこし", "みこし", 4)]
    deleted, _ = (themes.create_theme(site.db, name, words) for name in ("縁日", "祭り"))
    table = site.table()
    leave(site, table)
    themes.delete_theme(site.db, deleted)
    themes.create_theme(table.db, "庭", words)
    table.join(site.invite())
    assert column(site.db, names) == column(table.db, names) == ["庭", "祭り"]
    leave(site, table)
    (tmp_path / "another").mkdir()
    with Site(Settings(home=tmp_path / "another")) as another:
        table.join(another.invite())
        assert column(another.db, names) == ["庭", "祭り"]


def test_a_table_becomes_the_hub(site):
    hana = add_resident(site.db)
    table = site.table()
    leave(site, table)
    table.db.table("residents").update(hana.id, {"wait_seconds": 45})
    with Site(table.settings) as promoted:
        other = TableHome(promoted, site.lone_table().settings).join(promoted.invite())
        assert [each.wait_seconds for each in list_residents(other.db)] == [45]


def test_a_hub_becomes_a_table(site):
    former = site.lone_table()
    with Site(former.settings) as earlier:
        earlier.invite()
        remove_table(earlier.db, list_tables(earlier.db)[0].id)
    record_session(former.db)
    former.join(site.invite())
    assert site.db.table("turns").count == 1
