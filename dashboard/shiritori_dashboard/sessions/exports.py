"""A spreadsheet with a row for each person in each session and, in Excel, one for each call."""

import codecs
import csv
import re
from collections.abc import Iterator
from datetime import date, datetime
from itertools import chain
from typing import IO, Literal
from zoneinfo import ZoneInfo

from flask_babel import gettext as _
from sqlite_utils import Database

from shiritori_core.records.alerts import Alert, alerts_where
from shiritori_core.records.residents import Resident, all_residents
from shiritori_core.records.tables import get_table
from shiritori_dashboard.sessions.history import Session
from shiritori_dashboard.sessions.measures.alerts import is_undecided, stated
from shiritori_dashboard.sessions.measures.reading import own_alerts
from shiritori_dashboard.sessions.measures.tally import Tally
from shiritori_dashboard.sessions.measures.visits import (
    NOT_REFUSED,
    Selection,
    Visit,
    total,
    visits,
)
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.language import N_

Format = Literal["csv", "xlsx"]
Row = dict[str, object]  # by heading

ROSTER_ID = N_("利用者ID")
WIDTHS = {"氏名": 22, "メモ": 40, "記録ID": 35, "内容": 22, "呼び出しとお話": 30, "終わり方": 17}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_A_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")


def write_export(
    db: Database, selection: Selection, zone: ZoneInfo, file: IO[bytes], file_format: Format
) -> None:
    """Writes a row at a time, so memory doesn't grow with the years."""
    residents: dict[str | None, Resident] = {each.id: each for each in all_residents(db)}
    # Each sheet begins with a blank record. It gives the headings, even where nothing follows.
    now = datetime.now(zone)
    no_visit = Visit(Session("", now, now.date()), 0, None, Tally(played=False))
    rows = (
        _row(db, visit, residents.get(visit.resident_id), zone, selection)
        for visit in chain([no_visit], visits(db, selection, oldest_first=True))
    )
    if file_format == "csv":
        return _to_csv(rows, file)
    calls = (
        _call_row(db, alert, residents.get(alert.resident_id), zone)
        for alert in [Alert(id="", reason="help", raised_at=now), *_alerts(db, selection, zone)]
    )
    return _to_xlsx({_("記録"): rows, _("呼び出しとお話"): calls}, file)


def _row(
    db: Database, visit: Visit, resident: Resident | None, zone: ZoneInfo, selection: Selection
) -> Row:
    """Programs may read the columns by their place, so a new one goes at the end."""
    session, tally, minute = visit.session, visit.tally, visit.own_minute
    # In みんなで no answer is anybody's.
    own = {each.activity: each for each in visit.exercises if session.kind != "together"}
    words = {activity: each.words for activity, each in own.items()}
    chained = "shiritori" in own or (session.activity == "shiritori" and session.kind != "together")
    in_all, talk = total([visit]), visit.exercise("course")
    # A group's note may speak of the others, who don't belong in one resident's file.
    on_all = "" if session.kind == "solo" or selection.resident_id else session.note
    pastimes = [_(wording.ACTIVITIES[each]) for each in visit.pastimes or [session.activity]]
    return {
        N_("日付"): session.day,
        N_("開始時刻"): f"{session.started_at.astimezone(zone):%H:%M}",
        **_who(resident, _("ゲスト")),
        N_("遊び方"): _(wording.KINDS[session.kind]),
        N_("進め方"): _(wording.MODES[session.mode]),
        N_("お題"): session.theme_name,
        N_("時間（分）"): round(visit.seconds / 60, 1),
        N_("答えた言葉の数"): tally.words if chained else None,
        N_("集計した番の数"): tally.turns if chained else None,
        N_("ヒントなしの数"): tally.unaided if chained else None,
        N_("手助けの量"): tally.support,
        N_("答えるまでの秒数"): tally.answer_seconds,
        N_("終わり方"): session.ending and _(wording.ENDINGS[session.ending]),
        N_("様子"): visit.mood and _(wording.MOODS[visit.mood]),
        N_("メモ"): "\n".join(filter(None, (visit.note, on_all))),
        N_("傾向から除外"): _yes(session.excluded),
        N_("架空のデータ"): _yes(session.demo),
        N_("記録ID"): session.id,
        N_("手助けの回数"): total([visit], "shiritori").helped if chained else None,
        N_("呼び出しとお話"): _("、").join(map(_what_was_told, own_alerts(db, visit))),
        N_("遊んだ内容"): _("、").join(pastimes),
        N_("なぞなぞで答えた数"): words.get("riddles"),
        N_("ことわざで答えた数"): words.get("proverbs"),
        N_("言葉集めで挙げた数"): words.get("gathering"),
        N_("言葉集めのお題"): visit.exercise("gathering") and visit.theme_of("gathering"),
        N_("はじめの1分間の数"): minute and minute.first_minute,
        N_("1分たたずに終了"): _yes(minute and not minute.whole_minute),
        N_("テーブル"): get_table(db, session.device_id).name,
        N_("言葉の練習で答えた数"): words.get("naming"),
        **{name: in_all.outcomes[key] if own else None for key, name in wording.OUTCOMES.items()},
        N_("ヒント等のあった番"): in_all.helped if own else None,
        **{name: in_all.slips[key] if own else None for key, name in wording.SLIPS.items()},
        N_("つどいの回"): session.lesson,
        N_("問いかけの数"): talk and talk.asked,
        N_("お返事の数"): talk and talk.replied,
        **{name: visit.in_group.ratings.get(key) for key, name in wording.RATINGS.items()},
    }


