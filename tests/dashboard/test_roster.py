import io
import json
import zipfile
from datetime import date
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from shiritori_core.records.residents import get_resident, list_residents
from shiritori_dashboard.cli import main
from shiritori_dashboard.residents.roster.changes import apply
from shiritori_dashboard.residents.roster.dates import column_order, parse_date
from shiritori_dashboard.residents.roster.entries import read_roster
from shiritori_dashboard.residents.roster.sheets import MAX_BYTES, MAX_UNPACKED_BYTES
from shiritori_dashboard.web.problem import Problem
from support.played import add_resident

ROSTERS = Path(__file__).parent / "rosters"
EXPECTED = json.loads((ROSTERS / "expected.json").read_text("utf-8"))
GOOD = sorted(p for p in ROSTERS.iterdir() if not p.name.startswith(("refuse", "expected")))
CLEAN = (ROSTERS / "clean.csv").read_text("utf-8")
BORN = date(1936, 3, 4)


def run(*arguments):
    return CliRunner().invoke(main, ["import-roster", *map(str, arguments)], catch_exceptions=False)


def read(data):
    return read_roster(data.encode() if isinstance(data, str) else data, date(2026, 1, 1)).entries


def details(data):
    return [entry.details() for entry in read(data)]


def statuses(db, data):
    return [change.status for change in apply(db, read(data))]


def workbook(*sheets, merge=None):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("path", GOOD, ids=lambda path: path.name)
def test_each_roster_gives_the_expected_residents_and_again_changes_nothing(path, db):
    for flags, count in ((["--dry-run"], 0), ([], 5)):
        lines = run(path, "--json", *flags).stdout.splitlines()
        assert [json.loads(line) for line in lines] == EXPECTED
        assert len(list_residents(db)) == count
    before = list(db.conn.iterdump())
    assert run(path).stdout.endswith("5 unchanged.\n")
    assert list(db.conn.iterdump()) == before


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("refuse-no-name-column.csv", "No name column in row 1"),
        ("refuse-same-id-twice.csv", "Row 3: duplicate ID 0007, already used in row 2"),
        ("missing.csv", "No such file"),
    ],
)
def test_a_refusal_names_the_cause_and_the_row(name, cause, db):
    result = run(ROSTERS / name, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert not list_residents(db)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        "sep=|\r" + CLEAN.replace(",", "|").replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("0007", '="0007"').replace("0070", "'００７０"),
        CLEAN.replace("id,name,kana,born", "ID,氏名（必須）,氏名（カナ）,生年月日(西暦)"),
        f"名簿,,\n\n{CLEAN}id,name,kana,born,unit\n0200,空室,,,さくら\n合計,5名\n※ 12月現在\n",
        CLEAN.replace("髙橋 ハナ", "髙橋\u200b\u3000 ﾊﾅ 様").replace("やまざ", "やまさ\u3099"),
        CLEAN.encode("utf-16"),
        workbook([["使い方"]], [line.split(",") for line in CLEAN.splitlines()]),
    ],
    ids=range(8),
)
def test_other_ways_of_saving_give_the_same_residents(saved):
    assert details(saved) == details(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_a_short_roster_is_never_decoded_as_another_encoding(encoding):
    random = Random(0)
    letters = "髙﨑邉齋藤佐田中山川井上木林森子美代ハナトミうめ茂清德栁濵槇眞澤"
    for _ in range(150):
        names = ["".join(random.choices(letters, k=4)) for _ in range(random.randint(1, 3))]
        text = "\n".join([random.choice(["name", "氏名"]), *names])
        assert [entry.name for entry in read(text.encode(encoding))] == names


def test_names_keep_their_own_characters():
    names = ["𠮷田 \ufa19子", "葛\U000e0100城 一", "=1+1", "<script>alert(1)</script>", "計良 計"]
    assert [entry.name for entry in read("\n".join(["氏名", *names]))] == names


def test_headings_on_two_rows_and_a_unit_merged_over_its_residents():
    rows = [
        ["No.", "氏名", None, "ユニット"],
        [None, "姓", "名"],
        [1, "森", "一", "竹"],
        [2, "林", "二"],
    ]
    assert details(workbook(rows, merge="D3:D4")) == [
        {"name": "森 一", "unit": "竹"},
        {"name": "林 二", "unit": "竹"},
    ]


def test_other_peoples_columns_are_not_read():
    text = "番号,ご家族氏名,利用者名,フロア,ユニット\nA-1,森 一,森 花,2階,竹"
    assert details(text) == [{"roster_id": "A-1", "name": "森 花", "unit": "竹"}]


@pytest.mark.parametrize(
    "text",
    [
        *("1936/3/4", "１９３６年３月４日（水）", "1936.03.04", "19360304", "1936-03-04 00:00:00"),
        *("S11.3.4", "s11/03/04", "昭11.3.4生", "㍼11年 3月 4日 (89歳)", "3110304", "13213"),
        *("4-Mar-1936", "March 4, 1936"),
    ],
)
def test_a_date_in_any_usual_spelling(text):
    assert parse_date(text) == BORN


def test_a_column_can_settle_which_number_is_the_day():
    assert parse_date("04/03/1936", column_order(["04/03/1936", "28/12/1926"])) == BORN
    assert parse_date("3/4/1936", column_order(["12/28/1926"])) == BORN


def _swollen():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (MAX_UNPACKED_BYTES + 1))
    return file.getvalue()


