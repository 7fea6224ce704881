import io
import json
import zipfile
from datetime import date
from pathlib import Path
from random import Random

import pytest

from shiritori_core.records.residents import list_residents
from shiritori_dashboard.residents.roster.dates import column_order, parse_date
from shiritori_dashboard.residents.roster.entries import read_roster
from shiritori_dashboard.residents.roster.sheets import MAX_BYTES
from shiritori_dashboard.residents.roster.workbook import MAX_UNPACKED_BYTES
from shiritori_dashboard.web.problem import Problem
from support.rosters import run, workbook

ROSTERS = Path(__file__).parent / "rosters"
EXPECTED = json.loads((ROSTERS / "expected.json").read_text("utf-8"))
GOOD = sorted(
    p for p in ROSTERS.iterdir() if not p.name.startswith(("refuse", "expected", "layouts"))
)
LAYOUTS = json.loads((ROSTERS / "layouts/expected.json").read_text("utf-8"))
CLEAN = (ROSTERS / "clean.csv").read_text("utf-8")
NO_DAYS = {"days": None}
BORN = date(1936, 3, 4)


def read(data):
    return read_roster(data.encode() if isinstance(data, str) else data, date(2026, 1, 1)).entries


def details(data):
    return [entry.details() for entry in read(data)]


@pytest.mark.parametrize("path", GOOD, ids=lambda path: path.name)
def test_each_roster_gives_the_expected_residents_and_again_changes_nothing(path, db):
    for flags, count in ((["--dry-run"], 0), ([], 5)):
        lines = run(path, "--json", *flags).stdout.splitlines()
        assert [json.loads(line) for line in lines] == [each | NO_DAYS for each in EXPECTED]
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


def test_a_surname_merged_over_a_couple_is_given_to_both():
    rows = [["姓", "名"], ["森", "一"], [None, "花"]]
    assert details(workbook(rows, merge="A2:A3")) == [{"name": "森 一"}, {"name": "森 花"}]


def test_the_row_above_the_headings_says_whose_name_and_whose_week_a_column_holds():
    assert details("氏名,,ご家族,\n姓,名,氏名,続柄\n森,花,森 一,長男") == [{"name": "森 花"}]
    assert details("氏名,,入浴,,\n姓,名,月,火,水\n森,花,○,,") == [{"name": "森 花"}]


def test_other_peoples_columns_are_not_read():
    text = "番号,ご家族氏名,利用者名,フロア,ユニット\nA-1,森 一,森 花,2階,竹"
    assert details(text) == [{"roster_id": "A-1", "name": "森 花", "unit": "竹"}]


