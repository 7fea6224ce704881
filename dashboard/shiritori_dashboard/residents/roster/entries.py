"""From a roster's rows to the people that it lists."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from shiritori_core.records.residents import MAX_NAME
from shiritori_dashboard.residents.roster import dates, weekdays
from shiritori_dashboard.residents.roster.cells import is_kana, tidy, tidy_kana
from shiritori_dashboard.residents.roster.headings import SIDE_FIELDS
from shiritori_dashboard.residents.roster.layout import Layout, likeliest_layout
from shiritori_dashboard.residents.roster.leavers import under_leavers_title, why_left
from shiritori_dashboard.residents.roster.lines import DITTO, Line, cell_text, lines_of
from shiritori_dashboard.residents.roster.people import doubtful_rows, names_nobody
from shiritori_dashboard.residents.roster.sheets import MAX_RESIDENTS, Row, read_sheets, too_large
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

DETAILS = ("roster_id", "name", "kana", "born", "unit", "days", "other_days")

_DAMAGED = re.compile(r"\ufffd|^#(N/A|[A-Z/0]+[!?]|#+)$|^\d(\.\d+)?[Ee]\+\d+$")

NO_ROWS = N_("%(row)d行目の見出しの下に、名前が1つもありません。")
OPEN_QUOTE = N_("%(row)d行目：引用符が閉じられていません。")
TOO_WIDE = N_("%(row)d行目：見出しより列が多くなっています。余分な区切りがないか確かめてください。")
TWO_COLUMNS = N_("%(row)d行目：「%(text)s」の列が複数あり、内容が違います。1つにしてください。")
NO_NAME = N_("%(row)d行目：名前がありません。")
NO_SURNAME = N_("%(row)d行目：「%(name)s」さんの姓がありません。")
LONE_DITTO = N_("%(row)d行目：「%(text)s」が何を指すか分かりません。省略せずに書いてください。")
TOO_LONG = N_("%(row)d行目：「%(text)s…」は長すぎます。%(most)d文字までです。")
GARBLED = N_(
    "%(row)d行目：「%(text)s」は、文字化けか Excel の表示の崩れのようです。"
    "元の名簿を確かめて、.xlsx で保存してください。"
)
NOT_KANA = N_("%(row)d行目：ふりがな「%(text)s」に、かな以外の文字があります。")
NO_DATE = N_(
    "%(row)d行目：生年月日「%(text)s」を1つの日付として読めません。"
    "1936/3/4 か 昭和11年3月4日 の形にしてください。"
)
NO_BIRTHDAY = N_("%(row)d行目：生年月日「%(text)s」が、未来か1900年より前になっています。")
SAME_ID = N_("%(row)d行目：ID「%(id)s」が %(first)d行目と重複しています。")
UNREAD_DAYS = N_("%(row)d行目：利用曜日「%(text)s」は、毎週の曜日としては取り込みません。")


class Entry(NamedTuple):
    """What the file lacks is None, and leaves what is on record alone."""

    row: int
    roster_id: str | None
    name: str
    kana: str | None
    born: date | None
    unit: str | None
    days: weekdays.Days | None = None
    other_days: str = ""
    may_be_nobody: bool = False

    def details(self) -> dict[str, object]:
        details = {field: value for field in DETAILS if (value := getattr(self, field))}
        says_all = self.days or weekdays.is_not_weekly(self.other_days)
        return {"days": (), "other_days": ""} | details if says_all else details


class Leaver(NamedTuple):
    entry: Entry
    why: Problem


class Roster(NamedTuple):
    layout: Layout
    entries: list[Entry]
    leavers: list[Leaver]
    skipped: list[Row]  # examples, titles, totals, notes and vacant rooms
    faults: list[Problem]  # one for each row that can't be read
    unread_days: list[Problem]  # these rows are imported all the same, without their days

    @property
    def unused_headings(self) -> list[str]:
        used = {column for found in self.layout.columns.values() for column in found}
        headings = enumerate(map(tidy, self.layout.heading.cells))
        return [heading for column, heading in headings if heading and column not in used]


def read_roster(data: bytes, today: date) -> Roster:
    """With nobody to ask, whatever can't be read is a refusal."""
    roster = read_rows(likeliest_layout(read_sheets(data)), today)
    if roster.faults:
        raise roster.faults[0]
    return roster


