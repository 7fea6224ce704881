"""A report's period, figures, paragraph and goal, and the records that they add."""

import re
from datetime import date, datetime, timedelta

import pytest

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.practice import PracticeWord, save_word
from shiritori_core.records.residents import save_resident
from shiritori_core.records.upkeep import update_upkeep
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.residents.privacy.export import export_resident
from shiritori_dashboard.residents.reports.goals import get_goal, set_goal
from shiritori_dashboard.sessions.history import (
    Impression,
    amend_session,
    annotate_player,
)
from shiritori_dashboard.sessions.measures.answers import add_answer, answers
from shiritori_dashboard.sessions.measures.periods import Period, last_months, last_whole_quarter
from shiritori_dashboard.upkeep.retention import apply_retention
from support.open_page import OpenPage
from support.played import (
    A_MORNING,
    IN_MAY,
    JAPAN,
    MAY,
    add_resident,
    add_session,
    annotate_session,
    covered,
    device,
    posed,
    said,
    wordless,
)
from support.reports import read_sheets

IN_APRIL = A_MORNING - timedelta(30)


def report(client, resident, query=IN_MAY):
    [sheet] = read_sheets(client.get(f"/reports/{resident.id}?{query}").text)
    return sheet


def turns(unaided, hinted, seconds=4):
    return [said(answer_seconds=seconds)] * unaided + [said(hint_level=2)] * hinted


@pytest.mark.parametrize(
    "days",
    [
        "2025-04-01 2025-06-30 2025-01-01 2025-03-31",
        "2024-03-01 2024-03-31 2024-02-01 2024-02-29",
        "2025-01-16 2025-04-15 2024-10-16 2025-01-15",
        "2025-05-10 2025-05-19 2025-04-30 2025-05-09",
        "2025-01-01 2025-01-01 2024-12-31 2024-12-31",
    ],
)
def test_the_period_before_has_as_many_months_or_else_days(days):
    first, last, *before = map(date.fromisoformat, days.split())
    assert Period(first, last).before() == tuple(before)


def test_the_offered_periods_hold_on_every_day_of_a_leap_year():
    for today in (date(2024, 1, 1) + timedelta(day) for day in range(366)):
        now, quarter = last_months(today, 3), last_whole_quarter(today)
        assert now.before().last + timedelta(1) == now.first
        assert 89 <= min(now.days, now.before().days) <= max(now.days, now.before().days) <= 92
        assert (quarter.first.month % 3, quarter.first.day) == (1, 1)
        assert 0 < (today - quarter.last).days <= 92


def test_a_report_sets_the_period_beside_the_one_before(client, db):
    hana = add_resident(db)
    add_session(db, [hana], [], A_MORNING - timedelta(90))
    for day in range(4):
        add_session(db, [hana], turns(9, 1), IN_APRIL + timedelta(day))
    sessions = [
        add_session(db, [hana], turns(7, 3, 6), A_MORNING + timedelta(day)) for day in (0, 0, 1, 2)
    ]
    annotate_session(db, sessions[0], "cheerful", "歌も\n歌われた。")
    save_alert(
        db,
        Alert(
            id="a", reason="toilet", raised_at=A_MORNING, session_id=sessions[1], source="spoken"
        ),
    )
    sheet = report(client, hana)
    assert sheet.rows["参加した日"] == ("3日 ひとりで4回、合わせて40分", "4日")
    assert sheet.rows["しりとり（ひとりで）"] == (
        "40回のうち28回、ヒントなしで回答 ヒントあり12回",
        "40回のうち36回、ヒントなしで回答",
    )
    assert sheet.notes == ["歌も 歌われた。"]
    assert sheet.paragraph == (
        "2025年5月1日から5月31日までに、しりとりに3日参加された（前の期間は4日）。"
        "ひとりでのしりとりでは、40回のうち28回、ヒントなしで答えられた（同40回のうち36回）。"
        "答えるまでの時間は約6.0秒であった（同4.0秒）。"
        "前の期間と比べて、ヒントなしの割合が下がった。また、答えるまでの時間が長くなった。"
        "職員から見たご様子は、「楽しそう」が1回であった。活動中に、トイレの訴えが1回あった。"
    )


