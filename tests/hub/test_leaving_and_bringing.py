"""What a table brings, what it may not keep, and what becomes of it when it is removed."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from shiritori_core.erasing import erasure
from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.protocol.membership import is_joined
from shiritori_core.records import themes
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.belongings import BELONGINGS, send_to_tables
from shiritori_core.records.copies import copy_path
from shiritori_core.records.resident_checks import open_checks
from shiritori_core.records.residents import get_resident, save_resident
from shiritori_core.records.tables import get_table, remove_table, unwiped_tables
from shiritori_core.words.themes import Word
from shiritori_dashboard.hub import arrivals, intake, rows, state
from shiritori_device.cli import main as shiritori
from shiritori_device.sync import adopting
from shiritori_device.sync.client import Removed
from support.appliance import column, files_holding, record_session
from support.dashboard import ADMIN, add_staff
from support.hub import until
from support.played import add_resident
from support.screen import Device, hold, open_page, silent_table

GIVEN = {"consent": "given", "consent_date": date(2026, 4, 1), "consent_by": "family"}


def call(table, *arguments):
    return CliRunner().invoke(
        shiritori, arguments, env={"SHIRITORI_HOME": str(table.settings.home)}
    )


def refuse(db, resident):
    save_resident(db, resident.model_copy(update={"consent": "refused"}))


def test_a_removed_table_hands_in_waits_for_its_call_and_wipes_itself(site):
    ume = add_resident(site.db, "勅使河原 ウメ")
    table = site.table()
    record_session(table.db, ume, words=["ひみつのことば"])
    save_alert(table.db, Alert(id="call", reason="pain", raised_at=datetime.now(UTC)))
    with closing(sqlite3.connect(copy_path(table.settings.database, "upgrade"))) as copy:
        table.db.conn.backup(copy)
    remove_table(site.db, table.id)
    add_resident(site.db, "青木 ハル")
    with pytest.raises(Removed, match="will clear"):
        table.sync()
    assert files_holding(table.settings.home, "青木") == [] and unwiped_tables(site.db)
    site.hub.answer(*until(site.hub.open_calls), "森")
    until(lambda: column(site.db, "select answered_by from alerts") == ["森"])
    result = call(table, "sync")
    assert result.exit_code == 1 and "cleared itself" in result.stderr
    assert column(site.db, "select reading from turns") == ["ひみつのことば"]
    for trace in ("勅使河原", "ひみつのことば"):
        assert files_holding(table.settings.home, trace) == []
    assert not is_joined(table.settings) and not unwiped_tables(site.db)
    assert get_resident(table.join(site.invite()).db, ume.id) and not open_checks(site.db)


def test_clearing_out_a_table_by_hand_deletes_nobody_on_the_hub_but_its_refusals_hold(site):
    hana, mori = add_resident(site.db), add_resident(site.db, "森 茂")
    table = site.table()
    (table.settings.home / "hub.json").unlink()
    erase_resident(table.settings, table.db, hana)
    refuse(table.db, mori)
    table.join(site.invite())
    assert open_checks(site.db) == [(hana, "deleted_at_table")]
    assert get_resident(site.db, mori.id).consent == "refused"


@pytest.mark.parametrize("when", ["before joining", "after it"])
def test_of_a_refuser_whom_it_brought_a_table_keeps_only_the_entry(site, when):
    table = site.lone_table()
    hana = add_resident(table.db, **GIVEN)
    record_session(table.db, hana, words=["ひみつのことば"])
    table.db.execute("insert into goals values (?, 'ひみつの目標', '2026-04-01')", [hana.id])
    table.db.execute("insert into letters values (?, '2026-04', 'ひみつの便り', '[]')", [hana.id])
    if when == "before joining":
        refuse(table.db, hana)
    table.join(site.invite())
    refuse(site.db, hana)
    table.sync()
    assert files_holding(table.settings.home, "ひみつの") == []
    assert get_resident(table.db, hana.id).consent == "refused"
    assert [site.db.table(name).count for name in ("turns", "goals", "letters")] == [1, 1, 1]


@pytest.mark.parametrize("is_the_same", [True, False])
@pytest.mark.parametrize("when", ["before joining", "after it"])
def test_a_namesake_waits_in_the_preview_and_shares_a_refusal_meanwhile(site, when, is_the_same):
    ours = add_resident(site.db, "森 茂", **GIVEN)
    table = site.lone_table()
    theirs = add_resident(table.db, "森 茂", **GIVEN)
    record_session(table.db, theirs)
    if when == "before joining":
        refuse(site.db, ours)
    assert "1 of its residents may be on" in call(table, "join", site.invite()).stdout
    refuse(site.db, ours)
    table.sync()
    assert column(table.db, "select consent from residents") == ["refused", "refused"]
    arrivals.settle(site.db, {theirs.id: ours.id if is_the_same else None})
    table.sync()
    expected = {ours.id: "refused"} | ({} if is_the_same else {theirs.id: "given"})
    for db in (site.db, table.db):
        assert dict(db.execute("select id, consent from residents")) == expected
    assert is_the_same or get_resident(site.db, theirs.id) == theirs
    assert site.db.table("turns").count == 1


def test_a_theme_that_the_hub_has_no_room_for_stays_until_it_has(site, monkeypatch):
    monkeypatch.setattr(intake, "MOST_THEMES", 1)
    words, names = [Word("みこし", "みこし", 4)], "select name from themes order by name"
    unused = themes.create_theme(site.db, "縁日", words)
    table = site.lone_table()
    themes.create_theme(table.db, "庭", words)
    assert "庭" in call(table, "join", site.invite()).stderr
    result = call(table, "sync")
    assert result.exit_code == 1 and "no room" in result.stderr
    assert column(table.db, names) == ["庭", "縁日"] and get_table(site.db, table.id).declined == 1
    themes.delete_theme(site.db, unused)
    assert call(table, "sync").exit_code == 0
    assert column(site.db, names) == column(table.db, names) == ["庭"]
    assert get_table(site.db, table.id).declined == 0


def test_a_table_can_bring_every_kind_of_belonging():
    assert rows.Brought.model_fields.keys() == {"resident", *BELONGINGS}


def test_belongings_for_every_table_follow_their_resident_and_go_with_a_withdrawal(
    site, monkeypatch, tmp_path
):
    """With a table of the database that is made up here, as a migration would."""
    monkeypatch.setattr(
        state, "KEYS", (*state.KEYS, f"select 'own:pets:' || id from {state.HOSTED}")
    )
    monkeypatch.setattr(adopting, "AT_EVERY_TABLE", ("pets",))
    for module, name in ((adopting, "REFUSAL"), (erasure, "THEIR_PLAY")):
        statements = (*getattr(module, name), "delete from pets where resident_id = :id")
        monkeypatch.setattr(module, name, statements)
    table = site.lone_table()
    for db in (site.db, table.db):
        db.execute("create table pets (resident_id text references residents (id), name text)")
        send_to_tables(db, "pets")
    hana, mori = add_resident(site.db), add_resident(site.db, "森 茂")
    table.join(site.invite())
    site.db.execute("insert into pets values (?, 'タマ'), (?, 'ポチ')", [hana.id, mori.id])
    table.sync()
    assert sorted(column(table.db, "select name from pets")) == ["タマ", "ポチ"]
    refuse(site.db, hana)
    erase_resident(site.settings, site.db, mori)
    table.sync()
    assert files_holding(table.settings.home, "タマ") == files_holding(tmp_path, "ポチ") == []
    save_resident(site.db, hana)
    table.sync()
    assert column(table.db, "select name from pets") == ["タマ"]


def test_with_no_dashboard_to_sign_in_to_the_screen_says_how_to_join(settings, db, browser):
    add_staff(db, ADMIN, admin=True)
    with (
        Device(settings, silent_table(settings)) as device,
        open_page(browser, device.address, has_touch=True) as screen,
    ):
        hold(screen, "#join-open")
        expect(screen.locator("#dashboard-down")).to_be_in_viewport(timeout=30_000)
        expect(screen.locator("#dashboard-down")).to_contain_text("shiritori join")
