"""A restore undoes no withdrawal, and says what it can't know."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest
from click.testing import CliRunner

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.protocol.live import StartRequest
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.database import open_database
from shiritori_core.records.resident_checks import open_checks
from shiritori_core.records.residents import get_resident, save_resident
from shiritori_core.records.tables import remove_table
from shiritori_core.records.upkeep import upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.app import create_app
from shiritori_dashboard.cli import main as dashboard
from shiritori_dashboard.upkeep.backups import folders
from shiritori_dashboard.upkeep.housekeeping import keep_house
from shiritori_device.sync.client import Removed
from support.appliance import NOW, PASSPHRASE, column, files_holding, record_session
from support.backups import backed_up, restore
from support.dashboard import ADMIN, FormClient, add_staff, signed_in_client
from support.hub import Site, until
from support.played import add_resident

CHECK = "/settings/backups/check"
GIVEN = {"consent": "given", "consent_date": date(2026, 4, 1), "consent_by": "family"}


def answer(db, resident, **details):
    return save_resident(db, resident.model_copy(update=details))


def administrator(settings, hub=None):
    app = create_app(settings)
    app.test_client_class = FormClient
    if hub:
        app.extensions["watch"] = hub
    return signed_in_client(app, ADMIN)


def restore_by_command(home, file):
    variables = {"SHIRITORI_HOME": str(home), "SHIRITORI_PASSPHRASE": PASSPHRASE}
    return CliRunner().invoke(dashboard, ["restore", str(file)], env=variables)


def new_machine(site, backup, table):
    """Restored with no ledger at hand."""
    site.stop()
    home = site.settings.home.with_name("new")
    home.mkdir()
    new = Site(Settings(home=home))
    new.port = site.port
    site.enter_context(new)
    assert restore(new.settings, backup).needs_check
    until(lambda: (home / "broker/certificate.pem").read_text() == table.member.certificate)
    return new


def test_a_deletion_reaches_the_backups_folder_at_once_and_a_new_device_obeys_it(
    settings, db, tmp_path
):
    add_staff(db, ADMIN, admin=True)
    ume, other = add_resident(db, "勅使河原 ウメ"), add_resident(db)
    record_session(db, ume, other, words=["ひみつのことば", "りんご"], note="勅使河原ウメさんと")
    (stick := tmp_path / "stick").mkdir()
    folders.back_up(settings, db, PASSPHRASE, stick / "b.age")
    client, page = administrator(settings), f"/settings/privacy/{ume.id}"
    seen = client.get(page).text.split('name="seen" value="')[1].split('"')[0]
    client.post(page, data={"understood": "y", "seen": seen.replace("&#34;", '"')})
    (ledger,) = stick.glob("*.txt")
    assert ledger.read_text().split()[1:] == ["entry", ume.id]
    for home, is_new in ((settings.home, False), (tmp_path / "new", True)):
        told = restore_by_command(home, stick / "b.age").stdout
        assert "Restored 1 residents" in told and ("can't be sure" in told) == is_new
        assert files_holding(home, "勅使河原") == files_holding(home, "ひみつのことば") == []


@pytest.mark.parametrize("answers", [["refused"], ["refused", "given"], ["refused", "unknown"]])
def test_only_a_later_answer_lifts_a_refusal_whichever_backup_is_restored(settings, db, answers):
    hana, backups = add_resident(db, **GIVEN), []
    for each in answers:
        backups.append(backed_up(settings, db))
        hana = answer(db, hana, consent=each, consent_date=date(2026, 5, len(backups)))
    for backup in backups:
        restore(settings, backup)
        assert get_resident(db, hana.id) == hana and open_checks(db) == []


def test_the_words_of_a_call_leave_the_kept_copies_with_consent(settings, db):
    hana = add_resident(db, **GIVEN)
    save_alert(
        db, Alert(id="a", reason="pain", raised_at=NOW, resident_id=hana.id, said="腰が痛い")
    )
    kept = restore(settings, backed_up(settings, db)).old_records
    assert kept.name in files_holding(settings.home, "腰が痛い")
    answer(db, hana, consent="unknown")
    keep_house(settings, NOW)
    assert kept.name not in files_holding(settings.home, "腰が痛い")


def test_the_ledger_outlives_records_that_are_damaged_or_put_back_by_hand(settings):
    with closing(open_database(settings.database)) as db, closing(sqlite3.connect("")) as earlier:
        hana = add_resident(db, **GIVEN)
        backup = backed_up(settings, db)
        db.conn.backup(earlier)
        answer(db, hana, consent="refused")
        keep_house(settings, NOW)
        earlier.backup(db.conn)
        keep_house(settings, NOW)
        assert get_resident(db, hana.id).consent == "refused"
    settings.database.write_bytes(b"rubbish" * 999)
    assert not restore(settings, backup).needs_check
    with closing(open_database(settings.database)) as db:
        assert get_resident(db, hana.id).consent == "refused"


def test_a_new_hub_learns_from_its_tables_and_sends_nothing_until_staff_have_checked(site):
    add_staff(site.db, ADMIN, admin=True)
    names = ("勅使河原 ウメ", "森 茂", "谷 一郎")
    ume, mori, tani = (add_resident(site.db, name, **GIVEN) for name in names)
    table, gone = site.table(), site.table("もみじ")
    backup = backed_up(site.settings, site.db)
    later = add_resident(site.db, "林 トメ", born=date(1936, 3, 4), **GIVEN)
    erase_resident(site.settings, site.db, ume)
    answer(site.db, mori, consent="refused")
    table.sync()
    remove_table(site.db, gone.id)
    record_session(table.db, later)

    new = new_machine(site, backup, table)
    newcomer = add_resident(new.db, "青木 ハル")
    gone.sync(), table.sync()
    assert files_holding(new.settings.home, "勅使河原") == []
    assert get_resident(new.db, mori.id).consent == "refused"
    assert new.db.table("turns").count == 1
    assert not get_resident(table.db, newcomer.id) and not get_resident(gone.db, newcomer.id)

    client = administrator(new.settings, new.hub)
    assert "戻っているかもしれません" in client.get("/").text
    chosen = {"refused": tani.id, f"table-{table.id}": "in_use", f"table-{gone.id}": "removed"}
    client.post(CHECK, data=chosen)
    assert upkeep(new.db).unchecked_since
    page = client.post(CHECK, data=chosen | {"understood": "y"}, follow_redirects=True).text
    assert "林 トメ" in page and "生年月日" in page and "谷 一郎" not in page
    table.sync()
    assert get_resident(table.db, newcomer.id)
    assert get_resident(table.db, tani.id).consent == "refused"
    with pytest.raises(Removed):
        gone.sync()
    assert gone.db.table("residents").count == 0
    save_resident(new.db, later)
    assert CHECK not in client.get("/").text


def test_a_resident_added_since_the_backup_stays_whole_on_the_same_hub(site):
    table = site.table()
    backup = backed_up(site.settings, site.db)
    later = add_resident(site.db, born=date(1936, 3, 4), days=("mon",), **GIVEN)
    site.db.execute("insert into goals values (?, '笑う', '2026-04-01')", [later.id])
    table.sync()
    assert not restore(site.settings, backup).needs_check
    table.sync()
    assert get_resident(site.db, later.id) == later
    assert column(site.db, "select goal from goals") == ["笑う"]


def test_play_that_was_moved_to_a_resident_goes_with_her_from_tables_and_backups(site, tmp_path):
    hana, other = add_resident(site.db), add_resident(site.db, "森 茂")
    table = site.table()
    record_session(table.db, words=["ひみつのことば"])
    record_session(table.db, None, other, words=["ひみつのことば", "りんご"])
    table.sync()
    backup = backed_up(site.settings, site.db)
    site.db.execute("update participants set resident_id = ? where resident_id is null", [hana.id])
    erase_resident(site.settings, site.db, hana)
    restore(site.settings, backup)
    table.sync()
    assert files_holding(tmp_path, "ひみつのことば") == []
    assert column(site.db, "select reading from turns") == ["りんご"]


def test_a_restore_waits_for_a_game_on_a_joined_table(site, tmp_path):
    add_staff(site.db, ADMIN, admin=True)
    folders.back_up(site.settings, site.db, PASSPHRASE, file := tmp_path / "shiritori.age")
    running = site.table().run()
    running.call(running.table.start, StartRequest(players=[None]))
    until(lambda: column(site.db, "select playing from hub_tables") == [1])
    assert "A game is on" in restore_by_command(site.settings.home, file).stderr
    chosen = {"found": str(file), "passphrase": PASSPHRASE, "understood": "y"}
    page = administrator(site.settings, site.hub).post("/settings/backups/restore", data=chosen)
    assert "言葉遊びの最中です" in page.text
