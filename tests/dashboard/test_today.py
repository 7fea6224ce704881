import socket
from datetime import UTC, datetime
from typing import get_args

import pytest
from flask import render_template

from shiritori_core.protocol.live import Action, TableStatus, Trouble
from shiritori_core.records.alerts import Alert, Reason, open_calls, save_alert
from shiritori_core.records.residents import WEEK, Resident, resident_by_roster_id, save_resident
from shiritori_core.records.tables import add_table
from shiritori_dashboard.accounts.access_log import recent_accesses
from shiritori_dashboard.live import client as table_client
from shiritori_dashboard.sessions.care_note import CALLS
from shiritori_dashboard.web.wording import REASON_NAMES, REASONS
from support.dashboard import ADMIN, fill_home, signed_in_client
from support.played import JAPAN, add_resident, add_session, said


@pytest.fixture
def call(db):
    resident = save_resident(db, Resident(name="<b>𠮷田 ハナ"))
    alert = Alert(id="a1", reason="toilet", raised_at=datetime.now(UTC), resident_id=resident.id)
    save_alert(db, alert)
    return alert


def card(page, name):
    return page.split(f'id="{name}"')[1].split("</section>")[0]


def test_an_empty_home_says_what_to_do_first(client):
    page = client.get("/").text
    assert "テーブルが動いていません" in page
    assert "利用者を登録しましょう" in page


def test_today_names_who_is_away_and_who_is_worth_a_look(client, db, settings):
    fill_home(db, settings, residents=6, days=120)
    page = client.get("/").text
    changed, away = (resident_by_roster_id(db, each).name for each in ("DEMO-003", "DEMO-005"))
    assert changed in card(page, "worth-a-look")
    assert away in card(page, "away")
    assert changed not in card(page, "away")


def test_today_narrows_to_a_unit_which_this_browser_remembers(client, carer_client, db, settings):
    odd = '2階 <b>"; 東'
    for name, unit in (("青柳", odd), ("堀田", "さくら")):
        add_resident(db, f"{name} トメ", unit=unit)
        player = add_resident(db, f"{name} 正一", unit=unit)
        add_session(db, [player], [said()], datetime.now(settings.time_zone))
    add_session(db, [None], [said()], datetime.now(settings.time_zone))
    for page in (client.get("/", query_string={"unit": odd}).text, client.get("/").text):
        assert "青柳 トメ" in card(page, "away") and "青柳 正一" in card(page, "played")
        assert "ゲスト" in card(page, "played")
        assert "堀田" not in page and "<b>" not in page
    assert "堀田" in carer_client.get("/").text
    for whole_home in ("/?unit=", "/?unit=gone"):
        client.get("/?unit=さくら")
        assert "青柳" in client.get(whole_home).text and "青柳" in client.get("/").text


def test_today_invites_only_those_who_come_today(client, db, settings):
    weekday = WEEK[datetime.now(settings.time_zone).weekday()]
    add_resident(db, "青柳 トメ", days=[weekday])
    add_resident(db, "堀田 正一", days=[day for day in WEEK if day != weekday])
    add_resident(db, "森 ハナ")
    away = card(client.get("/").text, "away")
    assert [name in away for name in ("青柳", "堀田", "森")] == [True, False, True]


@pytest.mark.parametrize(("feelings", "listed"), [(1, 6), (8, 8)])
def test_today_lists_all_that_awaits_review_and_the_rest_on_request(client, db, feelings, listed):
    for number, reason in enumerate(["sadness"] * feelings + ["need_meal"] * (12 - feelings)):
        details = {"reason": reason, "urgency": "note", "source": "spoken"}
        save_alert(db, Alert(id=str(number), raised_at=datetime.now(UTC), **details))
    shown = card(client.get("/").text, "answered")
    assert (shown.count("<li"), shown.count('class="unconfirmed"')) == (listed, feelings)
    assert f"ほか{12 - listed}件を見る" in shown and "/?all=answered" in shown
    assert card(client.get("/?all=answered").text, "answered").count("<li") == 12
    assert client.get("/live?told&all=answered").json["parts"]["told"].count("<li") == 12


