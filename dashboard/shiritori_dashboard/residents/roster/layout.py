"""Where the roster is in a file: its sheet, its heading row and its columns."""

import re
from typing import NamedTuple

from shiritori_dashboard.residents.roster import headings
from shiritori_dashboard.residents.roster.cells import ID_SHAPE, tidy_id
from shiritori_dashboard.residents.roster.headings import MAIN_FIELDS, Columns, has_names
from shiritori_dashboard.residents.roster.sheets import Row, Sheet
from shiritori_dashboard.residents.roster.weekdays import is_not_weekly, parse_days, weekday_named
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

ROWS_SEARCHED = 50
NO_HEADING = Row(0, [])

SEVERAL_SHEETS = N_(
    "名簿らしいシートが複数あります（%(sheets)s）。シートを1つずつ取り込んでください。"
)
UNCLEAR = N_(
    "%(row)d行目：見出しと列の対応が分かりません。"
    "1人を1行にして、「姓」「名」のように列ごとに見出しをつけてください。"
)
NO_NAMES = N_(
    "%(row)d行目の見出し（%(headings)s）に名前の列がありません。"
    "「氏名」の列か、「姓」と「名」の列が必要です。"
)


class Layout(NamedTuple):
    sheet: Sheet
    heading: Row
    columns: Columns
    doubt: Problem | None = None  # why it can't be read like this. Staff may start from it.

    @property
    def body(self) -> list[Row]:
        return [row for row in self.sheet.rows if row.number > self.heading.number]

    @property
    def top(self) -> Row:
        return self.sheet.rows[0] if self.heading is NO_HEADING else self.heading

    @property
    def evidence(self) -> int:
        """That the row is the heading. A resident's row may hold 退所 or 月 too."""
        return len(self.columns.keys() - headings.SIDE_FIELDS)


def likeliest_layout(sheets: list[Sheet]) -> Layout:
    layouts = [_likeliest_in(sheet) for sheet in sheets]
    rosters = [
        each
        for each in layouts
        if has_names(each.columns) and each.body
        if each.sheet.title and not headings.heads_leavers(each.sheet.title)
    ]
    layout = max(rosters or layouts, key=_likelihood)
    doubt = layout.doubt
    if len(rosters) > 1:
        doubt = Problem(SEVERAL_SHEETS, sheets=", ".join(str(each.sheet.title) for each in rosters))
    elif _is_name_split(layout):
        doubt = Problem(UNCLEAR, row=layout.top.number)
    elif not (doubt or has_names(layout.columns)):
        shown = " ".join(", ".join(filter(None, layout.top.cells)).split())[:80]
        doubt = Problem(NO_NAMES, row=layout.top.number, headings=shown)
    return layout._replace(columns=_borne_out(layout), doubt=doubt)


def chosen_layout(sheet: Sheet, heading_row: int, columns: Columns) -> Layout:
    rows = [*(each.heading for each in _possible_layouts(sheet)), *sheet.rows]
    heading = next((row for row in rows if row.number == heading_row), NO_HEADING)
    doubt = Problem(N_("「氏名」の列か、「姓」と「名」の列を選んでください。"))
    return Layout(sheet, heading, columns, None if has_names(columns) else doubt)


def _borne_out(layout: Layout) -> Columns:
    """Some headings mean a field only if the cells below them agree."""
    columns, body = dict(layout.columns), layout.body
    # A column headed No. may only count the rows, and names someone else after each sort.
    if counter := columns.pop("counter", None):
        counting = {str(number) for number in range(max(1000, len(body) + 1))}
        others = {tidy_id(row.cell(counter[0])) for row in body} - counting
        if any(ID_SHAPE.fullmatch(each) and each[-1] != "F" for each in others):
            columns.setdefault("id", counter)
    # 利用日 may hold dates, and one heading may be merged over several cells of days.
    named = columns.pop("days", [])
    for column, heading in enumerate(layout.heading.cells):
        is_merged = not heading.strip() and column - 1 in columns.get("days", ())
        if is_merged or (column in named and not headings.OTHER_CARE.search(heading)):
            texts = (row.cell(column) for row in body)
            if "曜日" in heading or any(parse_days(text) or is_not_weekly(text) for text in texts):
                columns.setdefault("days", []).append(column)
    return columns


def _likelihood(layout: Layout) -> tuple[int, bool, int]:
    # Among headings that we don't know, the widest row is likelier than a title.
    width = 0 if layout.evidence else sum(map(bool, layout.top.cells))
    return layout.evidence, has_names(layout.columns), width


def _likeliest_in(sheet: Sheet) -> Layout:
    layout = max(_possible_layouts(sheet), key=_likelihood)
    if not layout.evidence and any(re.match(r"\w?\d{2}", cell) for cell in layout.heading.cells):
        return Layout(sheet, NO_HEADING, {})
    return layout


def _continues(above: Layout, below: Layout) -> bool:
    """A lone cell such as メイ or 本人 is likelier a resident's than a heading."""
    names = above.columns.get("name") or above.columns.get("surname", [])
    week = [column for column, cell in enumerate(below.heading.cells) if weekday_named(cell)]
    is_resident = not has_names(below.columns) and any(below.heading.cell(i).strip() for i in names)
    if len(week) >= headings.FEWEST_WEEKDAYS and not is_resident:
        is_other_week = any(headings.OTHER_CARE.search(above.heading.cell(i)) for i in week)
        return bool(names) or is_other_week or "days" in above.columns or above.evidence > 1
    if {"name", "surname"} <= below.columns.keys():  # The row above may say whose name that is.
        return any(map(above.heading.cell, below.columns["name"])) or above.evidence > 1
    names_again = "name" in below.columns and "name" not in above.columns
    cells = {cell.strip() for cell in below.heading.cells}
    splits_date = {"年", "月", "日"} <= cells or {"元号", "年月日"} <= cells
    return above.evidence > 1 and (below.evidence > 1 or names_again or splits_date)


def _two_rows(above: Row, below: Row) -> list[str]:
    """A heading above stands for the blank cells to its right, over which it is merged."""
    joined, group = [], ""
    for column in range(max(len(above.cells), len(below.cells))):
        upper, lower = above.cell(column).strip(), below.cell(column).strip()
        group = upper or group
        joined.append(headings.under(group, lower) if lower else upper)
    return joined


def _possible_layouts(sheet: Sheet) -> list[Layout]:
    """Headings may take two rows, as when 氏名 stands above 姓 and 名."""
    layouts: list[Layout] = []
    for row in sheet.rows[:ROWS_SEARCHED]:
        layout = Layout(sheet, row, headings.columns_of(row.cells))
        if layouts and _continues(layouts[-1], layout):
            above = layouts.pop()
            heading = Row(row.number, _two_rows(above.heading, row))
            # Each resident would then take two rows too.
            stacked = any(
                field in MAIN_FIELDS and other in MAIN_FIELDS and field != other and here == there
                for field, here in layout.columns.items()
                for other, there in above.columns.items()
            )
            doubt = Problem(UNCLEAR, row=row.number) if stacked else None
            layout = Layout(sheet, heading, headings.columns_of(heading.cells), doubt)
        layouts.append(layout)
    return layouts


def _is_name_split(layout: Layout) -> bool:
    """One heading may be merged over the surname and the given name."""
    if "name" not in layout.columns:
        return False
    beside = layout.columns["name"][0] + 1
    heading, *texts = (row.cell(beside).strip() for row in (layout.heading, *layout.body))
    names = sum(text.isalpha() and text not in ("様", "殿", "さん") for text in texts)
    return not heading and 2 * names > len(texts)
