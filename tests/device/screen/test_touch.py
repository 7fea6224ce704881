"""Chromium against the real table, with no voice."""

import sqlite3
import string
import unicodedata

from playwright.sync_api import expect
from yarl import URL

from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.words.themes import builtin_themes
from shiritori_device.language.utterance import Outcome, Utterance
from shiritori_device.sound.browser import BrowserLink
from shiritori_device.voice import SilentVoice
from support.dashboard import ADMIN, PASSWORD, add_staff, assert_accessible
from support.screen import (
    RING_THEME,
    Device,
    add_ring_theme,
    hold,
    open_page,
    ring_word,
    silent_table,
    start_game,
    tap,
    wanted,
)
from support.screen_states import LONG_CLUE, OPENING, StagedTable, playing

RIVALS = {word[0]: word for word in ("りす", "ごま", "らっぱ", "だんご", "まくら", "けいと")}


def begin(page, who="ゲストで遊ぶ"):
    start_game(page, who)
    tap(page, "はい")


def choose(page):
    word = ring_word(wanted(page))
    tap(page, "選んで答える")
    tap(page, word)
    expect(page.locator("#chain, #last-word").filter(has_text=word)).not_to_have_count(0)
    return word


def spell(page, letters):
    for letter in unicodedata.normalize("NFD", letters):
        key = "゛" if letter == "\u3099" else letter
        page.locator("#keys button", has_text=key).first.click()


def answers(db):
    return db.execute(
        "select reading, via from turns where speaker = 'resident' and accepted order by seq"
    ).fetchall()


def test_a_resident_plays_by_touch_alone_and_the_record_says_how(browser, device, db):
    save_resident(db, Resident(name="山田 <b>花</b>", kana="やまだ はな"))
    note_moments = """window.moments = [];
        new MutationObserver(() => {
            const own = document.querySelector("#own-word");
            if (own?.checkVisibility()) moments.push(own.textContent);
        }).observe(document, { subtree: true, childList: true });"""
    with open_page(browser, device.address, script=note_moments) as page:
        assert "key=" not in page.url
        begin(page, "山田 <b>花</b>")
        expect(page.locator("#turn")).to_have_text("山田さんの番です")
        tapped = choose(page)
        page.wait_for_function("word => moments.includes(word)", arg=tapped)

        spelled = ring_word(wanted(page))
        tap(page, "選んで答える")
        tap(page, "文字盤")
        expect(page.locator("#spelling-note")).to_contain_text("もう入っています")
        spell(page, spelled + "ぬ")
        tap(page, "一字消す")
        tap(page, "これで答える")
        expect(page.locator("#chain")).to_contain_text(spelled)

        tap(page, "終わる")
        tap(page, "終わります")
        expect(page.locator("#farewell")).to_be_visible()
        assert answers(db) == [(tapped, "touch"), (spelled, "board")]
        tap(page, "はじめの画面へ")
        expect(page.locator("#guest")).to_be_visible()


def test_a_group_takes_named_turns_under_the_staffs_hand(browser, device, db):
    for name in ("青木 ハル", "石井 正一"):
        save_resident(db, Resident(name=name))
    with open_page(browser, device.address) as page:
        for name in ("グループで遊ぶ", "順番に答える", "石井"):
            tap(page, name)
        expect(page.locator("#group-next")).to_be_disabled()
        for name in ("青木", "次へ", RING_THEME, "はじめる", "はい"):
            tap(page, name)
        expect(page.locator("#turn")).to_have_text("石井さんの番です")
        word = choose(page)
        expect(page.locator("#turn")).to_have_text("青木さんの番です")

        page.click("#staff-open")
        expect(page.locator("#toast")).to_contain_text("押し続けて")
        expect(page.locator("#staff")).to_be_hidden()
        hold(page, "#staff-open")
        for _ in range(2):  # The wait is held for as long as the panel is open.
            page.wait_for_event("request", lambda sent: "touching" in (sent.post_data or ""))
        tap(page, "音を大きく")
        expect(page.locator("#volume output")).to_have_text("音量 8")
        tap(page, "ひとつ戻す")
        expect(page.locator("#wanted")).to_have_text(word[0])
        expect(page.locator("#turn")).to_have_text("石井さんの番です")
        page.press("#staff-open", "Enter")
        tap(page, "この番をとばす")
        expect(page.locator("#turn")).to_have_text("青木さんの番です")