def test_moments_are_shown_in_the_homes_time_zone(app):
    with app.test_request_context():
        filters = app.jinja_env.filters
        assert filters["moment"]("2026-03-31T23:00:00+00:00") == "2026年4月1日 8:00"
        assert filters["day"]("2026-04-01") == "4月1日（水）"


def test_every_reason_and_trouble_has_plain_words(app):
    assert set(REASONS) == set(REASON_NAMES) == set(get_args(Reason)) == CALLS.keys() - {"button"}
    with app.test_request_context():
        status = TableStatus(troubles=list(get_args(Trouble)))
        shown = render_template("tables/_troubles.html", status=status)
    assert shown.count("。</p>") == len(get_args(Trouble))


def test_a_wrong_clock_is_a_warning(client, db, settings):
    fill_home(db, settings)
    with db.conn:
        db.execute("update sessions set demo = 0, started_at = '2099-01-01T00:00:00+00:00'")
    assert "過去に戻っています" in client.get("/").text


def test_with_the_table_down_a_call_comes_from_the_records(client, call, db):
    shown = client.get("/live").json["parts"]["alerts"]
    assert "&lt;b&gt;𠮷田 ハナさん" in shown
    assert "トイレ" in shown
    page = client.post("/alerts/a1/answer", follow_redirects=True).text
    assert f"{ADMIN} が対応" in card(page, "answered")
    assert open_calls(db) == []


def test_a_locked_page_learns_neither_name_nor_reason(app, admin, call):
    live = app.test_client().get("/live").json
    assert live["calls"] == 1
    assert not [secret for secret in ("𠮷田", "トイレ", call.resident_id) if secret in str(live)]


def test_the_first_answer_stands(client, carer_client, call, db):
    client.post("/alerts/a1/answer")
    assert "すでに対応済み" in carer_client.post("/alerts/a1/answer", follow_redirects=True).text
    assert db["alerts"].get("a1")["answered_by"] == ADMIN


def test_a_table_that_hangs_does_not_hide_a_call(client, call, settings, monkeypatch):
    monkeypatch.setattr(table_client, "STATUS_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", settings.table_port)):
        assert client.get("/live").json["calls"] == 1


def test_proxy_variables_are_ignored_and_an_open_page_counts_as_listening(
    client, device, monkeypatch
):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert "テーブルは空いています" in client.get("/").text
    assert not device.status().dashboard_listening
    client.get("/live")
    assert device.status().dashboard_listening


def test_a_locked_database_stops_neither_login_nor_today_nor_an_answer(app, admin, call, db):
    db.execute("begin exclusive")
    client = signed_in_client(app, ADMIN)
    page = client.get("/").text
    assert "記録を保存できません" in page
    assert "𠮷田" in page
    client.post("/alerts/a1/answer")
    assert client.get("/live").json["calls"] == 0

    db.conn.rollback()
    assert "記録を保存できません" not in client.get("/").text
    assert db["alerts"].get("a1")["answered_by"] == ADMIN
    assert recent_accesses(db, limit=9)[-1].action == "signed_in"


def test_calls_get_through_when_the_records_cannot_even_be_opened(app, client, device, settings):
    device.call(device.table.act, Action(kind="call"))
    (settings.home / "broken" / "shiritori.db").mkdir(parents=True)
    (settings.home / "broken" / "live.token").hardlink_to(settings.home / "live.token")
    app.config["SETTINGS"] = settings.model_copy(update={"home": settings.home / "broken"})
    assert "いま記録を読めません" in client.get("/").text
    assert "ボタンが押されました" in client.get("/live").json["parts"]["alerts"]
    client.post(f"/alerts/{device.status().alerts[0].id}/answer")
    assert device.status().alerts == []
    assert client.get("/start").status_code == 503


def test_a_guests_game_is_listed_under_its_tables_unit(client, db):
    for unit in ("1階", "2階"):
        add_resident(db, unit=unit)
    add_table(db, "upstairs", "食堂", "2階", "", previewed=False)
    add_session(db, [None], [said("りんご")], started=datetime.now(JAPAN))
    with db.conn:
        db.execute("update sessions set device_id = 'upstairs'")
    listed = [
        client.get(f"/?unit={unit}").text.count('href="/sessions/') for unit in ("1階", "2階", "")
    ]
    assert listed == [0, 1, 1]
