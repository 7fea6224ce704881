"""Backups, erasure, retention, the clock and the check-up, as the administrator does them."""

import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from shiritori_core.records.copies import copy_path
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.records.upkeep import upkeep
from shiritori_dashboard.cli import main
from shiritori_dashboard.live.client import TableClient
from shiritori_dashboard.upkeep.backups.files import AGE_START
from support.appliance import PASSPHRASE, column, files_holding, record_session, stand_in
from support.dashboard import assert_accessible, sign_in
from support.screen_states import playing

TODAY = datetime.now(UTC)


@pytest.fixture
def hana(db):
    resident = save_resident(db, Resident(name="𠮷田 <b>花枝</b>"))
    record_session(db, resident, started=TODAY)
    return resident


def restore_with(page, passphrase, answer):
    page.fill("#passphrase", passphrase)
    page.click("main button.primary")
    page.get_by_text(answer).wait_for()


def test_nightly_backup_then_restore(page, db, hana, tmp_path):
    page.goto("/settings/backups")
    assert_accessible(page)
    for folder, answer in ((tmp_path / "unplugged", "保存できません"), (tmp_path, "保存しました")):
        page.fill("#nightly-folder", str(folder))
        page.fill("#nightly-passphrase", PASSPHRASE)
        page.fill("#nightly-again", PASSPHRASE)
        page.click("button:has-text('毎晩のバックアップを始める')")
        page.get_by_text(answer).wait_for()
    record_session(db, hana, started=TODAY)
    page.click("text=バックアップから復元する")
    page.select_option("#found", index=1)
    page.set_input_files("#upload", next(tmp_path.glob("*.zip")))
    page.check("#understood")
    restore_with(page, "mistyped", "合言葉が違います")
    page.get_by_text("もう一度選んでください").wait_for()
    restore_with(page, PASSPHRASE, "バックアップのファイルを選んでください")
    assert db.table("sessions").count == 2
    page.select_option("#found", index=1)
    restore_with(page, PASSPHRASE, "復元しました")
    assert db.table("sessions").count == 1
    sign_in(page)
    page.goto("/settings/backups")
    page.get_by_text("復元する前の記録").wait_for()


def test_export_then_erase(page, settings, db, hana):
    page.goto("/settings/privacy")
    page.get_by_text(hana.name).click()
    assert_accessible(page)
    with page.expect_download() as download:
        page.click("text=JSON ファイルで書き出す")
    assert json.loads(download.value.path().read_text())["resident"]["name"] == hana.name
    page.on("dialog", lambda dialog: dialog.accept())
    page.check("#understood")
    page.click("main button.danger")
    page.get_by_text("削除しました").wait_for()
    assert not files_holding(settings.home, "花枝")
    holding = [table.name for table in db.tables if hana.id in str(list(table.rows))]
    assert holding == ["withdrawals"]


def test_the_clock_is_set_from_the_browser(page, db, tmp_path, monkeypatch):
    calls = stand_in(tmp_path, monkeypatch, "timedatectl", "")
    stand_in(tmp_path, monkeypatch, "systemctl", "")
    page.clock.set_fixed_time(datetime(2031, 5, 6, 23, 30, tzinfo=UTC))
    page.goto("/settings/clock")
    page.get_by_text("ずれています").wait_for()
    assert page.input_value("#moment") == "2031-05-07T08:30"
    page.click("main button.primary")
    page.get_by_text("時計を合わせました").wait_for()
    assert "set-time 2031-05-06 23:30:00 UTC" in calls.read_text()


def test_today_warns_of_the_clock_until_it_is_confirmed(client, db):
    record_session(db, started=TODAY + timedelta(days=9))
    assert "過去に戻っています" in client.get("/").text
    client.post("/settings/clock/confirm")
    assert "過去に戻っています" not in client.get("/").text


def test_a_download_is_refused_back_with_a_wrong_passphrase(client, db, hana):
    twice = {"download-passphrase": PASSPHRASE, "download-again": PASSPHRASE}
    short = client.post("/settings/backups/download", data=dict.fromkeys(twice, "short"))
    assert short.mimetype == "text/html"
    backup = client.post("/settings/backups/download", data=twice).data
    form = {"upload": (io.BytesIO(backup), "a.age"), "passphrase": "wrong", "understood": "y"}
    assert "合言葉が違います" in client.post("/settings/backups/restore", data=form).text


def test_nothing_is_erased_or_restored_under_a_game(client, db, hana, monkeypatch):
    status = playing(resident_ids=[hana.id])
    monkeypatch.setattr(TableClient, "status", lambda *_, **__: status)
    upload = {"upload": (io.BytesIO(AGE_START), "a.age"), "passphrase": "x"}
    for path, form in ((f"privacy/{hana.id}", {}), ("backups/restore", upload)):
        page = client.post(f"/settings/{path}", data=form | {"understood": "y"})
        assert "言葉遊びの最中です" in page.text
    assert db.table("residents").count == 1


def test_retention_says_what_would_go_before_it_goes(client, db):
    for days in (800, 0):
        record_session(db, started=TODAY - timedelta(days=days))
    assert "言葉遊び 1 回分" in client.post("/settings/privacy", data={"months": 12}).text
    assert upkeep(db).retention_months is None
    client.post("/settings/privacy", data={"months": 12, "confirmed": "yes"})
    assert column(db, "select seq from sessions") == [2]


def test_only_a_kept_copy_can_be_deleted(client, settings):
    copy = copy_path(settings.database, "damaged")
    copy.touch()
    assert "記録の破損" in client.get("/settings/backups").text
    for name, status in (("shiritori.db", 404), (copy.name, 302)):
        reply = client.post("/settings/backups/copies/delete", data={"name": name})
        assert reply.status_code == status
    assert not copy.exists()


def test_only_the_check_up_is_for_every_member_of_staff(app, carer_client, hana):
    rules = [
        rule
        for rule in app.url_map.iter_rules()
        if rule.endpoint.partition(".")[0] in ("backups", "restore", "privacy", "clock")
    ]
    assert len(rules) > 10
    for rule in rules:
        send = carer_client.post if "POST" in rule.methods else carer_client.get
        assert send(rule.rule.replace("<resident_id>", hana.id)).status_code == 403, rule
    page = carer_client.post("/settings/checkup").text
    assert "テーブルが動いていません" in page
    assert "保存容量" in page


def test_the_commands_move_the_records_but_not_the_llm_key(settings, db, hana, tmp_path):
    settings.file.write_text("SHIRITORI_LLM_KEY=sk-private\n")
    file, new_home = str(tmp_path / "records.age"), tmp_path / "new"
    run = CliRunner().invoke
    assert run(main, ["backup", file], input=f"{PASSPHRASE}\n" * 2).exit_code == 0
    elsewhere = {"SHIRITORI_HOME": str(new_home), "SHIRITORI_PASSPHRASE": PASSPHRASE}
    assert "1 residents and 1 sessions" in run(main, ["restore", file], env=elsewhere).stdout
    assert not files_holding(new_home, "sk-private")
    missing = run(main, ["restore", f"{file}.gone"], env=elsewhere)
    assert (missing.exit_code, missing.stderr.count("\n")) == (1, 1)