def _call_row(db: Database, alert: Alert, resident: Resident | None, zone: ZoneInfo) -> Row:
    """Never the words that were heard."""
    raised, answered = alert.raised_at.astimezone(zone), alert.answered_at
    in_group = db.table("sessions").count_where("id = ? and kind != 'solo'", [alert.session_id])
    unnamed = _("グループのどなたか") if in_group else alert.session_id and _("ゲスト")
    waited = (answered - raised).total_seconds() if answered and answered >= raised else None
    return {
        N_("日付"): raised.date(),
        N_("時刻"): f"{raised:%H:%M}",
        **_who(resident, unnamed),
        N_("種類"): _("職員の呼び出し") if alert.urgency == "call" else _("気がかりなお話"),
        N_("内容"): _what_was_told(alert),
        N_("対応した時刻"): answered and f"{answered.astimezone(zone):%H:%M}",
        N_("対応した職員"): alert.answered_by,
        N_("対応までの秒数"): waited and round(waited),
        N_("確認済み"): _yes(alert.review == "confirmed"),
        N_("架空のデータ"): _yes(resident and resident.demo),
        N_("記録ID"): alert.session_id,
        N_("テーブル"): get_table(db, alert.device_id).name,
    }


def _alerts(db: Database, selection: Selection, zone: ZoneInfo) -> list[Alert]:
    condition = f"""{NOT_REFUSED} and review is not 'mistaken' and (?1 = '' or resident_id = ?1)
        and (not {selection.guests} or resident_id is null and session_id in (
            select session_id from participants seat where seat.resident_id is null))"""
    first, last = selection.first_day or date.min, selection.last_day or date.max
    found = alerts_where(db, condition, selection.resident_id or "")
    return [alert for alert in found if first <= alert.raised_at.astimezone(zone).date() <= last]


def _who(resident: Resident | None, otherwise: str | None) -> Row:
    return {
        ROSTER_ID: resident and resident.roster_id,
        N_("氏名"): resident.name if resident else otherwise,
        N_("ユニット"): resident and resident.unit,
    }


def _yes(holds: object) -> str | None:
    return _("はい") if holds else None


def _what_was_told(alert: Alert) -> str:
    what = _(wording.TOLD[key]) if (key := stated(alert)) else ""
    return str(_("%(what)s（内容は確認待ち）", what=what) if is_undecided(alert) else what)


def _to_csv(rows: Iterator[Row], file: IO[bytes]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(map(_, next(rows)))
    for row in rows:
        writer.writerow(
            f"'{value}" if isinstance(value, str) and _LIKE_A_FORMULA.match(value) else value
            for value in row.values()
        )


def _to_xlsx(sheets: dict[str, Iterator[Row]], file: IO[bytes]) -> None:
    # Imported here, because it costs the server a quarter of its memory.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def as_text(heading: str, text: str) -> object:
        text = _NOT_IN_XML.sub("", text)
        # openpyxl would make =1+1 a formula and #N/A an error, and editing 007 would make it 7.
        if heading != ROSTER_ID and not text.startswith(("=", "#")):
            return text or None
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.number_format = "s", "@"
        return cell

    workbook = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet, headings = workbook.create_sheet(title), []
        sheet.freeze_panes = "A2"
        for number, heading in enumerate(next(rows), 1):
            width = WIDTHS.get(heading, max(12, 2 * len(heading) + 2))
            sheet.column_dimensions[get_column_letter(number)].width = width
            headings.append(WriteOnlyCell(sheet, _(heading)))
            headings[-1].font = Font(bold=True)
        sheet.append(headings)
        for row in rows:
            sheet.append([as_text(k, v) if isinstance(v, str) else v for k, v in row.items()])
    workbook.save(file)
