"""A hub's pages, with real tables on a real broker."""

import json
import re
from contextlib import closing
from datetime import UTC, datetime
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from shiritori_core.protocol.live import Action
from shiritori_core.protocol.membership import is_joined
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.residents import Resident, get_resident, list_residents, save_resident
from shiritori_core.records.tables import get_table, list_tables, rename_table
from shiritori_core.records.tablets import pair
from shiritori_core.screen_address import DEVICE_COOKIE, screen_key
from shiritori_dashboard.app import create_app
from shiritori_dashboard.live.watch import Watch
from shiritori_dashboard.web.stale import seen_field
from support.dashboard import (
    ADMIN,
    PHONE,
    FormClient,
    add_staff,
    assert_accessible,
    signed_in_client,
)
from support.hub import Site, until
from support.screen import Device, hold, open_page, silent_table

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)

START = {"minutes": 10, "mode": "gentle", "length": 0, "theme": "food", "group": "together"}


@pytest.fixture
def site(app, settings):
    with Site(settings) as running:
        app.extensions["watch"] = running.hub
        yield running


def text_of(response):
    return " ".join(
        re.sub(r"<template.*</template>|<[^>]*>", " ", response.text, flags=re.S).split()
    )


def post(client, path, **data):
    return text_of(client.post(path, data=data, follow_redirects=True))


def test_a_call_from_a_second_table_is_answered_in_the_browser(
    site, device, page, db, browser, served
):
    hana = save_resident(db, Resident(name="𠮷田 ハナ", unit="2階"))
    rename_table(db, None, "談話室", "1階")
    second = site.table("<b>食堂", "2階")
    upstairs = second.run()
    page.set_viewport_size(PHONE)
    page.goto("/")
    row, own = (
        page.locator(".tables > li", has_text=name) for name in ("<b>食堂（2階）", "談話室")
    )
    row.get_by_role("link", name="はじめる").click()
    page.get_by_label("𠮷田 ハナ").check()
    page.get_by_label("しりとり", exact=True).check()
    expect(page.locator("#where")).to_have_text("<b>食堂（2階）")
    assert_accessible(page)
    page.get_by_role("button", name="はじめる").click()
    expect(row).to_contain_text("しりとり中です")
    expect(own).to_contain_text("空いています")
    assert (upstairs.status().session.resident_ids, device.status().session) == ([hana.id], None)

    page.get_by_role("link", name="1階").click()
    expect(row).to_have_count(0)
    with browser.new_context(base_url=served) as elsewhere:
        locked = elsewhere.new_page()
        locked.goto("/login")
        upstairs.call(upstairs.table.type_line, "おなかが痛い")
        expect(page.locator(".call")).to_contain_text(
            "<b>食堂（2階） 𠮷田 ハナさん 痛みがあるそうです"
        )
        expect(locked.locator(".call p")).to_have_text(
            "<b>食堂（2階） テーブルで職員を呼んでいます"
        )
        page.get_by_role("button", name="対応します").click()
        expect(locked.locator(".call")).to_have_count(0)
    until(lambda: not upstairs.status().alerts)
    for records in (db, second.db):
        until(lambda each=records: [one["answered_by"] for one in each["alerts"].rows] == [ADMIN])

    page.get_by_role("link", name="2階", exact=True).click()
    expect(page.locator("#answered")).to_contain_text("<b>食堂（2階）")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    row.get_by_role("button", name="再開する").click()
    expect(row).to_contain_text("しりとり中です")
    page.on("dialog", lambda dialog: dialog.accept())
    row.get_by_role("button", name="終わりにする").click()
    expect(row).to_contain_text("空いています")
    page.goto("/settings/checkup")
    page.get_by_role("button", name="すべてのテーブルを点検する").click()
    expect(page.locator("details")).to_have_count(1)
    expect(page.get_by_text("つながっています")).to_have_count(2)
    (session,) = until(lambda: list(db["sessions"].rows))
    page.goto(f"/sessions/{session['id']}")
    expect(page.locator(".heading")).to_contain_text("<b>食堂（2階）")


