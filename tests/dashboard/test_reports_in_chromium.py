"""Reports as staff reach and print them.

The expected figures are counted from the rows of the database, with none of the dashboard's code.
"""

import re
from collections import Counter
from datetime import date, datetime, timedelta
from itertools import product
from statistics import median
from typing import get_args

import pytest
from playwright.sync_api import expect

from shiritori_core.records.alerts import Alert, Reason, save_alert
from shiritori_core.records.database import new_id, writing
from shiritori_core.records.residents import save_resident
from shiritori_dashboard.demo.home import fill_home
from shiritori_dashboard.residents.letters.edits import set_home_name
from shiritori_dashboard.residents.reports.goals import MOST_GOAL_LETTERS, set_goal
from shiritori_dashboard.sessions.history import Mood
from shiritori_dashboard.web.wording import MOODS, REASON_NAMES
from support.dashboard import PHONE, assert_accessible
from support.played import (
    A_MORNING,
    IN_MAY,
    JAPAN,
    add_resident,
    add_session,
    annotate_session,
    minute,
    posed,
    said,
    unheard,
    wordless,
)
from support.reports import printed_pages, read_sheets, smallest_printed_type

expect.set_options(timeout=30_000)

CUT_OFF = """[...document.querySelectorAll(".sheet, .sheet .notes")]
    .filter((part) => part.scrollHeight > part.clientHeight + 1).length"""


def count_from_the_turns(db, resident_id, first, last):
    """Under each row's label, the numbers in its cell or, for a list, how often each came."""
    seats = list(
        db.query(
            """select sessions.*, position, coalesce(impressions.mood, sessions.mood) as own_mood
            from participants join sessions on id = session_id
                left join impressions using (session_id, position)
            where resident_id = ? and day between ? and ?""",
            [resident_id, first, last],
        )
    )
    tried = {"solo": [], "turns": [], "together": []}
    minutes, told = [], Counter()
    for seat in seats:
        turns = list(
            db.query("select * from turns where session_id = ? order by seq", [seat["id"]])
        )
        first = True
        for turn in turns:
            if (turn["activity"], turn["position"]) != ("shiritori", seat["position"]):
                continue
            unaided = turn["kind"] == "word" and turn["hint_level"] == 0
            if turn["accepted"]:
                tried[seat["kind"]].append((unaided, unaided and first and turn["answer_seconds"]))
            first = turn["accepted"]
        for end in [turn["seq"] for turn in turns if turn["kind"] == "minute"]:
            minutes.append(len({turn["reading"] for turn in turns[:end] if turn["accepted"]}))
        query = """select reason from alerts
            where session_id = ? and resident_id = ? and reason != 'sadness'"""
        told.update(REASON_NAMES[each] for (each,) in db.execute(query, [seat["id"], resident_id]))
    counted = {"参加した日": [len({seat["day"] for seat in seats})], "呼び出しと気がかり": told}
    counted["ご様子"] = Counter(MOODS[seat["own_mood"]] for seat in seats if seat["own_mood"])
    for kind, name in (("solo", "ひとりで"), ("turns", "順番に")):
        unaided, times = sum(each for each, _ in tried[kind]), [t for _, t in tried[kind] if t]
        counted[f"しりとり（{name}）"] = [len(tried[kind]), unaided] * bool(tried[kind])
        counted[f"答えるまで（{name}）"] = [round(median(times), 1)] if times else []
    counted["言葉集め（動物）"] = [median(minutes), len(minutes)] if minutes else []
    return counted


def figures_in(label, cell):
    if label in ("ご様子", "呼び出しと気がかり"):
        return Counter({name: int(count) for name, count in re.findall(r"([^、\d]+)(\d+)回", cell)})
    numbers = [float(each) for each in re.findall(r"\d+(?:\.\d)?", cell)]
    return {"参": numbers[:1], "言": numbers[1:]}.get(label[0], numbers[:2])


def test_a_units_quarter_is_three_taps_a_page_each_and_true_to_the_turns(page, client, db):
    fill_home(db, 60, 130, datetime.now(JAPAN))
    units = Counter(row["unit"] for row in db["residents"].rows)
    assert list(units.values()) == [15] * 4
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.get_by_role("link", name="利用者一覧").click()
    page.get_by_role("link", name="全員の報告書").first.click()
    page.wait_for_load_state()
    page.evaluate("() => { window.print = () => { document.body.id = 'printing' } }")
    page.get_by_role("button", name="15名分を印刷する").click()
    expect(page.locator("body")).to_have_id("printing")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    printed = printed_pages(page)
    assert smallest_printed_type(page) >= 9
    assert [each.count("言葉遊びの報告書") * each.count("作成") for each in printed] == [1] * 15

    days = re.findall(r"(\d+)/(\d+)/(\d+)", " ".join(page.locator("thead small").all_inner_texts()))
    days = [date(*map(int, day)) for day in days[:4]]
    assert 89 <= (days[1] - days[0]).days + 1 <= 92 and days[3] + timedelta(1) == days[0]
    checked = 0
    for unit in units:
        ids = {
            f"{row['name']} 様": row["id"] for row in db["residents"].rows if row["unit"] == unit
        }
        for sheet in read_sheets(client.get("/reports/unit", query_string={"unit": unit}).text):
            for column, period in enumerate((days[:2], days[2:])):
                counted = count_from_the_turns(db, ids[sheet.name], *map(str, period))
                cells = {label: sheet.rows.get(label, ("", ""))[column] for label in counted}
                assert {label: figures_in(label, cell) for label, cell in cells.items()} == counted
                checked += 1
    assert checked == 120


