"""Where the roster is in a file: its sheet, its heading row and its columns."""

import re
from typing import NamedTuple

from shiritori_dashboard.residents.roster.cells import ID_SHAPE, tidy_id
from shiritori_dashboard.residents.roster.day_columns import day_columns, with_weekdays_below
from shiritori_dashboard.residents.roster.headings import (
    Columns,
    columns_of,
    has_names,
    leaver_columns,
    under,
)
from shiritori_dashboard.residents.roster.leavers import heads_leavers
from shiritori_dashboard.residents.roster.sheets import Row, Sheet
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

ROWS_SEARCHED = 50
STACKABLE = ("id", "name", "kana", "born", "unit")
NO_HEADING = Row(0, [])


class Layout(NamedTuple):
    sheet: Sheet
    heading: Row
    columns: Columns
    stacked: bool = False

    @property
    def body(self) -> list[Row]:
        return [row for row in self.sheet.rows if row.number > self.heading.number]


def likeliest_layout(sheets: list[Sheet]) -> Layout:
    """Perhaps one that `check_guess` refuses, from which staff can start."""
    layouts = [_likeliest_in(sheet) for sheet in sheets]
    layout = max(_rosters(layouts) or layouts, key=_likelihood)
    heading = _whole_heading(layout)
    days = day_columns(heading, layout.sheet.rows)
    # The 月 beside 生年月日 may be Monday.
    columns = {
        field: found for field, found in layout.columns.items() if found not in days.values()
    }
    # A column headed No. may only count the rows, and names someone else after each sort.
    counter = columns.pop("counter", None)
    if counter and _are_ids([tidy_id(row.cell(counter[0])) for row in layout.body]):
        columns.setdefault("id", counter)
    return layout._replace(heading=heading, columns=columns | days | leaver_columns(heading.cells))


def chosen_layout(sheet: Sheet, heading_row: int, columns: Columns) -> Layout:
    headings = [*map(_whole_heading, _possible_layouts(sheet)), *sheet.rows]
    heading = next((row for row in headings if row.number == heading_row), NO_HEADING)
    return Layout(sheet, heading, columns)


def check_has_names(chosen: Layout) -> None:
    if not has_names(chosen.columns):
        raise Problem(N_("「氏名」の列か、「姓」と「名」の列を選んでください。"))


def check_guess(layout: Layout, sheets: list[Sheet]) -> None:
    rosters = _rosters([_likeliest_in(sheet) for sheet in sheets])
    if len(rosters) > 1:
        raise Problem(
            N_("名簿らしいシートが複数あります（%(sheets)s）。シートを1つずつ取り込んでください。"),
            sheets=", ".join(str(each.sheet.title) for each in rosters),
        )
    if layout.stacked or _is_name_split(layout):
        raise Problem(
            N_(
                "%(row)d行目：見出しと列の対応が分かりません。"
                "1人を1行にして、「姓」「名」のように列ごとに見出しをつけてください。"
            ),
            row=layout.heading.number,
        )
    if not has_names(layout.columns):
        heading = layout.sheet.rows[0] if layout.heading is NO_HEADING else layout.heading
        raise Problem(
            N_(
                "%(row)d行目の見出し（%(headings)s）に名前の列がありません。"
                "「氏名」の列か、「姓」と「名」の列が必要です。"
            ),
            row=heading.number,
            headings=" ".join(", ".join(filter(None, heading.cells)).split())[:80],
        )


def _are_ids(numbers: list[str]) -> bool:
    counting = {str(number) for number in range(max(1000, len(numbers) + 1))}
    return any(ID_SHAPE.fullmatch(each) and each[-1] != "F" for each in set(numbers) - counting)


def _whole_heading(layout: Layout) -> Row:
    if not has_names(layout.columns):
        return layout.heading
    return with_weekdays_below(layout.heading, layout.body, layout.columns)


def _rosters(layouts: list[Layout]) -> list[Layout]:
    return [
        each
        for each in layouts
        if has_names(each.columns) and each.body
        if each.sheet.title and not heads_leavers(each.sheet.title)
    ]


def _likelihood(layout: Layout) -> tuple[int, bool, int]:
    # Among headings that we don't know, the widest row is likelier than a title.
    row = layout.sheet.rows[0] if layout.heading is NO_HEADING else layout.heading
    width = 0 if layout.columns else sum(map(bool, row.cells))
    return len(layout.columns), has_names(layout.columns), width


def _likeliest_in(sheet: Sheet) -> Layout:
    layout = max(_possible_layouts(sheet), key=_likelihood)
    if not layout.columns and any(re.match(r"\w?\d{2}", cell) for cell in layout.heading.cells):
        return layout._replace(heading=NO_HEADING)
    return layout


def _continues(above: Layout, below: Layout) -> bool:
    """A lone cell such as メイ or 本人 is likelier a resident's than a heading."""
    names_again = "name" in below.columns and "name" not in above.columns
    cells = {cell.strip() for cell in below.heading.cells}
    splits_date = {"年", "月", "日"} <= cells or {"元号", "年月日"} <= cells
    return len(above.columns) > 1 and (len(below.columns) > 1 or names_again or splits_date)


def _two_rows(above: Row, below: Row) -> list[str]:
    """A heading above stands for the blank cells to its right, over which it is merged."""
    headings, group = [], ""
    for column in range(max(len(above.cells), len(below.cells))):
        upper, lower = above.cell(column).strip(), below.cell(column).strip()
        group = upper or group
        headings.append(under(group, lower) if lower else upper)
    return headings


def _possible_layouts(sheet: Sheet) -> list[Layout]:
    """Headings may take two rows, as when 氏名 stands above 姓 and 名."""
    layouts: list[Layout] = []
    for row in sheet.rows[:ROWS_SEARCHED]:
        layout = Layout(sheet, row, columns_of(row.cells))
        if layouts and _continues(layouts[-1], layout):
            above = layouts.pop()
            heading = Row(row.number, _two_rows(above.heading, row))
            # Each resident would then take two rows too.
            stacked = any(
                field in STACKABLE and other in STACKABLE and field != other and here == there
                for field, here in layout.columns.items()
                for other, there in above.columns.items()
            )
            layout = Layout(sheet, heading, columns_of(heading.cells), stacked)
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