@pytest.mark.parametrize(("unaided", "hinted"), [(2, 1), (10, 0), (24, 1), (1, 24)])
def test_counts_are_counts(client, db, unaided, hinted):
    hana = add_resident(db)
    add_session(db, [hana], turns(unaided, hinted))
    sheet, count = report(client, hana), f"{unaided + hinted}回のうち{unaided}回、ヒントなしで"
    assert sheet.rows["しりとり（ひとりで）"][0].startswith(count) and count in sheet.paragraph


def test_excluded_and_declined_sessions_are_told_but_not_measured_and_a_tap_is_not_unaided(
    client, db
):
    hana = add_resident(db)
    amend_session(db, add_session(db, [hana], turns(0, 5)), excluded=True)
    add_session(db, [hana], [said(via="touch")] * 4 + [covered()], A_MORNING + timedelta(1))
    add_session(db, [hana], [], A_MORNING + timedelta(2), ending="declined")
    rows = report(client, hana).rows
    assert rows["参加した日"][0] == "2日 ひとりで2回、合わせて20分、辞退1回"
    assert (
        rows["しりとり（ひとりで）"][0]
        == "5回のうち0回、ヒントなしで回答 画面で選択4回、答えなし1回"
    )


def test_a_day_service_user_has_their_own_turns_mood_and_notes_and_nobody_elses(client, db):
    hana, other = add_resident(db), add_resident(db, "森 一")
    together = add_session(db, [hana, other], [device(), said(position=None)], kind="together")
    annotate_session(db, together, "calm", "森さんが司会をされた。")
    annotate_player(db, together, 0, Impression("cheerful", "よく笑っておられた。"))
    annotate_player(db, together, 1, Impression("tired", "眠そうだった。"))
    for day in (1, 2):  # too short to count in a trend, but together they add up
        named = [*turns(1, 1), said(position=1, answer_seconds=20)]
        add_session(db, [hana, other], named, A_MORNING + timedelta(day), "turns")
    for key, who in (("a", hana.id), ("b", other.id), ("c", None)):
        about = {"session_id": together, "resident_id": who, "source": "spoken"}
        save_alert(db, Alert(id=key, reason="pain", raised_at=A_MORNING, **about))
    sheet = report(client, hana)
    assert {label: now for label, (now, _) in sheet.rows.items()} == {
        "参加した日": "3日 順番に2回、みんなで1回、合わせて30分",
        "しりとり（順番に）": "4回のうち2回、ヒントなしで回答 ヒントあり2回",
        "答えるまで（順番に）": "4.0秒くらい",
        "つまずき （ ）は10回あたり": "記録なし すべての遊びの、4回の番で",
        "ご様子": "楽しそう1回",
        "呼び出しと気がかり": "痛み1回",
    }
    assert sheet.notes == ["よく笑っておられた。"]
    assert "グループでのしりとりに3日参加された" in sheet.paragraph


def test_despair_is_written_only_once_staff_confirm_it_and_never_in_its_words(client, db):
    hana = add_resident(db, consent="given")
    about = {"session_id": add_session(db, [hana], turns(3, 0)), "resident_id": hana.id}
    save_alert(db, Alert(id="a", reason="despair", raised_at=A_MORNING, said="あのね", **about))
    for review, written, pending in ((None, 0, 1), ("mistaken", 0, 0), ("confirmed", 2, 0)):
        db["alerts"].update("a", {"review": review})
        page = client.get(f"/reports/{hana.id}?{IN_MAY}").text
        assert (page.count("生きる"), page.count("内容の確認待ち1件")) == (written, pending)
        [sheet] = read_sheets(page)
        assert (sheet.rows["呼び出しと気がかり"][0] == "記録なし") == (review == "mistaken")
        assert ("確認待ち" in sheet.paragraph) == pending and "あのね" not in page