def add_the_fullest(db):
    """Every row, kind of call and mood in both periods, and each text at its limit."""
    texts = dict.fromkeys(("unit", "roster_id"), "棟" * 60)
    fullest = add_resident(db, "長" * 60, **texts)
    set_goal(db, fullest.id, "標" * MOST_GOAL_LETTERS, A_MORNING.date())
    set_home_name(db, "苑" * 40)
    ways = list(product(("solo", "turns"), ("gentle", "classic")))
    for slower, number in product((0, 1), range(24)):
        started, (kind, mode) = A_MORNING + timedelta(30 * (slower - 1)), ways[number % 4]
        theme = f"{number % 3}{'題' * 30}"
        turns = [
            *(posed("gathering", theme, theme), said(activity="gathering"), minute()),
            *(posed("riddles", "問", "ごま"), said(activity="riddles", via="touch")),
            *(posed("proverbs", "句", "ごま"), *[unheard(activity="proverbs")] * 3),
            *(
                turn
                for word in range(30)
                for turn in (
                    posed("naming", "問", f"{word}{'あ' * 20}"),
                    wordless("silent", activity="naming"),
                )
            ),
            *(
                said(verdict=slip, accepted=False)
                for slip in ("repeated", "wrong_start", "near", "another_word")
            ),
            *(wordless("search"), wordless("pass"), said(hint_level=4), said(via="touch")),
            *[said(answer_seconds=4 + 9 * slower, level=3 - 2 * slower)] * 3,
            said(hint_level=2),
        ]
        session = add_session(db, [fullest], turns, started, kind, mode, theme_name=theme)
        annotate_session(
            db, session, get_args(Mood)[number % 6], ("あ\n", "W", "字")[number % 3] * 500
        )
        for reason in get_args(Reason) if number == 0 else ():
            key = new_id()
            about = {"session_id": session, "resident_id": fullest.id, "urgency": "note"}
            save_alert(db, Alert(id=key, reason=reason, raised_at=started, **about))
    db.execute("update alerts set review = 'confirmed'")
    return fullest


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_longest_reports_are_still_one_page_each_with_nothing_cut_off(page, db, language):
    with writing(db):
        fullest = add_the_fullest(db)
        for name, note, count in (
            ("多", "短いメモ。", 90),
            ("大", "長いメモ。" * 200, 3),
            ("英", "Wow, a long note. " * 55, 9),
        ):
            resident = add_resident(db, name, unit=fullest.unit)
            for _ in range(count):
                annotate_session(db, add_session(db, [resident], [said()]), None, note)
    page.goto(f"/language/{language}")
    page.goto(f"/reports/unit?unit={fullest.unit}&{IN_MAY}")
    assert len(printed_pages(page)) == 4
    assert len(printed_pages(page, with_own_margins=True)) == 4
    assert all(len(sheet.notes) >= 3 for sheet in read_sheets(page.content()))
    page.emulate_media(media="print")
    assert page.evaluate(CUT_OFF) == 0
    assert smallest_printed_type(page) >= 9
    page.emulate_media(media="screen")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_busy_residents_page_keeps_its_paragraph_and_counts_what_it_leaves_out(page, db):
    with writing(db):
        busy = add_the_fullest(db)
        db.execute("delete from alerts where reason not in ('toilet', 'need_meal')")
        save_resident(db, busy.model_copy(update={"name": "森 ハナ", "unit": "", "roster_id": "1"}))
        set_goal(db, busy.id, "週に2回、ほかの方と一緒に楽しむ。", A_MORNING.date())
    page.set_viewport_size(PHONE)
    page.goto(f"/reports/{busy.id}?{IN_MAY}")
    [sheet], [printed] = read_sheets(page.content()), printed_pages(page)
    assert "まとめ" in printed and "ひとりでのしりとりでは" in printed and "省いています" in printed
    assert f"これより前の{12 - len(sheet.notes)}件は省略" in printed
    words = page.locator(".practice tbody tr").count()
    expect(page.locator(".legend")).to_contain_text(f"ほか{29 - words}語は省略")


def test_choosing_dates_writing_a_goal_and_copying_with_the_keyboard(page, db):
    hana = add_resident(db)
    add_session(db, [hana], [said()] * 3)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"/residents/{hana.id}")
    page.get_by_role("link", name="報告書").press("Enter")
    page.get_by_text("日付で選ぶ").press("Enter")
    page.fill("#from", "2025-05-01")
    page.fill("#to", "2025-05-31")
    page.get_by_role("button", name="この期間を見る").press("Enter")
    expect(page.locator(".issue")).to_contain_text("2025/5/1〜2025/5/31")
    page.get_by_text("目標を書く").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("歌を楽しむ")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".sheet")).to_contain_text("歌を楽しむ")
    page.wait_for_load_state()
    page.get_by_role("button", name="コピーする").press("Enter")
    expect(page.locator(".sheet [role=status]")).to_have_text("コピーしました。")
    [sheet] = read_sheets(page.content())
    assert page.evaluate("navigator.clipboard.readText()") == sheet.paragraph
    assert_accessible(page)
    [printed] = printed_pages(page)
    assert "歌を楽しむ" in printed and "コピー" not in printed and "保存" not in printed