def test_letters_stay_with_their_turn_and_a_slow_double_tap_plays_nothing(browser, device, db):
    device.call(device.table.start, StartRequest(players=[None, None], kind="turns", theme="food"))
    with open_page(browser, device.address) as page:
        tap(page, "はい")
        kana = wanted(page)
        tap(page, "選んで答える")
        page.hover("#open-board")
        page.clock.install(time=0)
        page.clock.pause_at(1)
        for _ in range(2):
            page.mouse.down()
            page.mouse.up()
            page.clock.run_for(1000)
        page.clock.resume()
        expect(page.locator("#send-spelled:visible")).to_be_disabled()
        spell(page, "ぬね")

        # Round the circle, so that the same player has the same kana again.
        for _ in range(2):
            device.call(device.table.act, Action(kind="skip"))
            expect(page.locator("#board")).to_be_hidden()
            tap(page, "選んで答える")
            tap(page, "文字盤")
            expect(page.locator("#spelled:visible")).to_have_text(kana)
            spell(page, "ぬ")
        assert db["turns"].count_where("speaker = 'resident'") == 0


def test_a_hint_shows_over_the_board_which_takes_a_doubled_kana_either_way(browser, settings):
    table = StagedTable()

    async def parts(stack):
        return table, BrowserLink()

    table.staged = playing(wanted="も", doubled=["もも"])
    with Device(settings, parts) as device, open_page(browser, device.address) as page:
        tap(page, "選んで答える")
        tap(page, "文字盤")
        key = page.locator("#keys button", has_text="も")
        place = key.bounding_box()
        table.staged = playing(wanted="も", doubled=["もも"], hint=OPENING)
        expect(page.locator("#reminder-hint:visible")).to_contain_text(LONG_CLUE)
        expect(page.locator("#reminder-task:visible")).to_contain_text("竹輪")
        assert key.bounding_box() == place
        key.click()
        expect(page.locator("#spelled")).to_have_text("もも")
        spell(page, "ち")
        expect(page.locator("#spelled")).to_have_text("もち")


def test_another_activity_takes_one_more_tap_and_has_its_own_themes(page, device):
    tap(page, "ゲストで遊ぶ")
    expect(page.locator("#themes")).to_contain_text("食べ物")
    expect(page.locator("#themes")).not_to_contain_text("果物")
    for name in ("言葉集め", "果物", "はじめる", "はい", "選んで答える"):
        tap(page, name)
    choices = device.status().session.choices
    (word,) = [each for each in choices if builtin_themes()["fruit"].member(each.reading)]
    page.locator("#word-choices button").nth(choices.index(word)).click()
    expect(page.locator("#gathered:visible")).to_contain_text(word.written)
    for name in ("終わる", "終わります"):
        tap(page, name)
    expect(page.locator("#farewell-look-back:visible")).to_contain_text(word.written)


def test_staff_pick_the_word_that_was_really_said(browser, settings, db):
    ears = []

    class Mishearing(SilentVoice):
        async def open(self, ear, audio):
            ears.append(ear)
            return "card"

    add_ring_theme(db)
    device = Device(settings, silent_table(settings, Mishearing))
    with device, open_page(browser, device.address) as page:
        begin(page)
        said = ring_word(wanted(page))
        taken = RIVALS[said[0]]
        heard = Utterance(Outcome.WORD, (taken,), candidates=(taken, said))
        device.call(lambda: ears[0].heard(ears[0].speech_began(), heard))
        expect(page.locator("#chain li")).to_have_count(2)
        page.press("#staff-open", "Enter")
        page.locator("#corrections button").nth(1).click()
        expect(page.locator("#last-word .pictured > :last-child")).to_have_text(ring_word(said[-1]))
        assert answers(db)[-1][0] == said
        assert {row["kind"] for row in db["corrections"].rows} == {"retracted"}


