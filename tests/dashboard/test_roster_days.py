"""利用曜日, however a roster writes it. It never gets a roster refused."""

import io
import json
from datetime import date

import pytest

from shiritori_core.records.residents import WEEK, get_resident, list_residents
from shiritori_dashboard.residents.roster.entries import read_roster
from shiritori_dashboard.residents.roster.weekdays import KANJI, parse_days
from shiritori_dashboard.residents.unit_month.views import unit_months
from support.open_page import OpenPage
from support.played import add_resident
from support.rosters import run, workbook

WRITTEN = {
    "月水金": (
        "月・水・金", "月水金", "金 月 水", "月､水､金", "月/水/金", "月-水-金", "㈪㈬㈮",
        "(月)(水)(金)", "月・水・金曜日", "週3回（月水金）", "週３日 月，水，金",
        "月(AM) 水(全日) 金(1日)", "月1日 水半日 金半日", "月・水・金・祝日",
        "Mon/Wed/Fri", "Mon., Wed. & Fri.", "Monday, Wednesday and Friday", "月（入浴あり）水金",
    ),
    "月火水木金": (
        "月～金", "月〜金", "月 - 金", "月ー金", "月曜日から金曜日まで", "(月)～(金)", "平日",
        "土日以外", "土日祝休み", "月～金（祝日を除く）", "月～金 9:30～16:00",
        "Mon-Fri", "Monday to Friday", "weekdays",
    ),
    "月火水木金土日": ("毎日", "全日", "月～日", "日～土", "Daily", "every day", "週7"),
    "月火水木金土": ("日曜以外", "毎日（日曜を除く）", "日曜を除く毎日", "daily except Sunday"),
    "月木": ("月曜日、木曜日", "毎週月曜と木曜", "MON THURS"),
    "月火木金土": ("月～土（水を除く）", "月・火・木～土"),
    "月土日": ("土～月", "週末・月"),
    "日": ("日", "日曜日", "毎週日曜、第1・3土曜", "日・隔週水"),
}  # fmt: skip
NO_WEEKDAYS = (
    "月2回", "週3日", "4月から", "3月4日", "1,3,5", "隔日", "休日", "不定期", "毎月", "半日",
    "入所", "月・水 or 金", "月～金 水休み", "毎日 日曜除く", "月水金 祝日除く", "月・水 金なし",
    "隔週月曜", "第2土曜", "第１・３日曜日", "月・水（隔週）", "月2回（土）", "2週に1回 金",
    "月～", "month", "〃",
)  # fmt: skip


def in_kanji(days):
    return "".join(KANJI[WEEK.index(day)] for day in days or ())


def read(data):
    return read_roster(data.encode() if isinstance(data, str) else data, date(2026, 1, 1))


@pytest.mark.parametrize("days", WRITTEN)
def test_each_way_of_writing_them(days):
    assert {text: in_kanji(parse_days(text)) for text in WRITTEN[days]} == dict.fromkeys(
        WRITTEN[days], days
    )


@pytest.mark.parametrize("text", NO_WEEKDAYS)
def test_what_is_not_understood_is_reported_and_the_row_is_still_read(text):
    roster = read(f'氏名,利用曜日\n青柳 トメ,"{text}"\n')
    assert [(entry.name, entry.days) for entry in roster.entries] == [("青柳 トメ", None)]
    assert [text in str(problem) for problem in roster.unread_days] == [True]


@pytest.mark.parametrize(
    "saved",
    [
        "氏名,ご利用曜日（予定）\n青柳 トメ,月水\n堀田 正一,火\n",
        "通所リハ名簿,,,12月1日現在\n氏名,月,火,水\n青柳 トメ,○,,○\n堀田 正一,,○,\n",
        "name,days\n青柳 トメ,Mon/Wed\n堀田 正一,Tue\n",
        "氏名,利用曜日,入浴曜日,利用日\n青柳 トメ,月水,金,2025/4/1\n堀田 正一,火,金,2025/4/2\n",
        "氏名,利用曜日①,利用曜日②\n青柳 トメ,月,水\n堀田 正一,火,\n",
        "氏名,通所日,,備考\n青柳 トメ,月,水,金\n堀田 正一,火,,\n",
        "氏名,月,火,水,木,金,土\n青柳 トメ,○,,〇,,,\n堀田 正一,×,●,-,x,,休\n",
        "氏名,Mon,Tue,Wed\n青柳 トメ,1,0,TRUE\n堀田 正一,no,✔,FALSE\n",
        "氏名,月曜日,火曜日,水曜日\n青柳 トメ,AM,,○(入浴)\n堀田 正一,,火,\n",
        "氏名,生年月日,日,月,火,水\n青柳 トメ,S11.3.4,,○,,○\n堀田 正一,S15.1.2,,,○,\n",
        "氏名,元号,年,月,日,月,火,水\n青柳 トメ,昭和,11,3,4,○,,○\n堀田 正一,昭和,15,1,2,,○,\n",
        "ID,氏名,利用曜日,,\n,,月,火,水\n1,青柳 トメ,○,,○\n2,堀田 正一,,○,\n",
        ",利用曜日,,,入浴,,\n氏名,月,火,水,月,火,水\n青柳 トメ,○,,○,○,,\n堀田 正一,,○,,,,\n",
        "ID,氏名,,曜日,,\n,姓,名,月,火,水\n1,青柳,トメ,○,,○\n2,堀田,正一,,○,\n",
        workbook(
            [
                ["氏名", "利用曜日"],
                [None, *"月火水"],
                ["青柳 トメ", "○", None, True],
                ["堀田 正一", 0, 1],
            ],
            merge="B1:D1",
        ),
    ],
    ids=range(15),
)
def test_each_way_of_laying_them_out(saved):
    roster = read(saved)
    assert [(entry.name, in_kanji(entry.days)) for entry in roster.entries] == [
        ("青柳 トメ", "月水"),
        ("堀田 正一", "火"),
    ]
    assert not roster.unread_days and not roster.skipped
    assert roster.entries[0].born in (None, date(1936, 3, 4))