def test_a_new_table_joins_by_touch_and_says_when_the_hub_is_gone(site, client, browser, db):
    save_resident(db, Resident(name="𠮷田 ハナ", unit="2階"))
    shown = post(client, "/settings/tables", name="食堂", unit="２階")
    number = re.search(r"(\d{4} ){5,}", shown)[0]
    ((invited,),) = db.execute("select id from hub_tables where state = 'invited'")
    assert number in post(client, "/settings/tables", name="食堂", unit="2階")
    assert number in re.sub("<.*?>", "", client.get(f"/settings/tables/{invited}/invitation").text)
    digits = number.replace(" ", "")
    home = site.lone_table()
    device = site.enter_context(Device(home.settings, silent_table(home.settings)))
    with open_page(browser, device.address, has_touch=True) as screen:
        screen.tap("#join-open")
        expect(screen.locator("#toast")).to_contain_text("職員用のボタンです")
        expect(screen.locator("#keypad")).to_be_hidden()
        hold(screen, "#join-open")
        keys = {key: screen.locator(f"[data-digit='{key}']") for key in "0123456789"}
        for digit in digits[:-1] + str((int(digits[-1]) + 1) % 10):
            keys[digit].dispatch_event("click")
        screen.tap("#join")
        expect(screen.locator("#join-problem")).to_contain_text("番号が合いません")
        screen.tap("#join-erase")
        keys[digits[-1]].tap()
        screen.tap("#join")
        expect(screen.locator("#on-hub")).to_contain_text("「食堂」")
        expect(screen.locator("#residents")).to_contain_text("𠮷田 ハナ")
        for gone in ("#join-open", "#first-run", "#dashboard"):
            expect(screen.locator(gone)).to_be_hidden()
        assert get_table(db, home.id).unit == "2階"

        site.stop()
        expect(screen.locator("#notices")).to_contain_text("呼び出しが、親機に届きません")
        assert "親機の通信が止まっています" in client.get("/live").json["parts"]["alerts"]
        device.call(device.table.act, Action(kind="call"))
        expect(screen.locator("#waiting")).to_contain_text("近くの職員さんに、声をかけてください")


def test_a_table_in_use_joins_only_for_its_administrator_and_its_residents_are_previewed(
    site, client, carer_client, db
):
    hana = save_resident(db, Resident(name="𠮷田 ハナ", kana="よしだ はな", roster_id="7"))
    save_resident(db, Resident(name="石井 トメ", roster_id="8"))
    home = site.lone_table()
    same = save_resident(home.db, Resident(name="𠮷田 ハナ", kana="よしだ はな", roster_id="7"))
    other = save_resident(home.db, Resident(name="青木 ハル", roster_id="8"))
    add_staff(home.db, ADMIN, admin=True)
    device = site.enter_context(Device(home.settings, silent_table(home.settings)))
    own_dashboard = create_app(home.settings)
    own_dashboard.test_client_class = FormClient
    owner, invitation = signed_in_client(own_dashboard, ADMIN), site.invite("食堂", previewed=True)

    assert from_the_screen(device, "/api/join", {"invitation": invitation}) == 403
    assert "番号が合いません" in post(owner, "/settings/join", invitation="1234")
    assert not is_joined(home.settings)
    assert "親機で管理しています" in post(owner, "/settings/join", invitation=invitation)
    assert "𠮷田" not in owner.get("/residents", follow_redirects=True).text
    device.call(device.table.act, Action(kind="call"))
    live = owner.get("/live").json
    assert (live["locked"], live["calls"]) == (True, 1)

    until(lambda: "引き継いだ方が2名" in client.get("/").text)
    assert "引き継いだ方" not in carer_client.get("/").text
    preview = client.get("/settings/tables/arrivals").text
    assert re.findall(r'name="is-(\S+)" value="(\S+)" checked', preview) == [(same.id, hana.id)]
    path = "/settings/tables/arrivals"
    assert "先に変更された" in post(client, path, **{f"is-{other.id}": hana.id})
    assert "1名を名簿の方とまとめ" in post(client, path, **{f"is-{same.id}": hana.id})
    assert "先に変更された" in post(
        client, path, **{f"is-{same.id}": "new", f"is-{other.id}": "new"}
    )
    assert "1名を別の方として" in post(client, path, **{f"is-{other.id}": "new"})
    assert get_resident(db, same.id) is None
    assert {each.name for each in list_residents(db)} == {"𠮷田 ハナ", "石井 トメ", "青木 ハル"}


