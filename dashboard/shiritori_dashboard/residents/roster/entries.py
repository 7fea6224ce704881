"""From a roster's rows to the people that it lists."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from shiritori_core.records.residents import MAX_NAME
from shiritori_dashboard.residents.roster.cells import (
    is_kana,
    tidy,
    tidy_id,
    tidy_kana,
)
from shiritori_dashboard.residents.roster.dates import (
    EARLIEST_BIRTH,
    Order,
    column_order,
    parse_date,
)
from shiritori_dashboard.residents.roster.day_columns import DAY_FIELDS
from shiritori_dashboard.residents.roster.fields import (
    DITTO,
    Fields,
    cell_text,
    fields_of_each,
    without_counter,
)
from shiritori_dashboard.residents.roster.layout import Layout, check_guess, likeliest_layout
from shiritori_dashboard.residents.roster.people import Line, doubtful_rows, names_nobody
from shiritori_dashboard.residents.roster.sheets import MAX_RESIDENTS, Row, read_sheets, too_large
from shiritori_dashboard.residents.roster.weekdays import Days, parse_days
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

DETAILS = ("roster_id", "name", "kana", "born", "unit", "days")
YOUNGEST = 10  # years; a later date in that column is the roster's own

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
    may_be_nobody: bool = False

    def details(self) -> dict[str, object]:
        return {field: value for field in DETAILS if (value := getattr(self, field))}


class Roster(NamedTuple):
    layout: Layout
    entries: list[Entry]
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
    layout = layout._replace(columns=without_counter(layout))
    roster = Roster(layout, [], [], [], [])
    listed = []
    for row, fields in fields_of_each(layout):
        line = _line(row, fields, today)
        if names_nobody(line) and not _DAMAGED.search(line.name):
            roster.skipped.append(row)
        else:
            listed.append((row, fields, line))
    if len(listed) > MAX_RESIDENTS:
        raise too_large()
    if not listed:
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
            read[entry._replace(days=_days(row.number, fields["days"], roster))] = line
        except Problem as fault:
            roster.faults.append(fault)
    doubtful = doubtful_rows(list(read.values()))
    roster.entries.extend(entry._replace(may_be_nobody=entry.row in doubtful) for entry in read)
    return roster


def _line(row: Row, fields: Fields, today: date) -> Line:
    born = today
    with suppress(ValueError):
        born = parse_date(fields["born"], column_order([fields["born"]]) or "day_first")
    return Line(
        row.number,
        list(filter(None, map(tidy, row.cells))),
        fields["name"],
        tidy_id(fields["id"]),
        has_reading=bool(fields["kana"]) and is_kana(tidy_kana(fields["kana"])),
        has_birthday=born.year < today.year - YOUNGEST,
    )


def _check_cells(layout: Layout, row: Row, fields: Fields) -> None:
    width = len(layout.heading.cells)
    if layout.sheet.title is None and width and "".join(row.cells[width:]).strip():
        raise Problem(
            N_(
                "%(row)d行目：見出しより列が多くなっています。余分な区切りがないか確かめてください。"
            ),
            row=row.number,
        )
    for columns in (found for field, found in layout.columns.items() if field not in DAY_FIELDS):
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
    needed = (text for field, text in fields.items() if field != "days")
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


def _days(row: int, text: str, roster: Roster) -> Days | None:
    try:
        return parse_days(text) if text else None
    except ValueError:
        roster.unread_days.append(
            Problem(
                N_("%(row)d行目：利用曜日「%(text)s」は、曜日として読めないため取り込みません。"),
                row=row,
                text=text[:MAX_NAME],
            )
        )
        return None


def _check_id_is_new(entry: Entry, rows_by_id: dict[str, int]) -> None:
    if entry.roster_id and rows_by_id.setdefault(entry.roster_id, entry.row) != entry.row:
        raise Problem(
            N_("%(row)d行目：ID「%(id)s」が %(first)d行目と重複しています。"),
            row=entry.row,
            id=entry.roster_id,
            first=rows_by_id[entry.roster_id],
        )