def test_a_past_period_has_the_flag_that_it_had_then(client, db):
    hana = add_resident(db)
    for day, seconds in enumerate([6, 4] * 10 + [9] * 11 + [6, 4] * 15):
        add_session(db, [hana], turns(3, 0, seconds), A_MORNING + timedelta(day - 13))
    assert (
        "5月31日まで、ふだんより答えるまでの時間が長い回が11回続いた"
        in report(client, hana).paragraph
    )
    assert "続いた" not in report(client, hana, "from=2025-06-01&to=2025-06-30").paragraph


def test_a_unit_has_everyone_but_those_who_refused_or_left(client, db):
    for name, details in (
        ("出席", {}),
        ("拒否", {"consent": "refused"}),
        ("退所", {"archived": True}),
    ):
        refuser = add_resident(db, name, unit="竹", **details)
        add_session(db, [refuser], turns(3, 0))
    add_resident(db, "欠席", unit="竹")
    add_resident(db, "別の階", unit="梅")
    sheets = read_sheets(client.get(f"/reports/unit?unit=竹&{IN_MAY}").text)
    assert {sheet.name: "参加はなかった" in sheet.paragraph for sheet in sheets} == {
        "出席 様": False,
        "欠席 様": True,
    }


@pytest.mark.parametrize("page", ["residents", "reports"])
@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("from=2025-05-31&to=2025-05-01", "あとになっています"),
        ("from=2025-05-01", "両方"),
        ("from=2025-02-30&to=x", "両方"),
        ("from=0007-05-01&to=0007-05-31", "西暦"),
        ("from=2025-05-01&to=9999-12-31", "西暦"),
        ("from=2099-01-01&to=2099-01-31", "まだ始まっていません"),
        ("from=2001-01-01&to=2025-05-31", "10年まで"),
    ],
)
def test_dates_that_make_no_period_are_named(client, db, page, query, cause):
    hana = add_resident(db)
    add_session(db, [hana], turns(3, 0))
    text = client.get(f"/{page}/{hana.id}?{query}").text
    assert cause in re.search('class="notice error".*?</p>', text)[0]


def test_the_goal_is_kept_and_an_old_page_does_not_undo_it(client, carer_client, db):
    hana = add_resident(db)
    mine, theirs = (
        OpenPage(each, f"/reports/{hana.id}?{IN_MAY}") for each in (client, carer_client)
    )
    assert mine.send(goal="週に2回\n楽しむ").path.endswith(IN_MAY)
    assert "両方を並べた" in theirs.send(goal="歌う").text
    assert 'id="goal-error"' in OpenPage(client, mine.path).send(goal="あ" * 201).text
    assert "週に2回 楽しむ" in client.get(f"/residents/{hana.id}").text
    OpenPage(client, mine.path).send(goal="")
    assert get_goal(db, hana.id) is None


def write_of(db, resident, text, day=MAY.first):
    set_goal(db, resident.id, text, day)
    add_answer(db, resident.id, [], day=day, staff="職員", checked=[], note=text)


def test_goals_and_answers_are_merged_exported_withheld_and_erased(client, db, settings):
    hana, twin, other = (add_resident(db, name) for name in ("髙橋 ハナ", "高橋 ハナ", "森 一"))
    write_of(db, twin, "歌を楽しむ")
    write_of(db, other, "髙橋さんと話す")
    hana = merge_residents(db, hana.id, twin.id)
    assert str(export_resident(db, hana)).count("歌を楽しむ") == 2

    hana = save_resident(db, hana.model_copy(update={"consent": "refused"}))
    client.post(f"/reports/{hana.id}", data={"goal": "別の目標"})
    assert get_goal(db, hana.id).text == "歌を楽しむ"
    for page in ("residents", "reports"):
        assert "歌を楽しむ" not in client.get(f"/{page}/{hana.id}?{IN_MAY}").text

    erase_resident(settings, db, hana, keep_entry=True)
    assert (get_goal(db, hana.id), answers(db, hana.id)) == (None, [])
    assert get_goal(db, other.id).text == answers(db, other.id)[0].note == "（削除）さんと話す"