@pytest.mark.parametrize(
    "text",
    [
        *("1936/3/4", "１９３６年３月４日（水）", "1936.03.04", "19360304", "1936-03-04 00:00:00"),
        *("S11.3.4", "s11/03/04", "昭11.3.4生", "㍼11年 3月 4日 (89歳)", "3110304", "13213"),
        *("4-Mar-1936", "March 4, 1936", "19,360,304", "19.360.304", "1.9360304E+07"),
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
    "Row 3: 花 has no surname": "姓,名\n森,一\n,花",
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
    "2000 residents": "氏名\n" + "森\n" * 2001,
    "contents are too large": _swollen(),
    "Row 2: it isn't clear what 〃": "氏名,ユニット\n森,〃",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_surely_is_refused_with_its_cause(cause):
    with pytest.raises(Problem) as refusal:
        read(REFUSED[cause])
    assert cause in str(refusal.value)


def test_an_oversized_upload_is_refused_with_the_limit(client):
    reply = client.post("/roster", data={"file": (io.BytesIO(bytes(MAX_BYTES + 1)), "a.csv")})
    assert reply.status_code == 400
    assert "2 MB" in reply.text


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_of_care_software_gives_the_expected_residents(name, db):
    lines = run(ROSTERS / "layouts" / name, "--json").stdout.splitlines()
    assert [json.loads(line) for line in lines] == [each | NO_DAYS for each in LAYOUTS[name]]


@pytest.mark.parametrize(
    "text",
    [
        "お客様番号,お客様名,お客様名（カナ）,生年月日（年齢）\n"
        "7,森 花 様,モリ ハナ サマ,1936/3/4（89歳）",
        "患者ID,漢字氏名,カナ氏名（半角）,生年月日・年齢\n7,森 花様,ﾓﾘ ﾊﾅ,S11.3.4 89歳",
        "ID（必須）,名前,元号,年,月,日\n7,森 花（もり はな）,S,11.0,3.0,4.0",
        "ID,氏名,シメイ,生年,生月,生日,入所年,月,日\n7,森 花さん,モリ ハナ,1936,03,04,2020,1,1",
        "ID,氏名,よみ,元号,年月日\n7,★森 花,★もり はな,昭和,110304",
        "ID,氏名,よみ,元号,生年月日\n7,森 花 様（入院中）,もり はな（入院中）,S,１１０３０４",
        "ID,姓,名,よみ,生年月日,\n,,,,元号,年月日\n7,【新】森,花※,もり はな,3,110304",
        "ID,氏名,よみ,元号,生年月日\n7,森 花 殿,もり はな,3,11.3.4",
        "ID,氏名,よみ,生年月日,,,\n,,,元号,年,月,日\n7,森 花,もり はな,昭和,11年,3月,4日",
        "ID,氏名,,フリガナ,,生年月日,ご家族,\n,姓,名,姓,名,,姓,名\n7,森,花,モリ,ハナ,19360304,林,一",
        "Client No,Last Name,First Name,last_name_kana,first_name_kana,DOB\n"
        "7,森,花,モリ,ハナ,13213",
        "利用者CD,被保険者番号,利用者名,氏名（旧姓）,読み,誕生日\n"
        "7,99,森 花,林 花,もり はな,1936.3.4",
    ],
    ids=range(12),
)
def test_other_headings_and_honorifics_give_the_same_resident(text):
    assert details(text) == [{"roster_id": "7", "name": "森 花", "kana": "もり はな", "born": BORN}]


JUNK = [
    *(
        "すみれユニット",
        "男性2名 女性0名",
        "作成者 森",
        "入力例",
        "【2階】",
        "さくら（9名）",
        "■ 東棟",
        "1F",
        "あ行",
    ),
    *("記入者：林", "施設長 山田", "以下余白", "計 5名", "令和8年12月1日現在", "1 / 2 ページ"),
]


@pytest.mark.parametrize(
    "row",
    [
        *JUNK,
        *(f",{text},,," for text in JUNK),
        *(
            "作成者,森",
            ",作成日,,2025/12/1",
            "男性,2名,女性,3名",
            "必須,必須,全角カナ,YYYY/MM/DD,任意",
        ),
        *("例,山田 太郎,やまだ たろう,1930/1/1,竹", "9999,（例）山田 太郎,,1930/1/1,"),
        *("9999,山田 太郎,,1930/1/1,←記入例", "0200,（空床）,,,さくら"),
    ],
)
def test_a_row_that_is_no_resident_is_skipped_wherever_it_stands(row):
    heading, first, *rest = CLEAN.splitlines()
    assert details("\n".join([heading, row, first, row, *rest, row])) == details(CLEAN)


@pytest.mark.slow
def test_a_row_unlike_the_rest_is_doubtful_unless_it_holds_a_persons_name():
    rows = ",ひまわり\n,献立 別紙\n,木村 正夫\n押印,林 一\n9,見本 太郎,,1930/1/1\n8,棟方 計子\n"
    doubtful = [entry.name for entry in read(CLEAN + rows) if entry.may_be_nobody]
    assert doubtful == ["ひまわり", "献立 別紙", "林 一", "見本 太郎"]


@pytest.mark.parametrize("honorific", ["さま", "サマ", "さん", "氏", "どの"])
def test_an_honorific_after_a_whole_name_is_dropped(honorific):
    assert [entry.name for entry in read(f"氏名\n森 花 {honorific}")] == ["森 花"]


def test_names_that_end_like_an_honorific_are_left_whole():
    names = ["森 さん", "林 正氏", "原 まさ", "たかはし ひさ", "高 あさま", "岡 君"]
    assert [entry.name for entry in read("\n".join(["氏名", *names]))] == names


def test_a_resident_is_not_skipped_for_a_remark_or_a_name_that_could_be_a_heading():
    text = "ID,氏名,備考\n1,森 花,例：刻み食\n2,かな,\n3,メイ,"
    assert [entry.name for entry in read(text)] == ["森 花", "かな", "メイ"]


def test_a_ditto_means_the_cell_above():
    text = "姓,名,ユニット\n森,一,竹\n〃,花,〃\n※ 夫婦\n林,二,同上\n原,三,梅\n岡,四,↑"
    assert [(entry.name, entry.unit) for entry in read(text)] == [
        *(("森 一", "竹"), ("森 花", "竹"), ("林 二", "竹"), ("原 三", "梅"), ("岡 四", "梅"))
    ]


@pytest.mark.parametrize("as_workbook", [False, True])
def test_exactly_2000_residents_are_read_and_their_row_numbers_are_no_ids(as_workbook):
    rows = [["名簿"], ["No.", "氏名"], *([str(n), f"森 花{n}"] for n in range(1, 2001)), ["以上"]]
    entries = read(workbook(rows) if as_workbook else "\n".join(map(",".join, rows)))
    assert (len(entries), {entry.roster_id for entry in entries}) == (2000, {None})


def with_more_xml(part, before, xml):
    source = zipfile.ZipFile(io.BytesIO(workbook([["氏名"], ["森"]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            text = source.read(name).decode()
            archive.writestr(name, text.replace(before, xml + before) if part in name else text)
    return file.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "before", "opening", "repeated", "times", "closing"),
    [
        ("sheet2", "</sheetData>", "<row>", "<c/>", 3_000_000, "</row>"),
        ("sheet2", "</sheetData>", "<row>", "<c/>", 900_000, "</row>"),
        ("styles", "</cellXfs>", "", "<xf/>", 900_000, ""),
        ("sheet2", "</sheetData>", "", '<row><c t="str"><v>a</v></c></row>', 6000, ""),
    ],
    ids=["millions of cells", "fewer cells", "styles", "rows"],
)
def test_a_small_workbook_that_would_fill_the_memory_is_refused(
    part, before, opening, repeated, times, closing
):
    with pytest.raises(Problem, match="too large"):
        read(with_more_xml(part, before, opening + repeated * times + closing))


def test_rows_that_touch_the_last_column_are_read_within_the_memory_limit():
    rows = "".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(3, 3000))
    assert details(with_more_xml("sheet2", "</sheetData>", rows)) == [{"name": "森"}]