REFUSED = {
    "is empty": "\n,,\n",
    "no names under the headings in row 1": "氏名\n",
    "Row 3 has no name": "ID,氏名\n1,森\n2,",
    "Row 2 has more cells": "ID,氏名\n1,森,花\n2,林",
    "Row 2 opens a quotation mark": '氏名,備考\n森,"朝\n林,夜',
    "Row 2: several columns are headed 氏名": "氏名,続柄,氏名\n森 花,長男,森 一",
    "Row 1: the headings don't match": "ID,氏名,\n1,森,花",
    "Row 2: the headings don't match": "ID,フリガナ\n,氏名\n1,モリ ハナ\n,森 花",
    'Row 2: "#REF!" looks garbled': "ID,氏名\n#REF!,森",
    'Row 2: "1.23E+11" looks garbled': "ID,氏名\n1.23E+11,森",
    'Row 2: "?田" looks garbled': "氏名\n?田",
    'Row 2: the reading "森"': "氏名,かな\n森,森",
    "longer than 60": "氏名\n" + "森" * 61,
    "in the future": "氏名,生年月日\n森,2036/3/4",
    **{
        f'Row 2: the date of birth "{text}"': f"氏名,生年月日\n森,{text}"
        for text in ("3/4/1936", "11.3.4", "1936", "1936/2/30", "大正20年1月1日")
    },
    "Several sheets": workbook([["氏名"], ["森"]], [["氏名"], ["林"]]),
    "with no password": b"\xd0\xcf\x11\xe0" + bytes(500),
    "can't be read": workbook([["氏名"], ["森"]])[:-200],
    "too large": b"a" * (MAX_BYTES + 1),
    "2000 rows": "氏名\n" + "森\n" * 2002,
    "2 MB": _swollen(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_surely_is_refused_with_its_cause(cause):
    with pytest.raises(Problem) as refusal:
        read(REFUSED[cause])
    assert cause in str(refusal.value)


def test_an_update_keeps_settings_and_what_the_file_lacks(db):
    hana = add_resident(
        db,
        roster_id="0007",
        kana="はな",
        born=BORN,
        avoid=("猫",),
        consent="refused",
        archived=True,
    )
    assert statuses(db, "ID,氏名,かな,ユニット\n0007,髙橋 花,,竹") == ["updated"]
    assert get_resident(db, hana.id) == hana.model_copy(update={"name": "髙橋 花", "unit": "竹"})


def test_namesakes_without_ids_stay_two_people_and_can_get_ids_later(db):
    without_ids = "\n".join(line.partition(",")[2] for line in CLEAN.splitlines())
    assert statuses(db, without_ids) == ["added"] * 5
    assert statuses(db, without_ids) == ["unchanged"] * 5
    assert statuses(db, "氏名\n佐藤 良子\n佐藤 良子") == ["unchanged"] * 2
    before = {resident.id: resident.kana for resident in list_residents(db)}
    assert statuses(db, CLEAN) == ["updated"] * 5
    assert {resident.id: resident.kana for resident in list_residents(db)} == before


def test_ids_that_lost_their_zeros_find_their_residents_but_007_and_07_are_two(db):
    statuses(db, CLEAN)
    assert statuses(db, CLEAN.replace("\n00", "\n").replace("\n0", "\n")) == ["unchanged"] * 5
    assert statuses(db, "ID,氏名\n007,森\n07,森") == ["added"] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("氏名,ユニット\n森,竹\n佐藤 良子,竹", "Row 3: several residents are named 佐藤 良子"),
        ("ID,氏名,生年月日\n1,森,\n0007,林,1940/1/1", "Row 3: the ID 0007 belongs to 髙橋 ハナ"),
    ],
)
def test_doubt_about_who_is_meant_changes_nothing(db, text, cause):
    statuses(db, CLEAN)
    before = list_residents(db)
    with pytest.raises(Problem, match=cause):
        statuses(db, text)
    assert list_residents(db) == before


def test_an_oversized_upload_is_refused_with_the_limit(client):
    reply = client.post("/roster", data={"file": (io.BytesIO(bytes(MAX_BYTES + 1)), "a.csv")})
    assert reply.status_code == 400
    assert "2 MB" in reply.text
