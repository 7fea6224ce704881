"""From a roster's rows to the people that it lists."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from shiritori_core.records.residents import MAX_NAME
from shiritori_dashboard.residents.roster.cells import is_kana, tidy, tidy_id, tidy_kana
from shiritori_dashboard.residents.roster.dates import (
    EARLIEST_BIRTH,
    Order,
    column_order,
    parse_date,
)
from shiritori_dashboard.residents.roster.fields import (
    DITTO,
    SPREAD,
    Fields,
    cell_text,
    fields_of_each,
)
from shiritori_dashboard.residents.roster.layout import Layout, check_guess, likeliest_layout
from shiritori_dashboard.residents.roster.leavers import (
    heads_leavers,
    under_leavers_title,
    why_left,
)
from shiritori_dashboard.residents.roster.people import Line, doubtful_rows, line_of, names_nobody
from shiritori_dashboard.residents.roster.sheets import MAX_RESIDENTS, Row, read_sheets, too_large
from shiritori_dashboard.residents.roster.weekdays import (
    Days,
    is_not_weekly,
    parse_days,
    says_how_often,
)
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

DETAILS = ("roster_id", "name", "kana", "born", "unit", "days", "other_days")

_DAMAGED = re.compile(r"\ufffd|^#(N/A|[A-Z/0]+[!?]|#+)$|^\d(\.\d+)?[Ee]\+\d+$")


class Entry(NamedTuple):
    """What the file lacks is None, and leaves what is on record alone."""

    row: int
    roster_id: str | None
    name: str
    kana: str | None
    born: date | None
    unit: str | None
    days: Days | None = None
    other_days: str = ""
    may_be_nobody: bool = False

    def details(self) -> dict[str, object]:
        details = {field: value for field in DETAILS if (value := getattr(self, field))}
        says_all = self.days or is_not_weekly(self.other_days)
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
    sheets = read_sheets(data)
    layout = likeliest_layout(sheets)
    check_guess(layout, sheets)
    roster = read_rows(layout, today)
    if roster.faults:
        raise roster.faults[0]
    return roster


def read_rows(layout: Layout, today: date) -> Roster:
    if layout.sheet.open_quote:
        raise Problem(
            N_("%(row)d行目：引用符が閉じられていません。"), row=layout.sheet.rows[-1].number
        )
    roster = Roster(layout, [], [], [], [], [])
    listed = []
    whole_sheet, in_section = heads_leavers(layout.sheet.title or ""), False
    for row, fields in fields_of_each(layout):
        line = line_of(row, fields, today)
        if names_nobody(line) and not _DAMAGED.search(line.name):
            roster.skipped.append(row)
            if len(line.filled) == 1:
                in_section = under_leavers_title(line.filled[0], in_section)
        elif why := why_left(row, layout.heading, fields, whole_sheet or in_section, today):
            entry = Entry(row.number, None, fields["name"], None, None, None)
            with suppress(Problem):  # The details only help to find them on record.
                entry = _entry(row.number, fields, None, today)
            roster.leavers.append(Leaver(entry, why))
        else:
            listed.append((row, fields, line))
    if len(listed) > MAX_RESIDENTS:
        raise too_large()
    if not listed and not roster.leavers:
        raise Problem(
            N_("%(row)d行目の見出しの下に、名前が1つもありません。"), row=layout.heading.number
        )
    order = column_order(fields["born"] for _, fields, _ in listed)
    rows_by_id: dict[str, int] = {}
    read: dict[Entry, Line] = {}
    for row, fields, line in listed:
        try:
            _check_cells(layout, row, fields)
            entry = _entry(row.number, fields, order, today)
            _check_id_is_new(entry, rows_by_id)
            read[_with_days(entry, fields["days"], roster)] = line
        except Problem as fault:
            roster.faults.append(fault)
    doubtful = doubtful_rows(list(read.values()))
    roster.entries.extend(entry._replace(may_be_nobody=entry.row in doubtful) for entry in read)
    return roster


def _check_cells(layout: Layout, row: Row, fields: Fields) -> None:
    width = len(layout.heading.cells)
    if layout.sheet.title is None and width and "".join(row.cells[width:]).strip():
        raise Problem(
            N_(
                "%(row)d行目：見出しより列が多くなっています。余分な区切りがないか確かめてください。"
            ),
            row=row.number,
        )
    for columns in (found for field, found in layout.columns.items() if field not in SPREAD):
        # 生年月日（西暦） and 生年月日（和暦） are one date; two columns of 氏名 may be two people.
        texts = {cell_text(row, column) for column in columns} - {""}
        if len(texts) > 1 and len({tidy(layout.heading.cell(each)) for each in columns}) == 1:
            raise Problem(
                N_(
                    "%(row)d行目：「%(heading)s」の列が複数あり、内容が違います。1つにしてください。"
                ),
                row=row.number,
                heading=tidy(layout.heading.cell(columns[0])),
            )
    if not fields["name"]:
        raise Problem(N_("%(row)d行目：名前がありません。"), row=row.number)
    needed = (fields[field] for field in ("id", "name", "kana", "born", "unit"))
    for text in (*needed, fields["name"].split()[0]):
        if DITTO.fullmatch(text):
            raise Problem(
                N_("%(row)d行目：「%(text)s」が何を指すか分かりません。省略せずに書いてください。"),
                row=row.number,
                text=text,
            )


def _entry(row: int, fields: Fields, order: Order | None, today: date) -> Entry:
    roster_id, name, kana = tidy_id(fields["id"]), fields["name"], tidy_kana(fields["kana"])
    for text in (roster_id, name, kana, fields["unit"]):
        if len(text) > MAX_NAME:
            raise Problem(
                N_("%(row)d行目：「%(text)s…」は長すぎます。%(most)d文字までです。"),
                row=row,
                text=text[:10],
                most=MAX_NAME,
            )
        # Excel writes ? for a character that Shift_JIS lacks, such as 𠮷.
        if _DAMAGED.search(text) or (text == name and "?" in text):
            raise Problem(
                N_(
                    "%(row)d行目：「%(text)s」は、文字化けか Excel の表示の崩れのようです。"
                    "元の名簿を確かめて、.xlsx で保存してください。"
                ),
                row=row,
                text=text,
            )
    if not is_kana(kana):
        raise Problem(
            N_("%(row)d行目：ふりがな「%(text)s」に、かな以外の文字があります。"),
            row=row,
            text=fields["kana"],
        )
    born = _born(row, fields["born"], order, today) if fields["born"] else None
    return Entry(row, roster_id or None, name, kana or None, born, fields["unit"] or None)


def _born(row: int, text: str, order: Order | None, today: date) -> date:
    try:
        born = parse_date(text, order)
    except ValueError:
        raise Problem(
            N_(
                "%(row)d行目：生年月日「%(text)s」を1つの日付として読めません。"
                "1936/3/4 か 昭和11年3月4日 の形にしてください。"
            ),
            row=row,
            text=text[:MAX_NAME],
        ) from None
    if not EARLIEST_BIRTH <= born <= today:
        raise Problem(
            N_("%(row)d行目：生年月日「%(text)s」が、未来か1900年より前になっています。"),
            row=row,
            text=text,
        )
    return born


def _with_days(entry: Entry, text: str, roster: Roster) -> Entry:
    try:
        days = parse_days(text) if text else None
    except ValueError:
        days = None
        roster.unread_days.append(
            Problem(
                N_("%(row)d行目：利用曜日「%(text)s」は、毎週の曜日としては取り込みません。"),
                row=entry.row,
                text=text[:MAX_NAME],
            )
        )
    as_written = is_not_weekly(text) or (not days and says_how_often(text))
    return entry._replace(days=days, other_days=text[:MAX_NAME] if as_written else "")


def _check_id_is_new(entry: Entry, rows_by_id: dict[str, int]) -> None:
    if entry.roster_id and rows_by_id.setdefault(entry.roster_id, entry.row) != entry.row:
        raise Problem(
            N_("%(row)d行目：ID「%(id)s」が %(first)d行目と重複しています。"),
            row=entry.row,
            id=entry.roster_id,
            first=rows_by_id[entry.roster_id],
        )
