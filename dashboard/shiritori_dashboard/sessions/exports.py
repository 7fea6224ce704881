"""Sessions as a spreadsheet, with a row for each person who took part."""

import codecs
import csv
import re
from collections.abc import Iterable
from datetime import date
from typing import IO, Literal
from zoneinfo import ZoneInfo

from flask_babel import gettext as _
from sqlite_utils import Database

from shiritori_core.records.residents import Resident, list_residents
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits
from shiritori_dashboard.sessions.reading import own_alerts
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.language import N_

Format = Literal["csv", "xlsx"]
Value = str | int | float | date | None

# Each heading, with its column's width in characters.
COLUMNS = {
    N_("日付"): 12,
    N_("開始時刻"): 10,
    N_("利用者ID"): 11,
    N_("氏名"): 18,
    N_("ユニット"): 12,
    N_("遊び方"): 10,
    N_("進め方"): 13,
    N_("お題"): 14,
    N_("時間（分）"): 11,
    N_("答えた言葉の数"): 16,
    N_("集計した番の数"): 16,
    N_("ヒントなしの数"): 16,
    N_("手助けの量"): 12,
    N_("答えるまでの秒数"): 18,
    N_("終わり方"): 17,
    N_("様子"): 14,
    N_("メモ"): 40,
    N_("傾向から除外"): 14,
    N_("架空のデータ"): 14,
    N_("記録ID"): 35,
    N_("手助けの回数"): 14,
    N_("呼び出しとお話"): 30,
    N_("遊んだ内容"): 22,
    N_("なぞなぞで答えた数"): 20,
    N_("ことわざで答えた数"): 20,
    N_("言葉集めで挙げた数"): 20,
    N_("言葉集めのお題"): 16,
    N_("はじめの1分間の数"): 20,
    N_("1分たたずに終了"): 18,
}
ID_COLUMN = 2

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_A_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")


def write_export(
    db: Database, selection: Selection, zone: ZoneInfo, file: IO[bytes], file_format: Format
) -> None:
    """Writes a row at a time, so memory doesn't grow with the years."""
    everyone = (*list_residents(db), *list_residents(db, archived=True))
    residents = {resident.id: resident for resident in everyone}
    rows = (
        _row(db, visit, residents.get(visit.resident_id or ""), zone, selection)
        for visit in visits(db, selection, oldest_first=True)
    )
    (_to_csv if file_format == "csv" else _to_xlsx)(rows, file)


def _row(
    db: Database, visit: Visit, resident: Resident | None, zone: ZoneInfo, selection: Selection
) -> list[Value]:
    session, tally = visit.session, visit.tally
    # These are shiritori's, and stay empty where it wasn't played.
    figures = (tally.words, tally.turns, tally.unaided, tally.support, tally.answer_seconds)
    chained = session.activity == "shiritori" or "shiritori" in visit.activities
    measured = chained and session.kind != "together"
    # A group's note may speak of the others, who don't belong in one resident's file.
    about_others = session.kind != "solo" and selection.resident_id
    return [
        session.day,
        f"{session.started_at.astimezone(zone):%H:%M}",
        resident.roster_id if resident else None,
        resident.name if resident else _("ゲスト"),
        resident.unit if resident else None,
        _(wording.KINDS[session.kind]),
        _(wording.MODES[session.mode]),
        session.theme_name,
        round(session.seconds / 60, 1),
        *(figure if measured else None for figure in figures),
        _(wording.ENDINGS[session.ending]) if session.ending else None,
        _(wording.MOODS[session.mood]) if session.mood else None,
        None if about_others else session.note,
        _("はい") if session.excluded else None,
        _("はい") if session.demo else None,
        session.id,
        tally.helped if measured else None,
        _("、").join(_(wording.REASON_NAMES[alert.reason]) for alert in own_alerts(db, visit)),
        _("、").join(
            _(wording.ACTIVITIES[each]) for each in visit.activities or [session.activity]
        ),
        *_exercises(visit),
    ]


def _exercises(visit: Visit) -> list[Value]:
    played = map(visit.exercise, ("riddles", "proverbs", "gathering"))
    minute = visit.own_minute
    return [
        *(each.words if each and visit.session.kind != "together" else None for each in played),
        visit.theme_of("gathering") if "gathering" in visit.activities else None,
        minute.first_minute if minute else None,
        _("はい") if minute and not minute.whole_minute else None,
    ]


def _to_csv(rows: Iterable[list[Value]], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(map(_, COLUMNS))
    for row in rows:
        writer.writerow(
            f"'{value}" if isinstance(value, str) and _LIKE_A_FORMULA.match(value) else value
            for value in row
        )


def _to_xlsx(rows: Iterable[list[Value]], file: IO[bytes]) -> None:
    # Imported here, because it costs the server a quarter of its memory.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(_("記録"))
    sheet.freeze_panes = "A2"
    for number, width in enumerate(COLUMNS.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    headings = [WriteOnlyCell(sheet, _(heading)) for heading in COLUMNS]
    for heading in headings:
        heading.font = Font(bold=True)
    sheet.append(headings)

    def as_text(column: int, text: str) -> object:
        text = _NOT_IN_XML.sub("", text)
        # openpyxl would make =1+1 a formula and #N/A an error, and editing 007 would make it 7.
        if column != ID_COLUMN and not text.startswith(("=", "#")):
            return text or None
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append([as_text(i, v) if isinstance(v, str) else v for i, v in enumerate(row)])
    workbook.save(file)