def read_rows(layout: Layout, today: date) -> Roster:
    if layout.doubt:
        raise layout.doubt
    if layout.sheet.open_quote:
        raise Problem(OPEN_QUOTE, row=layout.sheet.rows[-1].number)
    roster = Roster(layout, [], [], [], [], [])
    listed, under_title = [], False
    for line in lines_of(layout):
        if names_nobody(line, today) and not _DAMAGED.search(line.name):
            roster.skipped.append(line.row)
            if len(filled := list(filter(None, map(tidy, line.row.cells)))) == 1:
                under_title = under_leavers_title(filled[0], under_title)
        elif why := why_left(line, layout, under_title, today):
            entry = Entry(line.row.number, None, line.name, None, None, None)
            with suppress(Problem):  # The details only help to find them on record.
                entry = _entry(line, None, today)
            roster.leavers.append(Leaver(entry, why))
        else:
            listed.append(line)
    if len(listed) > MAX_RESIDENTS:
        raise too_large()
    if not listed and not roster.leavers:
        raise Problem(NO_ROWS, row=layout.heading.number)
    order = dates.column_order(line.born for line in listed)
    rows_by_id: dict[str, int] = {}
    read: dict[Entry, Line] = {}
    for line in listed:
        try:
            _check_cells(line, layout)
            entry = _entry(line, order, today)
            if entry.roster_id and rows_by_id.setdefault(entry.roster_id, entry.row) != entry.row:
                raise line.problem(SAME_ID, id=entry.roster_id, first=rows_by_id[entry.roster_id])
            read[entry] = line
            if line.days and not entry.days:
                roster.unread_days.append(line.problem(UNREAD_DAYS, line.days))
        except Problem as fault:
            roster.faults.append(fault)
    doubtful = doubtful_rows(list(read.values()), today)
    roster.entries.extend(entry._replace(may_be_nobody=entry.row in doubtful) for entry in read)
    return roster


def _check_cells(line: Line, layout: Layout) -> None:
    width = len(layout.heading.cells)
    if layout.sheet.title is None and width and "".join(line.row.cells[width:]).strip():
        raise line.problem(TOO_WIDE)
    for field, columns in layout.columns.items():
        # 生年月日（西暦） and 生年月日（和暦） are one date; two columns of 氏名 may be two people.
        texts = {cell_text(line.row, column) for column in columns} - {""}
        headings = {tidy(layout.heading.cell(column)) for column in columns}
        if field not in SIDE_FIELDS and len(texts) > 1 and len(headings) == 1:
            raise line.problem(TWO_COLUMNS, headings.pop())
    if not line.name:
        raise line.problem(NO_NAME)
    if not (line.fields["name"] or line.fields["surname"] or " " in line.name):
        raise line.problem(NO_SURNAME)
    for text in (
        line.fields["id"],
        line.name.split()[0],
        line.kana,
        line.born,
        line.fields["unit"],
    ):
        if DITTO.fullmatch(text):
            raise line.problem(LONE_DITTO, text)


def _entry(line: Line, order: dates.Order | None, today: date) -> Entry:
    roster_id, kana, unit = line.roster_id, tidy_kana(line.kana), line.fields["unit"]
    for text in (roster_id, line.name, kana, unit):
        if len(text) > MAX_NAME:
            raise line.problem(TOO_LONG, text[:10], most=MAX_NAME)
        # Excel writes ? for a character that Shift_JIS lacks, such as 𠮷.
        if _DAMAGED.search(text) or (text == line.name and "?" in text):
            raise line.problem(GARBLED, text)
    if not is_kana(kana):
        raise line.problem(NOT_KANA, line.kana)
    try:
        born = dates.parse_date(line.born, order) if line.born else None
    except ValueError:
        raise line.problem(NO_DATE, line.born) from None
    if born and not dates.EARLIEST_BIRTH <= born <= today:
        raise line.problem(NO_BIRTHDAY, line.born)
    entry = Entry(line.row.number, roster_id or None, line.name, kana or None, born, unit or None)
    days = weekdays.parse_days(line.days) or None
    as_written = weekdays.is_not_weekly if days else weekdays.says_how_often
    return entry._replace(
        days=days, other_days=line.days[:MAX_NAME] if as_written(line.days) else ""
    )