def test_retention_keeps_an_old_goal_only_while_they_still_play(db, settings):
    now, (playing, gone) = datetime.now(JAPAN), (add_resident(db, name) for name in "AB")
    add_session(db, [playing], turns(3, 0), now - timedelta(1))
    for resident in (playing, gone):
        write_of(db, resident, "歌を楽しむ", now.date() - timedelta(400))
    update_upkeep(db, retention_months=12)
    apply_retention(settings, db, now)
    assert [row["resident_id"] for row in db["goals"].rows] == [playing.id]
    assert db["flag_answers"].count == 0


def test_slips_are_counted_in_every_activity_and_for_every_ten_turns(client, db):
    hana, missed = add_resident(db), {"accepted": False, "activity": "riddles"}
    riddle = [
        posed("riddles", "問", "ごま"),
        wordless("search", activity="riddles"),
        said("ごば", verdict="near", **missed),
        said("ねこ", verdict="another_word", **missed),
        said("いぬ", verdict="another_word", confidence=0.5, **missed),
        said(activity="riddles"),
    ]
    chain = [said(verdict="wrong_start", accepted=False), wordless("pass"), covered()]
    chain += [said()] * 14 + [said(verdict="repeated")] * 3
    chain += [said(verdict="wrong_start", accepted=False)]  # one of their own words, so a repeat
    add_session(db, [hana], riddle * 2 + chain, activity="programme")
    rows = report(client, hana).rows
    assert rows["つまずき （ ）は10回あたり"][0] == (
        "くり返し4回（2.0）、言葉をさがす2回（1.0）、音の近い言葉2回（1.0）、別の言葉2回（1.0）、"
        "別の文字から1回（0.5）、パス1回（0.5） すべての遊びの、20回の番で"
    )
    assert (
        "18回のうち17回、ヒントなしで回答（うち3回は前に出た言葉）"
        in rows["しりとり（ひとりで）"][0]
    )


def test_the_grid_has_the_cue_that_each_word_first_needed_and_no_letter_has_the_word(client, db):
    hana = add_resident(db)

    def asked(reading, written, cue, **details):
        answer = said(reading, heard=written, hint_level=cue, activity="naming", **details)
        return [posed("naming", "問", reading), answer]

    for day, turns in enumerate(
        [
            asked("ようこ", "洋子", 4) + asked("つえ", "杖", 0) + asked("ようこ", "洋子", 0),
            asked("ようこ", "洋子", 2) + asked("めがね", "眼鏡", 0, via="touch"),
            asked("ようこ", "洋子", 0) + asked("つえ", "杖", 3),
        ]
    ):
        add_session(db, [hana], turns, A_MORNING + timedelta(day), activity="programme")
    for page in ("residents", "reports"):
        text = client.get(f"/{page}/{hana.id}?{IN_MAY}").text
        grid = re.findall('<th scope="row" lang="ja">(.*?)</th>(.*?)</tr>', text)
        assert {word: re.findall(">(.?)</td>", cells) for word, cells in grid} == {
            "洋子": ["4", "2", "○"],
            "杖": ["○", "", "3"],
            "眼鏡": ["", "□", ""],
        }
    assert report(client, hana).rows["言葉の練習"][0] == (
        "7回のうち3回、ヒントなしで回答 ヒントあり1回、画面で選択1回、答えを示されて2回"
    )
    assert "杖" not in client.get(f"/letters/{hana.id}?month=2025-05").text
    assert "ようこ" not in str(list(db["tallies"].rows))
    save_word(db, hana.id, PracticeWord("a", "洋子さん", "ようこ", "娘さんは"), None)
    text = client.get(f"/reports/{hana.id}?{IN_MAY}").text
    assert re.findall('<th scope="row" lang="ja">(.*?)</th>', text) == ["洋子さん"]
