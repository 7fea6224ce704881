"""Who a row is: on the command line, which can't ask, and in the preview, which does."""

import io
import re
from datetime import date
from html import unescape
from pathlib import Path

import pytest
from werkzeug.datastructures import MultiDict

from shiritori_core.records.residents import get_resident, list_residents
from support.dashboard import PHONE, assert_accessible
from support.played import add_resident
from support.rosters import run, workbook

CLEAN = (Path(__file__).parent / "rosters/clean.csv").read_text("utf-8")
HEADING = "ID,氏名,ふりがな,生年月日\n"


@pytest.fixture
def imported(tmp_path, db):
    def import_text(text):
        (tmp_path / "roster.csv").write_text(text, "utf-8")
        return run(tmp_path / "roster.csv")

    return import_text


@pytest.fixture
def hana(db):
    born = date(1936, 3, 4)
    return add_resident(db, roster_id="0003", kana="たかはし はな", born=born, consent="refused")


@pytest.mark.parametrize(
    "row",
    [
        "3,髙橋 ハナ,たかはし はな,1936/3/5",
        "3,高橋 ハナ,,",
        "0003,髙橋 花,たかはし はな,",
        "0003,木村 ハナ,きむら はな,1936/3/4",
        ",高橋はな,,1936/3/4",
        ",高橋 ハナ 様,タカハシ ハナ,",
    ],
)
def test_a_corrected_row_updates_its_resident_and_keeps_her_id_and_consent(db, imported, hana, row):
    assert imported(HEADING + row).stdout.endswith("1 updated.\n")
    [resident] = list_residents(db)
    assert (resident.id, resident.roster_id, resident.consent) == (hana.id, "0003", "refused")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0003,木村 正夫,きむら まさお,", "the ID 0003 belongs to 髙橋 ハナ"),
        ("0003,髙橋 正夫,,", "the ID 0003 belongs to"),
        ("0003,髙橋 ハル,たかはし はる,1936/3/4", "the ID 0003 belongs to"),
        ("0003,髙橋 ハナ,,1941/11/20", "the ID 0003 belongs to"),
        (",髙橋 ハナ,たかはし はな,1936/3/5", "may be 髙橋 ハナ"),
        (",高橋 ハナ,,", "may be 髙橋 ハナ"),
        ("0040,髙橋 ハナ,,1936/3/4", "may be 髙橋 ハナ"),
        (",鷹橋 ハナ,,1936/3/4", "may be 髙橋 ハナ"),
        (",たかはし はな,,", "may be 髙橋 ハナ"),
        (",森 一,,1930/1/1", "same name and date of birth as row 2"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_line_and_changes_nothing(
    db, imported, hana, row, cause
):
    before = list(db.conn.iterdump())
    result = imported(f"{HEADING},森 一,もり はじめ,1930/1/1\n{row}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Row 3" in result.stderr and cause in result.stderr
    assert list(db.conn.iterdump()) == before


@pytest.mark.parametrize(
    "row", ["0004,髙橋 ハル,たかはし はる,1938/7/9", ",髙橋 ハナ,,1941/11/20", "3,森 一,,"]
)
def test_someone_else_is_added_without_a_question(db, imported, hana, row):
    assert imported(HEADING + row).stdout.endswith("1 added.\n")
    assert get_resident(db, hana.id) == hana


@pytest.mark.parametrize(
    ("recorded", "listed"),
    [
        ("渡邉 惠", "渡辺 恵"),
        ("𠮷澤 ヱイ", "吉沢 えい"),
        ("齋藤 德藏", "斉藤 徳蔵"),
        ("森 一 様", "森 一"),
    ],
)
def test_old_and_new_forms_of_a_name_are_one_name(db, imported, recorded, listed):
    add_resident(db, recorded, roster_id="1")
    assert imported(f"ID,氏名\n1,{listed}").stdout.endswith("1 updated.\n")


def test_an_update_keeps_settings_and_what_the_file_lacks(db, imported):
    hana = add_resident(db, roster_id="7", kana="はな", avoid=("猫",), archived=True)
    imported("ID,氏名,かな,ユニット\n7,高橋 ハナ,,竹")
    assert get_resident(db, hana.id) == hana.model_copy(update={"name": "高橋 ハナ", "unit": "竹"})


def test_namesakes_without_ids_stay_two_people_and_can_get_ids_later(db, imported):
    without_ids = "\n".join(line.partition(",")[2] for line in CLEAN.splitlines())
    assert imported(without_ids).stdout.endswith("5 added.\n")
    assert imported(without_ids).stdout.endswith("5 unchanged.\n")
    assert imported("氏名\n佐藤 良子\n佐藤 良子").stdout.endswith("2 unchanged.\n")
    assert "Row 2: several residents are named" in imported("氏名,ユニット\n佐藤 良子,竹").stderr
    before = {resident.id: resident.kana for resident in list_residents(db)}
    assert imported(CLEAN).stdout.endswith("5 updated.\n")
    assert {resident.id: resident.kana for resident in list_residents(db)} == before


def test_two_rows_that_could_each_be_one_resident_are_not_settled_by_their_order(db, imported):
    add_resident(db, "森 花")
    assert "Row 2: several" in imported("氏名,生年月日\n森 花,1930/1/1\n森 花,1941/5/6").stderr


def test_ids_that_lost_their_zeros_find_their_residents_but_007_and_07_are_two(imported):
    imported(CLEAN)
    dropped = CLEAN.replace("\n00", "\n").replace("\n0", "\n")
    assert imported(dropped).stdout.endswith("5 unchanged.\n")
    assert imported("ID,氏名\n007,森\n07,森").stdout.endswith("2 added.\n")


def preview(client, data):
    data = data.encode() if isinstance(data, str) else data
    return client.post("/roster", data={"file": (io.BytesIO(data), "roster")}).text


def send(client, page, path="/roster/import", **changed):
    """The preview's form as a browser would send it. In `changed`, row_2 stands for row-2."""
    form = MultiDict()
    for tag in re.findall(r"<input [^>]*>", page[page.index('id="review"') :].split("</form>")[0]):
        if "hidden" in tag or "checked" in tag:
            form.add(*map(unescape, re.search(r'name="(.*?)" value="(.*?)"', tag).groups()))
    for name, options in re.findall(r'<select [^>]*name="(.*?)">(.*?)</select>', page, re.S):
        form[name] = "".join(re.findall(r'value="([^"]*)" selected', options))
    for name, value in changed.items():
        form.setlist(re.sub(r"_(?=\d)", "-", name), value if isinstance(value, list) else [value])
    return client.post(path, data=form, follow_redirects=True).text


def roster_ids(db):
    return {resident.name: resident.roster_id for resident in list_residents(db)}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("new", {"髙橋 ハナ": "0003", "木村 正夫": None}),
        ("out", {"髙橋 ハナ": "0003"}),
        ("same", {"木村 正夫": "0003"}),
    ],
)
def test_staff_settle_a_row_whose_id_is_someone_elses(client, db, hana, answer, expected):
    page = preview(client, HEADING + "0003,木村 正夫,きむら まさお,")
    assert "取り込みました" not in send(client, page)
    assert list_residents(db) == [hana]
    send(client, page, row_2=hana.id if answer == "same" else answer)
    assert roster_ids(db) == expected


