"""The caregiver's jobs, in Chromium, against the real table."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from shiritori_core.first_run import setup_code
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.preferences import play_defaults
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.records.themes import own_themes
from support.dashboard import (
    ADMIN,
    CARER,
    PASSWORD,
    PHONE,
    assert_accessible,
    eventually,
    every_route,
    fill_home,
    sign_in,
)

expect.set_options(timeout=20_000)

COUNT_TONES = """
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (...args) {
        if (this.context.state === "running") window.tones += 1;
        return start.apply(this, args);
    };
"""
# Automation counts as a gesture, so the browser's own refusal has to be acted out.
BLOCK_SOUND = """
    window.AudioContext = class extends AudioContext {
        constructor() { super(); this.suspend(); }
    };
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def tones(page):
    return page.evaluate("window.tones")


def test_first_run_then_a_colleague_gets_an_account(visitor, settings):
    page = visitor
    page.goto("/")
    assert_accessible(page)
    page.get_by_label("確認コード").fill(setup_code(settings))
    for name, button in ((ADMIN, "管理者を登録する"), (CARER, "職員を追加する")):
        page.get_by_label("職員の名前").fill(name)
        page.fill("#password", PASSWORD)
        page.fill("#again", PASSWORD)
        press(page, button)
        follow(page, "設定")
        follow(page, "アカウントの追加")
    page.get_by_role("button", name="ロック").click()
    expect(page.locator("h1")).to_have_text("ログイン")
    assert_accessible(page)
    sign_in(page, CARER)
    follow(page, "English")
    expect(page.locator("h1")).to_have_text("Today")


def test_a_game_is_started_paused_resumed_and_ended(page, device, db):
    resident = save_resident(db, Resident(name="𠮷田 ハナ", kana="よしだ はな"))
    page.goto("/")
    follow(page, "お誘いする")
    expect(page.locator("#players")).to_have_text("𠮷田 ハナ")
    page.get_by_label("言葉集め").check()
    page.get_by_text("ほかのお題").click()
    page.get_by_label("果物").check()
    page.get_by_label("しりとり", exact=True).check()
    expect(page.get_by_label("果物")).to_be_hidden()
    expect(page.get_by_label("声で選ぶ")).to_be_checked()
    page.get_by_label("動物").check()
    press(page, "はじめる")
    table = page.locator("[data-live=table]")
    expect(table).to_contain_text("しりとり中です")
    session = device.status().session
    assert (session.resident_ids, session.theme_name) == ([resident.id], "動物")

    device.call(device.table.type_line, "はい")
    expect(table).to_contain_text(device.status().session.chain[0].written)
    press(page, "一時停止")
    expect(table).to_contain_text("一時停止中です")
    press(page, "再開する")
    expect(table).to_contain_text("しりとり中です")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "終わりにする")
    expect(table).to_contain_text("テーブルは空いています")
    assert eventually(lambda: db["sessions"].get(session.id)["ending"]) == "staff"
    device.stop()
    expect(table).to_contain_text("テーブルが動いていません")


def test_a_group_is_found_by_name_and_told_what_is_not_recorded(page, device, db):
    for number in range(12):
        save_resident(db, Resident(name=f"利用者{number}"))
    save_resident(db, Resident(name="石井 トメ", kana="いしい とめ", consent="refused"))
    page.goto("/start")
    expect(page.locator("#unrecorded")).to_be_hidden()
    page.get_by_label("利用者11").check()
    page.get_by_role("searchbox").fill("イシイ")
    expect(page.locator("[name=residents]:visible")).to_have_count(1)
    page.get_by_label("石井 トメ").check()
    expect(page.locator("#unrecorded")).to_have_text("同意のない方は、記録されません")
    page.get_by_label("順番に").check()
    with page.expect_popup() as opened:
        follow(page, "テーブルの画面を開く")
    expect(opened.value.get_by_role("button", name="ゲスト").first).to_be_visible()
    press(page, "はじめる")
    expect(page.locator("[data-live=table]")).to_contain_text("記録されません")
    assert device.status().session.kind == "turns"


