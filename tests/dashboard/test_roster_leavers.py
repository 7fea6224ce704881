"""A roster adds nobody who has left, and says who is missing from it."""

import io
import zipfile
from datetime import date

import pytest
from openpyxl import load_workbook
from openpyxl.styles import Font

from shiritori_core.records.residents import list_residents
from shiritori_dashboard.residents.roster.entries import read_roster
from support.open_page import OpenPage
from support.played import add_resident
from support.rosters import run, workbook


def read(data):
    roster = read_roster(data.encode() if isinstance(data, str) else data, date(2026, 1, 1))
    return [each.name for each in roster.entries], [each.entry.name for each in roster.leavers]


@pytest.mark.parametrize(
    ("heading", "stays", "left"),
    [
        ("状態", "入院中", "退所"),
        ("入居状況", "退去予定", "死亡退去"),
        ("利用区分", "休止", "2:利用終了"),
        ("ステータス", "", "退所（特養へ）"),
        ("Status", "Active", "Deceased"),
        ("在籍", "○", "×"),
        ("退所", "×", "○"),
        ("退所日", "2026/3/31", "R7.8.2"),
        ("退去年月日（西暦）", "9999/99/99", "20250802"),
        ("利用終了日", "-", "8/2"),
        ("死亡日", "0000-00-00", "45871"),
        ("備考", "夫は他界", "2025/8/2 ご逝去"),
        ("備考", "老健退所後に入居。入浴中止", "入院のため退所"),
        ("ユニット", "竹", "退所"),
    ],
)
def test_a_column_marks_who_has_left(heading, stays, left):
    assert read(f"氏名,{heading}\n森 一,{stays}\n林 二,{left}") == (["森 一"], ["林 二"])


@pytest.mark.parametrize(
    "saved",
    [
        "氏名\n森 一（入院中）\n林 二（退所）",
        "氏名\n★森 一\n故 林 二",
        "ID,氏名\n■退所者\n令和7年8月2日現在\n1,林 二\n■2階\n1,森 一",
        "氏名,生年月日,状態,配偶者の状況\n森 一,,,死亡\n林 二,いつか,退所,",
        "ID,氏名,,退所,\n,姓,名,年月日,理由\n1,森,一,,\n2,林,二,2025/8/2,",
    ],
    ids=range(5),
)
def test_so_does_a_remark_or_a_title_and_such_a_row_is_never_a_refusal(saved):
    assert read(saved) == (["森 一"], ["林 二"])


def test_a_hidden_row_a_struck_name_and_a_sheet_of_leavers():
    rows = [["氏名", "状態", "ご家族"], ["森 一", "退所", "森 一郎"], ["林 二"], ["原 三"]]
    book = load_workbook(io.BytesIO(workbook([["氏名", "ID"], ["岡 四", 4]], rows)))
    _, former, sheet = book.worksheets
    former.title = "退所者一覧"
    sheet["B2"].font = sheet["C2"].font = sheet["A4"].font = Font(strike=True)
    sheet.row_dimensions[3].hidden = True
    book.save(file := io.BytesIO())
    assert read(file.getvalue()) == (["森 一"], ["林 二", "原 三"])


def test_letters_that_were_struck_within_a_cell():
    source = zipfile.ZipFile(io.BytesIO(workbook([["氏名"], ["A"], ["B"]])))
    struck = "<r><rPr><strike/></rPr><t>{}</t></r>".format
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            text = source.read(name).decode().replace("<t>B</t>", struck("林 二"))
            archive.writestr(name, text.replace("<t>A</t>", struck("原") + "<r><t>森 一</t></r>"))
    assert read(file.getvalue()) == (["森 一"], ["林 二"])


def test_missing_residents_are_listed_and_archived_only_when_ticked(client, db, tmp_path):
    _, hayashi, _ = (add_resident(db, name) for name in ("森 一", "林 二", "原 三"))
    saved = "氏名,状態\n森 一,入所中\n林 二,退所\n".encode()
    (tmp_path / "a.csv").write_bytes(saved)
    told = run(tmp_path / "a.csv").stderr
    assert "Row 3: 林 二 (退所)" in told and "and stay: 林 二, 原 三." in told
    shown = client.post("/roster", data={"file": (io.BytesIO(saved), "a.csv")}).text
    assert shown.count("退所の印あり") == shown.count("名簿にない<") == 1
    OpenPage(client, "/roster", shown).send(gone=[hayashi.id])
    assert [one.name for one in list_residents(db, archived=True)] == ["林 二"]