@pytest.mark.parametrize(
    ("saved", "days", "unread"),
    [
        ("氏名,曜日\n青柳 トメ,月\n堀田 正一,〃\n", ["月", "月"], 0),
        ("氏名,月,火,水\n青柳 トメ,○,要相談,\n堀田 正一,x,,\n", ["", ""], 2),
        ("氏名,月,火,水,木,金,土,日,月\n青柳 トメ,○,,,,,,,\n", [""], 0),
        ("氏名,生年月日,年,月,日\n青柳 トメ,昭和,11,3,4\n", [""], 0),
    ],
)
def test_dittos_odd_marks_calendars_and_dates(saved, days, unread):
    roster = read(saved)
    assert [in_kanji(entry.days) for entry in roster.entries] == days
    assert len(roster.unread_days) == unread


def test_the_command_stores_them_and_a_blank_or_unread_cell_leaves_them(db, tmp_path):
    file = tmp_path / "a.csv"
    for cells in (("月・水", "火", ""), ("", "週2回", "")):
        rows = map(",".join, zip(("青柳 トメ", "堀田 正一", "森 ハナ"), cells, strict=True))
        file.write_text("\n".join(["氏名,利用曜日", *rows]), "cp932")
        result = run(file, "--json")
        days = [json.loads(line)["days"] for line in result.stdout.splitlines()]
        assert days == [["mon", "wed"], ["tue"], None]
    assert "Row 3: '週2回'" in result.stderr
    assert "mon,wed" in run(file).stdout


def test_the_dashboard_shows_them_before_it_imports_them(client, db):
    add_resident(db, "青柳 トメ", days=["sun"])
    saved = "氏名,利用曜日,,\n,月,火,水\n青柳 トメ,○,,○\n堀田 正一,<b>,,\n".encode()
    shown = client.post("/roster", data={"file": (io.BytesIO(saved), "a.csv")}).text
    assert "<del>日</del> <ins>月・水</ins>" in shown and "「月=&lt;b&gt;」" in shown
    OpenPage(client, "/roster", shown).send(heading_row="2")
    assert {one.name: one.days for one in list_residents(db)} == {
        "青柳 トメ": ("mon", "wed"),
        "堀田 正一": (),
    }


def test_two_carers_ticks_on_the_residents_form_are_both_kept(client, db):
    hana = add_resident(db, days=["mon", "wed"])
    first, second = (OpenPage(client, f"/residents/{hana.id}/edit") for _ in range(2))
    first.send(days=["mon", "wed", "fri"])
    second.send(days=["wed"])
    assert get_resident(db, hana.id).days == ("wed", "fri")
    OpenPage(client, f"/residents/{hana.id}/edit").send(days=[])
    assert get_resident(db, hana.id).days == ()


@pytest.mark.parametrize(
    ("saved", "days", "as_written"),
    [
        ("氏名,利用日\n青柳 トメ,隔週月曜", (), "隔週月曜"),
        ("氏名,月,火,水\n青柳 トメ,○(隔週),,", (), "隔週月曜"),
        ("氏名,月,火,水\n青柳 トメ,第2,,○", ("wed",), "水・第2月曜"),
        ("氏名,利用曜日\n青柳 トメ,火", ("tue",), ""),
    ],
)
def test_days_that_are_not_weekly_replace_the_weekly_ones(db, tmp_path, saved, days, as_written):
    tome = add_resident(db, "青柳 トメ", days=["mon"], other_days="不定期")
    (tmp_path / "a.csv").write_text(saved, "utf-8")
    run(tmp_path / "a.csv")
    now = get_resident(db, tome.id)
    assert (now.days, now.other_days) == (days, as_written)


def test_nobody_is_called_left_out_of_days_on_which_they_may_not_have_come(db, tmp_path):
    (tmp_path / "a.csv").write_text("氏名,曜日\n森 一,第2土曜\n林 二,週2回\n原 三,土", "utf-8")
    run(tmp_path / "a.csv")
    [month] = unit_months(db, date(2025, 5, 1), date(2025, 5, 31))
    assert [one.resident.name for one in month.left_out] == ["原 三"]
