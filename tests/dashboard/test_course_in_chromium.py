"""A lesson led at the table's screen as its printed plan says, and the plan on paper."""

from datetime import datetime

from playwright.sync_api import expect

from shiritori_core.course.lessons import lessons
from shiritori_core.records.groups import LONGEST_NAME, Group, get_group, save_group
from support.dashboard import PHONE, assert_accessible, eventually
from support.groups import add_group
from support.played import add_resident
from support.reports import printed_pages, smallest_printed_type
from support.screen import hold, open_page, tap


def test_the_fullest_plan_prints_on_one_page(page, db, settings):
    away = datetime.now(settings.time_zone).date()
    members = {
        add_resident(db, last * 60, asked_about_past=False).id: away for last in "一二三四五六七八"
    }
    wordiest = max(lessons(), key=lambda each: len(each.props))
    group = Group(name="会" * LONGEST_NAME, members=members, lesson=wordiest.number)
    page.goto(f"/groups/{save_group(db, group).id}/plan")
    for with_own_margins in (False, True):
        (sheet,) = printed_pages(page, with_own_margins)
        assert wordiest.second_talk[-1].text in sheet and sheet.endswith("文ができます。")
    assert smallest_printed_type(page) >= 9


def test_staff_lead_a_lesson_at_the_table_and_rate_it_on_a_phone(browser, page, db, device):
    group, members = add_group(db)

    def session():
        return device.status().session

    with open_page(browser, device.address) as screen:
        for name in (group.name, members[2].name, "はじめる", "はい"):
            tap(screen, name)
        eventually(lambda: session().lesson.part == "warm_up")
        step = session().lesson.step
        screen.click("#next")
        expect(screen.locator("#toast")).to_contain_text("職員用のボタンです")
        hold(screen, "#staff-open")
        tap(screen, "上田さん（不在）")
        eventually(lambda: not session().away)
        assert session().lesson.step == step
        tap(screen, "閉じる")
        hold(screen, "#next")
        expect(screen.locator("#posed")).to_contain_text("ごはんとパン", timeout=30_000)
        tap(screen, "選んで")
        tap(screen, "パン")
        assert_accessible(screen)

    page.set_viewport_size(PHONE)
    page.goto("/")
    while session() and not session().is_over:
        step = session().lesson.step
        page.click(f"form[action*='/table/next'][action$='{step[-1]}'] button")
        eventually(
            lambda left=step: not session() or session().is_over or session().lesson.step != left
        )
    page.get_by_role("link", name="振り返りをつける").click()
    page.get_by_role("radio", name="よく").first.check()
    assert_accessible(page)
    tap(page, "保存して")
    assert "活動への関心がよく見られた" in page.input_value("#care-note-0")
    assert get_group(db, group.id).lesson == 2
