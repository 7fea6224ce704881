"""A spreadsheet with a row for each person in each session and, in Excel, one for each call."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import IO, Literal
from zoneinfo import ZoneInfo

from flask_babel import gettext as _
from sqlite_utils import Database

from shiritori_core.records.alerts import Alert
from shiritori_core.records.residents import Resident, all_residents
from shiritori_core.records.tables import get_table, table_of_session
from shiritori_dashboard.sessions.measures.alerts import is_undecided, standing_alerts, stated
from shiritori_dashboard.sessions.measures.reading import own_alerts
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, visits
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.language import N_

Format = Literal["csv", "xlsx"]
Value = str | int | float | date | None
Sheet = tuple[dict[str, int], Iterable[list[Value]]]  # its columns and its rows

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
    N_("テーブル"): 16,
    N_("言葉の練習で答えた数"): 22,
    # These are of all the session's activities.
    **dict.fromkeys(wording.OUTCOMES.values(), 16),
    N_("ヒント等のあった番"): 20,
    **dict.fromkeys(wording.SLIPS.values(), 16),
    N_("つどいの回"): 12,
    N_("問いかけの数"): 14,
    N_("お返事の数"): 12,
    **dict.fromkeys(wording.RATINGS.values(), 14),
}
CALL_COLUMNS = {
    N_("日付"): 12,
    N_("時刻"): 10,
    N_("利用者ID"): 11,
    N_("氏名"): 22,
    N_("ユニット"): 12,
    N_("種類"): 12,
    N_("内容"): 22,
    N_("対応した時刻"): 14,
    N_("対応した職員"): 16,
    N_("対応までの秒数"): 16,
    N_("確認済み"): 11,
    N_("架空のデータ"): 14,
    N_("記録ID"): 35,
    N_("テーブル"): 16,
}
ID_COLUMN = 2  # on both sheets

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_A_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")


def write_export(
    db: Database, selection: Selection, zone: ZoneInfo, file: IO[bytes], file_format: Format
) -> None:
    """Writes a row at a time, so memory doesn't grow with the years."""
    residents = {resident.id: resident for resident in all_residents(db)}
    rows = (
        _row(db, visit, residents.get(visit.resident_id or ""), zone, selection)
        for visit in visits(db, selection, oldest_first=True)
    )
    if file_format == "csv":
        _to_csv(rows, file)
    else:
        calls = _call_rows(db, selection, residents, zone)
        _to_xlsx({_("記録"): (COLUMNS, rows), _("呼び出しとお話"): (CALL_COLUMNS, calls)}, file)


def _row(
    db: Database, visit: Visit, resident: Resident | None, zone: ZoneInfo, selection: Selection
) -> list[Value]:
    session, tally = visit.session, visit.tally
    # These are shiritori's, and stay empty where it wasn't played.
    figures = (tally.words, tally.turns, tally.unaided, tally.support, tally.answer_seconds)
    chain = visit.exercise("shiritori")
    measured = (chain or session.activity == "shiritori") and session.kind != "together"
    # A group's note may speak of the others, who don't belong in one resident's file.
    on_all = "" if session.kind == "solo" or selection.resident_id else session.note
    return [
        session.day,
        f"{session.started_at.astimezone(zone):%H:%M}",
        resident.roster_id if resident else None,
        resident.name if resident else _("ゲスト"),
        resident.unit if resident else None,
        _(wording.KINDS[session.kind]),
        _(wording.MODES[session.mode]),
        session.theme_name,
        round(visit.seconds / 60, 1),
        *(figure if measured else None for figure in figures),
        _(wording.ENDINGS[session.ending]) if session.ending else None,
        _(wording.MOODS[visit.mood]) if visit.mood else None,
        "\n".join(filter(None, (visit.note, on_all))),
        _("はい") if session.excluded else None,
        _("はい") if session.demo else None,
        session.id,
        (chain.helped if chain else 0) if measured else None,
        _("、").join(map(_what_was_told, own_alerts(db, visit))),
        _("、").join(_(wording.ACTIVITIES[each]) for each in visit.pastimes or [session.activity]),
        *_exercises(visit),
        table_of_session(db, session.id).name or None,
        _answered(visit, "naming"),
        *_turns_and_slips(visit),
        *_lesson(visit),
    ]


