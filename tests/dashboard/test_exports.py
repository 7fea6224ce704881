import csv
import io
import os
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from shiritori_core.records.alerts import Alert, save_alert
from shiritori_dashboard.cli import main
from shiritori_dashboard.sessions.measures.alerts import review_alert
from support.played import (
    A_MORNING,
    JAPAN,
    add_resident,
    add_session,
    annotate_session,
    device,
    said,
)


def export(path, *options):
    return CliRunner().invoke(main, ["export", "--out", str(path), *options])


def csv_rows(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def awkward(db):
    for roster_id, name in (("007", "髙橋 ハナ"), ("07", "𠮷田 <script>"), ("-1", "=1+1")):
        resident = add_resident(db, name, roster_id=roster_id, unit="#N/A")
        session = add_session(db, [resident], [device(), said()], theme_name="@SUM(1)")
        annotate_session(db, session, "calm", '+1,"\x07\n2行目')


def test_in_excel_names_are_intact_and_ids_stay_distinct_text(awkward, tmp_path):
    assert export(tmp_path / "a.XLSX").exit_code == 0
    _, *rows = load_workbook(io.BytesIO((tmp_path / "a.XLSX").read_bytes())).active
    assert [[cell.value for cell in row[2:5]] for row in rows] == [
        ["007", "髙橋 ハナ", "#N/A"],
        ["07", "𠮷田 <script>", "#N/A"],
        ["-1", "=1+1", "#N/A"],
    ]
    assert {cell.data_type for row in rows for cell in row[2:8]} == {"s"}
    assert (rows[0][0].value.date(), rows[0][2].number_format) == (A_MORNING.date(), "@")
    assert rows[0][16].value == '+1,"\n2行目'


def test_in_csv_nothing_becomes_a_formula(awkward, tmp_path):
    export(tmp_path / "a.csv")
    rows = csv_rows((tmp_path / "a.csv").read_bytes())
    assert [row["氏名"] for row in rows] == ["髙橋 ハナ", "𠮷田 <script>", "'=1+1"]
    assert [row["利用者ID"] for row in rows] == ["007", "07", "'-1"]
    assert (rows[0]["お題"], rows[0]["メモ"]) == ("'@SUM(1)", "'+1,\"\x07\n2行目")
    assert (rows[0]["ヒントなしの数"], rows[0]["答えるまでの秒数"]) == ("1", "4.0")


def test_by_resident_and_date_and_with_no_figures_from_playing_together(db, client):
    hana = add_resident(db)
    for days in range(4):
        turns = [device(), said(position=None)]
        session = add_session(db, [hana, None], turns, A_MORNING + timedelta(days), "together")
        annotate_session(db, session, None, "ほかの方のこと")
    with client.get(
        f"/sessions/export.csv?resident={hana.id}&from=2025-05-15&to=2025-05-16"
    ) as got:
        rows = csv_rows(got.data)
    assert [(row["日付"], row["氏名"], row["答えた言葉の数"], row["メモ"]) for row in rows] == [
        ("2025-05-15", hana.name, "", ""),
        ("2025-05-16", hana.name, "", ""),
    ]
    assert db["access_log"].count_where("action = 'exported' and resident_id = ?", [hana.id]) == 1


def test_the_second_sheet_has_the_calls_and_worries_that_stand(db, client):
    hana = add_resident(db, "=1+1", roster_id="007", consent="given")
    refuser = add_resident(db, "森", consent="refused")
    solo, guests = (add_session(db, [who], [device()]) for who in (hana, None))
    group = add_session(db, [hana, add_resident(db, "林")], [device()], kind="together")
    early = A_MORNING.replace(hour=8)  # still the day before in UTC
    answer = {"answered_at": early + timedelta(seconds=75), "answered_by": "=森"}
    for number, (reason, session, who, review, details) in enumerate(
        [
            ("toilet", solo, hana, None, answer | {"said": "おしっこ", "source": "spoken"}),
            ("sadness", solo, hana, "confirmed", {"urgency": "note"}),
            ("despair", solo, hana, None, {}),
            ("pain", solo, hana, "mistaken", {}),
            ("unwell", None, refuser, None, {}),
            ("home", guests, None, None, {}),
            ("help", group, None, None, {}),
        ]
    ):
        whose = {"session_id": session, "resident_id": who and who.id}
        raised = early + timedelta(number)
        save_alert(db, Alert(id=reason, reason=reason, raised_at=raised, **whose, **details))
        review_alert(db, reason, review)

    def calls(query=""):
        with client.get(f"/sessions/export.xlsx?{query}") as got:
            _, *rows = load_workbook(io.BytesIO(got.data)).worksheets[1]
        assert "f" not in {cell.data_type for row in rows for cell in row}
        return [[cell.value for cell in row] for row in rows]

    first, *rest = calls()
    assert first == [
        datetime.fromisoformat("2025-05-14"), "08:05", "007", "=1+1", None,
        "職員の呼び出し", "トイレ", "08:06", "=森", 75, None, None, solo, None,
    ]  # fmt: skip
    assert [(row[3], row[6]) for row in rest] == [
        ("=1+1", "さみしさ・気落ち"),
        ("=1+1", "呼び出し（内容は確認待ち）"),
        ("ゲスト", "呼び出し"),
        ("グループのどなたか", "呼び出し"),
    ]
    assert calls(f"resident={hana.id}") == [first, *rest[:2]]
    assert calls("resident=guest") == [rest[2]]
    assert calls("from=2025-05-14&to=2025-05-14") == [first]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.pdf", [], ".csv or .xlsx"),
        ("nowhere/a.csv", [], "Cannot write"),
        ("a.csv", ["--resident", "9"], "No resident has the ID"),
        ("a.csv", ["--from", "2025-02-01", "--to", "2025-01-01"], "later than"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, name, options, cause):
    result = export(tmp_path / name, *options)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not (tmp_path / name).exists()


@pytest.mark.slow
def test_eight_in_the_morning_in_japan_is_that_day_whatever_the_machines_zone(db, client, tmp_path):
    hana = add_resident(db)
    session = add_session(db, [hana], [device(), said()], datetime(2025, 6, 1, 8, tzinfo=JAPAN))
    command = [sys.executable, "-m", "shiritori_dashboard", "export", "--out", tmp_path / "a.csv"]
    subprocess.run(command, env=os.environ | {"TZ": "America/Los_Angeles"}, check=True)
    [row] = csv_rows((tmp_path / "a.csv").read_bytes())
    assert (row["日付"], row["開始時刻"]) == ("2025-06-01", "08:00")
    assert "6月1日（日）8:00から" in client.get(f"/sessions/{session}").text
    assert "しりとりだより" in client.get(f"/letters/{hana.id}?month=2025-06").text
    assert "しりとりだより" not in client.get(f"/letters/{hana.id}?month=2025-05").text