def test_two_residents_may_exchange_ids_but_one_cannot_be_two_rows(client, db, hana):
    mori = add_resident(db, "森 一", roster_id="0004")
    page = preview(client, "ID,氏名\n0004,髙橋 ハナ\n0003,森 一")
    assert "両方で" in send(client, page, row_2=hana.id, row_3=hana.id)
    send(client, page, row_2=hana.id, row_3=mori.id)
    assert [get_resident(db, each.id).roster_id for each in (hana, mori)] == ["0004", "0003"]


def test_a_preview_that_is_no_longer_true_imports_nothing_and_keeps_the_ticks(client, db):
    page = preview(client, "ID,氏名\n1,森 一\n2,林 二\n3,原 三")
    add_resident(db, "岡 四", roster_id="1")
    again = send(client, page, ticked=["2", "3"])
    assert "まだ取り込んでいません" in again and roster_ids(db) == {"岡 四": "1"}
    send(client, again, row_2="out")
    assert roster_ids(db) == {"岡 四": "1", "林 二": "2"}


def test_rows_that_cannot_be_read_are_left_out_only_when_staff_say_so(client, db):
    page = preview(client, "氏名,生年月日\n森 一,1930/1/1\n林 二,1930/2/30")
    assert "3行目：生年月日" in send(client, page) and not list_residents(db)
    send(client, page, without_faults="on")
    assert roster_ids(db) == {"森 一": None}


def test_staff_choose_one_of_several_sheets(client, db):
    page = preview(client, workbook([["氏名"], ["森 一"]], [["名前", "ID"], ["林 二", "5"]]))
    assert "シートが複数" in page
    send(client, send(client, page, "/roster", sheet="0"))
    assert roster_ids(db) == {"森 一": None}


def test_a_file_without_headings_loses_no_row(client, db):
    page = preview(client, "101;森 一\n102;林 二")
    send(client, send(client, page, "/roster", column_0="id", column_1="name"))
    assert roster_ids(db) == {"森 一": "101", "林 二": "102"}


@pytest.mark.slow
def test_2000_residents_pass_through_the_preview(client, db):
    send(client, preview(client, "ID,氏名\n" + "".join(f"{n},森 花\n" for n in range(2000))))
    assert len(list_residents(db)) == 2000


def test_on_a_phone_staff_choose_columns_settle_a_row_untick_another_and_merge(page, db, hana):
    text = "名簿\n整理,呼び名,部屋\n0003,木村 正夫,1\n0004,森 一,2\n0005,林 二,3"
    page.set_viewport_size(PHONE)
    page.goto("/roster")
    page.set_input_files(
        "#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    page.get_by_role("button", name="内容を確かめる").click()
    page.get_by_label("整理").select_option("id")
    page.get_by_label("呼び名").select_option("name")
    page.get_by_role("button", name="読み直す").click()
    page.get_by_label("新しい方として追加する").check()
    page.get_by_role("checkbox", name="林 二").uncheck()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert_accessible(page)
    page.get_by_role("button", name="この内容で取り込む").dblclick()
    page.wait_for_url("**/consent")
    assert roster_ids(db) == {"髙橋 ハナ": "0003", "木村 正夫": None, "森 一": "0004"}
    page.goto(f"/residents/{hana.id}/edit")
    page.get_by_role("link", name="重複した登録をまとめる").click()
    page.select_option("#duplicate", label="木村 正夫")
    page.get_by_role("button", name="見くらべる").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="ひとりにまとめる").click()
    page.wait_for_url(f"**/{hana.id}")
    assert len(list_residents(db)) == 2
