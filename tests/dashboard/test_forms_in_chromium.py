from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.residents import list_residents
from shiritori_core.records.themes import create_theme, own_themes
from support.dashboard import (
    ADMIN,
    CARER,
    PASSWORD,
    PHONE,
    add_staff,
    assert_accessible,
    sign_in,
)
from support.played import add_resident, add_session, annotate_session, get_session, said

pytestmark = pytest.mark.slow


def answer_a_call(page, db):
    save_alert(db, Alert(id="a", reason="toilet", raised_at=datetime.now(UTC)))
    with page.expect_navigation():
        page.get_by_role("button", name="対応します").click()


def fall_idle(page, app):
    # Not by its clock, which a touch still on its way would set back.
    for each in app.extensions["sign_ins"].values():
        each.__class__ = type("Idle", (type(each),), {"idle": True})
    expect(page.locator("h1")).to_have_text("ロック中")


def unlock(page, name):
    page.get_by_role("link", name="ログイン", exact=True).click()
    page.fill("#name", name)
    page.fill("#password", PASSWORD)
    page.click("main button.primary")
    page.wait_for_selector("nav.tabs")


def test_a_note_outlives_a_call_a_correction_and_the_lock_for_its_writer_only(page, app, db):
    add_staff(db, CARER)
    players = [add_resident(db), add_resident(db, "山田 太郎")]
    session_id = add_session(db, players, [said(), said("いす", position=1)], kind="turns")
    path, note = f"/sessions/{session_id}", page.locator("#note")
    page.goto(path)
    note.fill("咳が出ていた")
    answer_a_call(page, db)
    expect(note).to_have_value("咳が出ていた")

    page.fill("#care-note-1", page.input_value("#care-note-1") + "水分を勧めた。")
    page.locator("summary.turn").last.click()
    page.locator(".turns [name=reading]").last.fill("いか")
    page.keyboard.press("Enter")
    page.get_by_text("直しました。ご本人").wait_for()
    expect(note).to_have_value("咳が出ていた")
    paragraph = page.input_value("#care-note-1")
    assert paragraph.startswith("山田 太郎様：")
    assert paragraph.endswith("「いか」の1語を、ヒントなしで答えられた。水分を勧めた。")

    fall_idle(page, app)
    stored = page.evaluate("Object.values(sessionStorage).join()")
    assert stored
    assert "咳".encode() not in page.content().encode() + stored.encode("latin-1")
    assert not page.locator("meta[name=drafts]").count()
    unlock(page, CARER)
    page.wait_for_function("() => sessionStorage.length == 2")
    expect(note).to_have_value("")
    page.get_by_role("button", name="ロック").click()
    sign_in(page)
    page.goto(path)
    expect(note).to_have_value("咳が出ていた")
    page.get_by_role("button", name="保存して、文に入れる").click()
    page.get_by_text("保存しました").wait_for()
    assert get_session(db, session_id).note == "咳が出ていた"
    expect(page.locator("#group .draft-back")).to_have_count(0)


def test_a_draft_stays_in_its_tab(page, db):
    add_resident(db), add_resident(db, "山田 太郎")
    page.goto("/roster/consent")
    page.locator("[name=resident]").first.check()
    second = page.context.new_page()
    second.goto(page.url)
    second.locator("[name=resident]").last.check()
    for tab, ticks in ((page, [True, False]), (second, [False, True])):
        tab.reload()
        tab.locator(".draft-back").wait_for()
        assert [tick.is_checked() for tick in tab.locator("[name=resident]").all()] == ticks


def test_a_draft_brings_back_nothing_that_was_changed_meanwhile(page, db):
    session_id = add_session(db, [add_resident(db)], [said()])
    annotate_session(db, session_id, None, "転倒した。")
    note = page.locator("#note")
    page.goto(f"/sessions/{session_id}")
    note.fill("転倒した。笑顔あり。")
    annotate_session(db, session_id, None, "転倒はなかった。")
    answer_a_call(page, db)
    expect(note).to_have_value("転倒はなかった。笑顔あり。")
    note.fill("咳あり。転倒はなかった。")
    annotate_session(db, session_id, None, "別の方だった。")
    page.get_by_role("link", name="English").click()
    assert "咳あり。" in page.inner_text("[data-outdated]")
    expect(note).to_have_value("別の方だった。")


def test_a_list_under_review_outlives_a_call_and_the_lock(page, app, db):
    theme_id = create_theme(db, "庭")
    page.goto(f"/themes/{theme_id}")
    page.fill("#words", "さくら、すみれ、つばき")
    page.get_by_role("button", name="読みを確かめる").click()
    page.locator("[name=kept]").nth(1).uncheck()
    answer_a_call(page, db)
    expect(page.locator("[name=kept]:checked")).to_have_count(2)
    fall_idle(page, app)
    unlock(page, ADMIN)
    expect(page.locator("[name=kept]:checked")).to_have_count(2)
    page.get_by_role("button", name="保存する").click()
    page.get_by_text("2個追加").wait_for()
    assert {word.reading for word in own_themes(db)[theme_id].words} == {"さくら", "つばき"}


def test_a_double_tap_adds_one_resident(page, db):
    page.goto("/residents/new")
    page.fill("#name", "山田 花子")
    # The first tap reaches the server, and its answer is slow to come back.
    page.evaluate(
        "(f) => fetch(f.action, {method: 'POST', body: new FormData(f)})",
        page.query_selector("main form"),
    )
    page.get_by_role("button", name="保存する").dblclick()
    page.get_by_text("保存しました").wait_for()
    assert len(list_residents(db)) == 1


def test_a_refusal_offers_deletion_with_each_mention_to_keep_or_strike(page, db):
    ume, taro = add_resident(db, "秋田 ウメ"), add_resident(db, "山田 太郎")
    add_session(db, [ume], [said()])
    his = add_session(db, [taro], [said()])
    annotate_session(db, his, None, "秋田県の話。秋田さんと笑う。ウメと散歩")
    page.set_viewport_size(PHONE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/residents/{ume.id}/edit")
    page.select_option("#consent", "refused")
    page.get_by_role("button", name="保存する").click()
    page.get_by_role("link", name="これまでの記録を削除する").click()
    ticks = page.locator("[name=strike]")
    expect(ticks).to_have_count(3)
    assert [tick.is_checked() for tick in ticks.all()] == [False, True, False]
    assert_accessible(page)
    ticks.last.check()
    page.check("#understood")
    page.get_by_role("button", name="これまでの記録を削除する").click()
    page.get_by_text("削除しました").wait_for()
    assert [row["note"] for row in db["sessions"].rows] == [
        "秋田県の話。（削除）さんと笑う。（削除）と散歩"
    ]
    assert len(list_residents(db)) == 2