def from_the_screen(device, path, body):
    cookie = {"Cookie": f"{DEVICE_COOKIE}={screen_key(device.settings)}"}
    with closing(HTTPConnection("127.0.0.1", device.settings.table_port)) as connection:
        connection.request("POST", path, json.dumps(body), cookie)
        return connection.getresponse().status


def test_a_hub_with_no_table_of_its_own_starts_checks_and_removes_the_others(site, app, client, db):
    pages = ("/", "/start", "/settings/checkup", "/settings/tables", "/settings/tablets")
    for path in pages:
        assert not re.search(
            "動いていません|親機のテーブル|マイクが|聞き取りのデータ", text_of(client.get(path))
        )
    assert "まだつながっていません" in client.get("/").text
    hana = save_resident(db, Resident(name="𠮷田 ハナ", unit="2階"))
    first, second, off = site.table("一", "1階"), site.table("二", "2階"), site.table("三", "3階")
    second.settings = second.settings.model_copy(update={"table_url": "https://localhost:8443"})
    one, two = first.run(), second.run()

    def preselected(**query):
        page = client.get("/start", query_string=query).text
        return re.findall(r'name="table" value="(\w+)"[^>]* checked', page)

    assert (preselected(), preselected(resident=hana.id)) == ([], [second.id])
    assert "どのテーブルで遊ぶか" in post(client, "/start", **START)
    assert "三（3階） から応答がありません" in post(client, "/start", **START, table=off.id)
    assert "二（2階） で、しりとり" in post(
        client, "/start", **START, table=second.id, residents=hana.id
    )
    assert "いま 二（2階） で" in post(client, "/start", **START, table=first.id, residents=hana.id)
    assert (one.status().session, two.status().session.resident_ids) == (None, [hana.id])
    assert "言葉遊びの最中です" in post(client, f"/residents/{hana.id}/merge", duplicate="any")

    with db.conn:
        db.execute("update hub_tables set dropped = 3 where id = ?", [first.id])
    checked = post(client, "/settings/checkup")
    cards = re.split("[一二三]（.階）|親機", checked)[1:]
    assert ["保存容量" in card for card in cards] == [True, True, False, True]
    assert ["これまでに3件" in card for card in cards] == [True, False, False, False]
    assert "電源とネットワーク" in cards[2]

    code = re.search(
        r"(?<= )\d{4} \d{4}", post(client, f"/settings/tablets?table={second.id}", name="窓際")
    )
    assert pair(second.db, code[0])
    (tablet,) = second.db["tablets"].rows
    assert "窓際" in client.get(f"/settings/tablets?table={second.id}").text
    post(client, f"/settings/tablets/{tablet['id']}/unpair?table={second.id}")
    assert second.db["tablets"].count == 0

    edit, seen = f"/settings/tables/{first.id}", seen_field({"name": "一", "unit": "1階"})
    assert "同じ名前の" in post(client, edit, name="二", unit="２階", seen=seen)
    post(client, edit, name="玄関", unit="1階", seen=seen)
    post(client, edit, name="一", unit="別館", seen=seen)
    assert "もうつながっています" in post(client, f"{edit}/withdraw")
    save_alert(db, Alert(id="a", reason="pain", raised_at=datetime.now(UTC), device_id=first.id))
    removed = first.id
    post(client, f"{edit}/remove")
    until(lambda: one.status().hub is None)
    assert [each.name for each in list_tables(db)] == ["二", "三"]
    assert "玄関（別館）" in client.get("/live?told").json["parts"]["told"]
    assert client.post(f"/table/stop?table={removed}").status_code == 404

    app.extensions["watch"] = Watch(app.config["SETTINGS"])
    assert "親機として動いていない" in client.get("/").text
