"""A caregiver's jobs with residents, sessions, letters and the roster."""

from datetime import date, datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from shiritori_core.records.residents import list_residents
from shiritori_core.words.themes import plain_words
from shiritori_dashboard.residents.letters.edits import (
    MOST_HOME_LETTERS,
    MOST_LINE_LETTERS,
    MOST_LINE_ROWS,
    LetterEdits,
    save_letter_edits,
)
from shiritori_dashboard.residents.letters.letter import MOST_THEMES
from shiritori_dashboard.sessions.measures.visits import session_visits
from shiritori_dashboard.sessions.turns import reviewed_turns
from support.dashboard import PHONE, assert_accessible
from support.played import (
    A_MORNING,
    JAPAN,
    add_resident,
    add_session,
    device,
    get_session,
    posed,
    said,
    unheard,
)
from support.reports import printed_pages, smallest_printed_type

ROSTERS = Path(__file__).parent / "rosters"

expect.set_options(timeout=30_000)  # for a busy machine


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.locator("main").get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def expect_notice(page, text):
    expect(page.locator("main > .notice").first).to_contain_text(text)
    page.wait_for_load_state()


def assert_usable_on_a_phone(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert_accessible(page)


def test_adding_setting_up_and_archiving_a_resident(page, db):
    page.goto("/residents")
    follow(page, "利用者を追加")
    page.fill("#name", "𠮷田　ハナ")
    page.fill("#kana", "ヨシダ ハナ")
    page.fill("#born", "昭和11年3月4日")
    page.fill("#roster_id", "007")
    press(page, "保存する")
    expect(page.locator("h1")).to_have_text("𠮷田 ハナ")
    follow(page, "情報と設定")
    page.fill("#call_name", "はなさん")
    page.fill("#wait_seconds", "40")
    page.fill("#avoid", "猫、へび\n犬")
    page.select_option("#speed", label="ゆっくり")
    page.select_option("#fixed_level", "1")
    page.select_option("#consent", "refused")
    press(page, "保存する")
    expect(page.locator(".facts")).to_contain_text("猫、へび、犬")
    follow(page, "情報と設定")
    press(page, "退所された方に移す")
    expect_notice(page, "記録は残ります")
    [saved] = list_residents(db, archived=True)
    assert (saved.kana, saved.born, saved.roster_id) == ("よしだ はな", date(1936, 3, 4), "007")
    assert (saved.call_name, saved.wait_seconds, saved.speed) == ("はなさん", 40, 0.8)
    assert (saved.fixed_level, saved.consent) == (1, "refused")


def test_finding_a_resident_and_reading_their_charts(page, db):
    hana = add_resident(db, kana="たかはし はな")
    add_resident(db, "森 一")
    for number, seconds in enumerate([6, 4] * 10 + [9] * 10):
        started = datetime.now(JAPAN) - timedelta(30 - number)
        add_session(db, [hana], [said(answer_seconds=seconds)] * 3, started)
    page.goto("/residents")
    page.get_by_role("searchbox").fill("タカハシ")
    press(page, "さがす")
    expect(page.locator(".tile")).to_have_count(1)
    follow(page, "髙橋")
    expect(page.locator("#verdict h2")).to_have_text(
        "いつもより、答えるまでに時間がかかっています。"
    )
    follow(page, "最近3か月")
    expect(page.locator("svg.chart")).to_have_count(2)
    expect(page.locator(".chart .marked")).to_have_count(10)
    expect(page.locator(".compared")).to_contain_text("6.0秒くらい")
    expect(page.locator(".chips li")).to_have_text(["食べ物 30", "ごま"])

    page.goto("/")
    follow(page, "確認を記録")
    assert_usable_on_a_phone(page)
    page.get_by_label("補聴器を確認").focus()
    for key in ("Space", *["Tab"] * 5):
        page.keyboard.press(key)
    page.keyboard.type("電池を交換\n")
    expect_notice(page, "「今日」には出ません")
    expect(page.locator("#verdict")).to_contain_text("補聴器を確認、電池を交換")
    page.goto("/")
    expect(page.locator("#worth-a-look")).not_to_contain_text("髙橋")


def test_copying_the_care_note_and_putting_a_guests_session_right(page, db):
    hana = add_resident(db)
    session = add_session(db, [None], [device(), said("ごみ"), device("みず"), unheard()])
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/sessions")
    follow(page, "ゲスト")
    page.locator(".turns summary").first.click()
    assert_usable_on_a_phone(page)
    page.locator("[name=reading]").first.fill("ゴマ")
    page.keyboard.press("Enter")
    expect_notice(page, "直しました")
    page.select_option("[name=resident]", hana.id)
    press(page, "移す")
    expect_notice(page, "参加者を直しました")
    page.fill("#note", "歌も歌われた。")
    press(page, "メモを保存")
    expect_notice(page, "メモを保存しました")
    press(page, "傾向から外す")
    expect_notice(page, "外しました")

    page.fill("#care-note", page.input_value("#care-note") + "追記。")
    page.get_by_label("疲れた様子").check()
    with page.expect_response(lambda reply: "cheerful" in (reply.request.post_data or "")):
        page.get_by_label("楽しそう").check()
    press(page, "コピーする")
    expect(page.locator(".copy-status")).to_have_text("コピーしました。")
    assert page.evaluate("navigator.clipboard.readText()") == (
        "5月14日（水）10:05から約10分間、しりとり（お題「食べ物」）に参加された。"
        "「ごま」の1語を、ヒントなしで答えられた。楽しそうな様子であった。歌も歌われた。追記。"
    )
    saved = get_session(db, session)
    assert (saved.mood, saved.note, saved.excluded) == ("cheerful", "歌も歌われた。", True)
    assert session_visits(db, session)[0].resident_id == hana.id
    assert reviewed_turns(db, session)[1].reading == "ごま"

    page.goto("/sessions")
    with page.expect_download() as download:
        press(page, "CSV に書き出す")
    assert "髙橋 ハナ" in download.value.path().read_text("utf-8-sig")


def test_a_groups_moods_and_notes_by_keyboard_and_their_paragraphs_copied(page, db):
    people = [add_resident(db, name) for name in ("髙橋 ハナ", "長" * 60)]
    page.goto(f"/sessions/{add_session(db, people, [device()], kind='together')}")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_label("髙橋 ハナ ご様子").focus()
    for key in ("ArrowDown", "Tab", "A", "Tab", "End", "Tab", "B", "Tab", "Enter"):
        page.keyboard.press(key)
    expect_notice(page, "保存しました")
    assert_usable_on_a_phone(page)
    press(page, "全員分をコピー")
    expect(page.locator(".copy-status")).to_have_text("コピーしました。")
    hers, his = page.evaluate("navigator.clipboard.readText()").split("\n\n")
    assert hers.startswith("髙橋 ハナ様：") and hers.endswith("楽しそうな様子であった。A")
    assert his.endswith("気が乗らない様子であった。B")
    press(page, "髙橋 ハナ コピー")
    expect(page.locator(".paragraph .copied")).to_have_count(1)
    assert page.evaluate("navigator.clipboard.readText()") == hers
    page.goto("/month?month=2025-05")
    assert smallest_printed_type(page) >= 9
    assert_usable_on_a_phone(page)


def test_importing_the_roster_and_recording_consent(page, db):
    page.goto("/roster")
    page.set_input_files("#file", ROSTERS / "refuse-same-id-twice.csv")
    press(page, "内容を確かめる")
    expect_notice(page, "3行目：ID「0007」が 2行目と重複")
    follow(page, "ファイルを選び直す")
    page.set_input_files("#file", ROSTERS / "table-at-b6.xlsx")
    press(page, "内容を確かめる")
    expect(page.locator("tbody tr")).to_have_count(5)
    assert not list_residents(db)
    assert_usable_on_a_phone(page)
    press(page, "この内容で取り込む")
    expect_notice(page, "追加 5名")
    page.get_by_role("button", name="未確認の方を選ぶ").first.click()
    page.fill("#consent_date", "2025-04-01")
    page.select_option("#consent_by", label="後見人")
    press(page, "選んだ方に記録する")
    expect_notice(page, "3名について")
    assert {(r.unit, r.consent, r.consent_date, r.consent_by) for r in list_residents(db)} == {
        ("さくら", "given", date(2025, 4, 1), "guardian"),
        ("もみじ", "unknown", None, None),
    }


def test_writing_a_letter_and_printing_a_units_at_a_page_each(page, db):
    hana, absent = (add_resident(db, name, unit="竹") for name in ("𠮷田 ハナ", "林 二"))
    fullest = add_resident(db, "長" * 60, unit="竹")
    march = A_MORNING.replace(month=3)  # its calendar has six rows
    add_session(db, [hana], [said("りんご"), said("たまご")], march)
    wordy = [said(word.reading) for word in plain_words() if len(word.written) == 5][:30]
    for number in range(MOST_THEMES + 1):
        add_session(db, [fullest, None], wordy, march, "turns", theme_name=f"{number}{'題' * 30}")
    for activity in ("riddles", "proverbs", "gathering", "naming"):
        add_session(db, [fullest], [posed(activity, "動物", "animals")], march, activity=activity)
    longest = "\n".join(["あ" * (MOST_LINE_LETTERS // MOST_LINE_ROWS - 1)] * MOST_LINE_ROWS)
    save_letter_edits(db, fullest.id, march.date(), LetterEdits(longest))

    page.goto("/letters?month=2025-03")
    home = "<b>さくら苑".ljust(MOST_HOME_LETTERS, "園")
    page.fill("#home", home)
    press(page, "保存する")
    follow(page, hana.name)
    page.fill("#line", "よく笑って\nおられます。")
    page.get_by_text("載せない言葉を選ぶ").click()
    page.locator("[value=たまご]").check()
    press(page, "保存する")
    expect_notice(page, "保存しました")
    assert page.inner_text(".from-staff p") == "よく笑って\nおられます。"
    expect(page.locator(".words li")).to_have_text(["りんご"])
    assert_usable_on_a_phone(page)
    [alone] = printed_pages(page)
    assert "よく笑っておられます。" in alone
    assert "<b>さくら苑" in alone
    assert "保存" not in alone

    follow(page, "おたより")
    follow(page, "まとめて印刷")
    page.evaluate("() => { window.print = () => { document.body.id = 'printing' } }")
    press(page, "2名分を印刷する")
    expect(page.locator("body")).to_have_id("printing")
    sheets = printed_pages(page)
    assert len(sheets) == len(printed_pages(page, with_own_margins=True)) == 2
    assert smallest_printed_type(page) >= 9
    assert alone in sheets
    assert absent.name[0] not in "".join(sheets)