def test_an_alert_stays_until_staff_answer_it_and_only_they_resume(page, device):
    begin(page)
    kana = wanted(page)
    tap(page, "職員さんを呼ぶ")
    expect(page.locator("#waiting-title")).to_have_text("職員さんを呼んでいます")
    page.click("#answer-alert")
    expect(page.locator("#toast")).to_be_visible()
    assert [alert.reason for alert in device.status().alerts] == ["help"]

    hold(page, "#answer-alert")
    expect(page.locator("#waiting-title")).to_have_text("ひと休みしています")
    assert device.status().alerts == []
    hold(page, "#resume")
    assert wanted(page) == kana


def test_a_long_sliding_touch_counts_and_a_doubled_one_counts_once(browser, device):
    with open_page(browser, device.address, has_touch=True) as page:
        finger = page.context.new_cdp_session(page)

        def touch(kind, *points):
            at = [{"x": x, "y": y} for x, y in points]
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})

        def slide(name, right, down):
            button = page.get_by_role("button", name=name)
            button.hover()
            box = button.bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            touch("touchStart", (x, y))
            touch("touchMove", (x + right, y + down))
            page.wait_for_timeout(300)
            touch("touchEnd")

        slide("ゲストで遊ぶ", 50, 20)
        slide("昭和の暮らし", 0, -80)  # scrolls the list, and picks nothing
        slide(RING_THEME, 25, 18)
        expect(page.locator("#ready-theme:visible")).to_contain_text(RING_THEME)
        tap(page, "はじめる")
        page.get_by_role("button", name="はい").hover()
        actions = []
        page.on("request", lambda sent: actions.append(sent.post_data))

        # With the page's clock stopped, the second touch is at once however busy the machine is.
        page.clock.install(time=0)
        page.clock.pause_at(1)
        touch("touchStart", (100, 140))
        page.wait_for_timeout(900)
        touch("touchMove", (140, 160))
        touch("touchEnd")
        expect(page.locator("#hint")).to_be_visible()
        page.touchscreen.tap(80, 430)
        page.wait_for_timeout(200)
        assert [action for action in actions if action] == ['{"kind":"yes","prompt":1}']


def test_the_turn_survives_a_reload_a_dropped_line_and_a_restart(browser, device, db):
    remember_sockets = """window.sockets = [];
        window.WebSocket = class extends WebSocket {
            constructor(url) { super(url); sockets.push(this); }
        };"""
    with open_page(browser, device.address, script=remember_sockets) as page:
        begin(page)
        first = choose(page)
        word = ring_word(wanted(page))
        tap(page, "選んで答える")
        tap(page, "文字盤")
        spell(page, word[1])

        page.reload()
        expect(page.locator("#spelled:visible")).to_have_text(word[:2])

        with page.expect_websocket(lambda socket: socket.url.endswith("/live")):
            page.evaluate("sockets.forEach((socket) => socket.close())")

        device.stop()
        expect(page.locator("#offline")).to_be_visible()
        device.start()
        expect(page.locator("#offline")).to_be_hidden()
        expect(page.locator("#spelled:visible")).to_have_text(word[:2])
        spell(page, word[2:])
        tap(page, "これで答える")
        expect(page.locator("#chain")).to_contain_text(word)
        assert answers(db) == [(first, "touch"), (word, "board")]
        assert db["sessions"].count == 1


def test_a_guest_can_play_when_the_records_cannot_be_read(browser, device, monkeypatch):
    def fail(path):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr("shiritori_device.screen.access.open_database", fail)
    with open_page(browser, device.address) as page:
        expect(page.locator("#residents")).to_contain_text("読めません")
        for name in ("ゲストで遊ぶ", "しりとり", "食べ物", "はじめる", "はい"):
            tap(page, name)
        assert wanted(page)