def _exercises(visit: Visit) -> list[Value]:
    minute = visit.own_minute
    return [
        *(_answered(visit, each) for each in ("riddles", "proverbs", "gathering")),
        visit.theme_of("gathering") if "gathering" in visit.activities else None,
        minute.first_minute if minute else None,
        _("はい") if minute and not minute.whole_minute else None,
    ]


def _answered(visit: Visit, activity: str) -> int | None:
    exercise = visit.exercise(activity)
    return exercise.words if exercise and visit.session.kind != "together" else None


def _turns_and_slips(visit: Visit) -> list[Value]:
    played = visit.exercises
    counts = [
        *(sum(each.outcomes[outcome] for each in played) for outcome in wording.OUTCOMES),
        sum(each.helped for each in played),
        *(sum(each.slips[slip] for each in played) for slip in wording.SLIPS),
    ]
    return [count if played and visit.session.kind != "together" else None for count in counts]


def _lesson(visit: Visit) -> list[Value]:
    talk, ratings = visit.exercise("course"), visit.in_group.ratings
    return [
        visit.session.lesson,
        talk.asked if talk else None,
        talk.replied if talk else None,
        *(ratings.get(name) for name in wording.RATINGS),
    ]


def _what_was_told(alert: Alert) -> str:
    what = _(wording.TOLD[key]) if (key := stated(alert)) else ""
    return str(_("%(what)s（内容は確認待ち）", what=what) if is_undecided(alert) else what)


def _call_rows(
    db: Database, selection: Selection, residents: dict[str, Resident], zone: ZoneInfo
) -> Iterator[list[Value]]:
    """Never the words that were heard."""
    for alert, in_group in standing_alerts(db, selection, zone):
        resident = residents.get(alert.resident_id or "")
        raised, answered = alert.raised_at.astimezone(zone), alert.answered_at
        unnamed = alert.session_id and (_("グループのどなたか") if in_group else _("ゲスト"))
        yield [
            raised.date(),
            f"{raised:%H:%M}",
            resident.roster_id if resident else None,
            resident.name if resident else unnamed,
            resident.unit if resident else None,
            _("職員の呼び出し") if alert.urgency == "call" else _("気がかりなお話"),
            _what_was_told(alert),
            f"{answered.astimezone(zone):%H:%M}" if answered else None,
            alert.answered_by,
            round((answered - raised).total_seconds()) if answered and answered >= raised else None,
            _("はい") if alert.review == "confirmed" else None,
            _("はい") if resident and resident.demo else None,
            alert.session_id,
            get_table(db, alert.device_id).name or None,
        ]


def _to_csv(rows: Iterable[list[Value]], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(map(_, COLUMNS))
    for row in rows:
        writer.writerow(
            f"'{value}" if isinstance(value, str) and _LIKE_A_FORMULA.match(value) else value
            for value in row
        )


def _to_xlsx(sheets: dict[str, Sheet], file: IO[bytes]) -> None:
    # Imported here, because it costs the server a quarter of its memory.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)

    def as_text(column: int, text: str) -> object:
        text = _NOT_IN_XML.sub("", text)
        # openpyxl would make =1+1 a formula and #N/A an error, and editing 007 would make it 7.
        if column != ID_COLUMN and not text.startswith(("=", "#")):
            return text or None
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for title, (columns, rows) in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, width in enumerate(columns.values(), 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        headings = [WriteOnlyCell(sheet, _(heading)) for heading in columns]
        for heading in headings:
            heading.font = Font(bold=True)
        sheet.append(headings)
        for row in rows:
            sheet.append([as_text(i, v) if isinstance(v, str) else v for i, v in enumerate(row)])
    workbook.save(file)