def test_a_call_sounds_on_every_page_and_the_answer_is_recorded(page, device, db, browser, served):
    resident = save_resident(db, Resident(name="𠮷田 ハナ"))
    with browser.new_context(base_url=served) as elsewhere:
        locked = elsewhere.new_page()
        for tab, path in ((page, "/themes"), (locked, "/login")):
            tab.add_init_script(COUNT_TONES)
            tab.goto(path)
            tab.click("h1")
            assert tones(tab) == 0
        device.call(device.table.start, StartRequest(players=[resident.id], theme="food"))
        device.call(device.table.type_line, "おなかが痛い")

        expect(page.locator(".call")).to_contain_text("𠮷田 ハナさん 痛みがあるそうです")
        expect(locked.locator(".call p")).to_have_text("テーブルで職員を呼んでいます")
        eventually(lambda: tones(page) and tones(locked))
        assert_accessible(page)
        press(page, "対応します")
        expect(locked.locator(".call")).to_have_count(0)
    assert page.url.endswith("/themes")
    assert eventually(lambda: next(db["alerts"].rows)["answered_by"]) == ADMIN


def test_an_idle_page_locks_in_place_and_still_sounds(page, app, db, device):
    save_resident(db, Resident(name="𠮷田 ハナ"))
    page.add_init_script(COUNT_TONES)
    page.goto("/start")
    page.click("h1")
    app.extensions["sign_ins"].clear()
    expect(page.locator("h1")).to_have_text("ロック中")
    assert not [secret for secret in ("𠮷田", ADMIN) if secret in page.content()]
    device.call(device.table.act, Action(kind="call"))
    eventually(lambda: tones(page))


def test_a_page_says_when_it_cannot_sound_or_cannot_hear(page):
    page.add_init_script(BLOCK_SOUND + "navigator.audioSession = { type: 'auto' };")
    page.goto("/")
    assert page.evaluate("navigator.audioSession.type") == "playback"
    page.get_by_role("button", name="ブラウザが音を止めています").click()
    expect(page.locator("#muted")).to_be_hidden()
    page.route("**/live*", lambda route: route.abort())
    expect(page.get_by_text("本体とつながっていません")).to_be_visible()
    page.evaluate("document.body.dataset.idleMinutes = 0")
    expect(page.locator("h1")).to_have_text("ロック中")
    page.unroute("**/live*")
    expect(page.get_by_text("本体とつながっていません")).to_be_hidden()


def test_a_theme_is_made_corrected_and_chosen_for_today(page, db):
    page.goto("/themes")
    page.get_by_label("お題の名前").fill("港町")
    press(page, "作る")
    page.get_by_label("言葉の一覧").fill("灯台、カモメ\n市場　いかり")
    press(page, "読みを確かめる")
    expect(page.get_by_label("灯台 の読み")).to_have_value("とうだい")
    assert_accessible(page)
    page.get_by_label("市場 の読み").fill("イチバ")
    page.get_by_role("checkbox", name="いかり").uncheck()
    press(page, "保存する")
    page.get_by_label("カモメ").check()
    press(page, "外す")
    expect(page.locator("#check")).to_contain_text("ば")
    press(page, "今日のお題にする")
    follow(page, "遊ぶ")
    expect(page.get_by_label("港町")).to_be_checked()
    (theme,) = own_themes(db).values()
    assert {word.reading for word in theme.words} == {"とうだい", "いちば"}
    assert play_defaults(db).todays_theme == theme.id


def test_house_rules_sit_under_advanced_settings(page, db):
    page.goto("/settings/play")
    expect(page.get_by_label("濁点")).to_be_hidden()
    page.get_by_text("詳細設定").click()
    page.get_by_label("濁点").check()
    press(page, "保存する")
    expect(page.get_by_role("status")).to_contain_text("保存しました")
    assert play_defaults(db).rules.either_voicing


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(page):
    page.goto("/roster")
    upload = page.locator("[type=file]")
    upload.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": bytes(6 * 2**20)})
    assert "MB まで" in upload.evaluate("input => input.validationMessage")


def test_every_page_is_accessible_and_fits_a_phone(page, app, client, db, settings):
    fill_home(db, settings)
    save_alert(db, Alert(id="a", reason="no_answer", raised_at=datetime.now(UTC)))
    save_alert(db, Alert(id="b", reason="despair", raised_at=datetime.now(UTC), urgency="banner"))
    page.set_viewport_size(PHONE)
    checked = 0
    for _, method, path in every_route(app, db):
        response = client.get(path) if method == "GET" else None
        if response and response.status_code == 200 and response.mimetype == "text/html":
            page.goto(path)
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert_accessible(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
            checked += 1
    assert checked >= 20