def test_a_newcomer_finds_their_game_on_the_dashboard_and_comes_back(browser, settings, db, served):
    add_ring_theme(db)
    settings = settings.model_copy(update={"dashboard_port": URL(served).port})
    device = Device(settings, silent_table(settings))
    with device, open_page(browser, device.address) as page:
        expect(page.locator("#notices")).to_contain_text("ダッシュボードが開かれていません")
        begin(page)
        choose(page)
        for name in ("終わる", "終わります", "はじめの画面へ"):
            tap(page, name)
        page.click("#dashboard")
        expect(page.locator("#code")).not_to_be_empty()
        for field, text in (("#name", "管理 花子"), ("#password", PASSWORD), ("#again", PASSWORD)):
            page.fill(field, text)
        page.click("main button.primary")
        expect(page.locator("main")).to_contain_text(RING_THEME)
        dashboard = page.url

        tap(page, "テーブルの画面に戻る")
        expect(page.locator("#guest")).to_be_visible()
        expect(page.locator("#first-run")).to_be_hidden()
        page.goto(dashboard)
        assert "/login" in page.url


def type_by_touch(page, text):
    for letter in text:
        page.tap(f'#keyboard [data-key="{letter}"]')


def test_staff_sign_in_and_write_at_the_table_with_no_keyboard(browser, settings, db, served):
    add_staff(db, ADMIN, admin=True)
    add_staff(db, "介護 太郎")
    settings = settings.model_copy(update={"dashboard_port": URL(served).port})
    device = Device(settings, silent_table(settings))
    with device, open_page(browser, device.address, has_touch=True) as page:
        page.tap("#dashboard")
        page.get_by_label(ADMIN).tap()
        page.tap("#password")
        assert_accessible(page)
        field, keyboard = (page.locator(each).bounding_box() for each in ("#password", "#keyboard"))
        assert 0 <= field["y"] <= keyboard["y"] - field["height"]
        offered = set()
        for layout in ("upper", "signs", "lower"):
            page.tap(f"[data-layout={layout}]")
            offered |= set(page.locator("#keyboard .keys button").all_inner_texts())
        assert offered >= set(string.ascii_letters + string.digits + string.punctuation)
        type_by_touch(page, PASSWORD + "x")
        for name in ("1字消す", "確定", "ログイン"):
            page.get_by_role("button", name=name).tap()
        page.get_by_role("link", name="お題一覧").tap()
        name = page.get_by_label("お題の名前")
        name.tap()
        page.tap("[data-layout=kana]")
        type_by_touch(page, "゛きし゛や小は゜")
        expect(name).to_have_value("きじゃぱ")
        page.keyboard.press("a")
        name.tap()
        expect(page.locator("#keyboard")).to_be_hidden()


# As WebKit does: no lock until one is asked for during a tap, and no microphone during "playback".
LIKE_IOS = """
    let tapping = false, allowed = false;
    addEventListener("pointerup", () => (tapping = setTimeout(() => (tapping = false))), true);
    window.locks = [];
    window.awake = () => locks.some((lock) => !lock.released);
    navigator.wakeLock.request = async () => {
        if (!(allowed ||= tapping)) throw new DOMException("", "NotAllowedError");
        locks.push({ released: false, release() { this.released = true; } });
        return locks.at(-1);
    };
    navigator.audioSession = { type: "auto" };
    navigator.mediaDevices.getUserMedia = async () => {
        if (navigator.audioSession.type === "playback") throw new Error("InvalidStateError");
        return new AudioContext().createMediaStreamDestination().stream;
    };
"""


def test_an_ipad_stays_awake_and_sounds_in_silent_mode_and_still_records(browser, device):
    device.call(device.table.start, StartRequest(theme="food"))
    with open_page(browser, device.address, script=LIKE_IOS) as page:
        expect(page.locator("#turn")).to_be_visible()
        assert not page.evaluate("awake()")
        page.click("#turn")
        page.wait_for_function("() => awake()")
        page.evaluate(
            "locks.at(-1).release(); document.dispatchEvent(new Event('visibilitychange'))"
        )
        assert page.evaluate("awake()")
        device.call(device.table.act, Action(kind="stop"))
        page.wait_for_function("() => !awake()")

        assert page.evaluate("""async () => {
            const { Microphone } = await import("/static/microphone.js");
            const microphone = new Microphone(16000, () => {});
            const seen = [navigator.audioSession.type];
            await microphone.turnOn();
            seen.push(microphone.state, navigator.audioSession.type);
            microphone.turnOff();
            return [...seen, navigator.audioSession.type];
        }""") == ["playback", "on", "play-and-record", "playback"]
