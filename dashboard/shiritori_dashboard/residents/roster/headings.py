"""Finds a roster's heading row, and which column holds what."""

import re
from itertools import zip_longest
from typing import NamedTuple

from shiritori_core.words.kana import to_hiragana
from shiritori_dashboard.residents.roster.sheets import MAX_COLUMNS, Row, Sheet
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

ROWS_SEARCHED = 50
STACKABLE = ("id", "name", "kana", "born", "unit")

_WHO = "(?:ご?(?:利用|入居|入所)者様?|本人|resident|user)"
_NAME = "(?:氏名|お?名前|姓名|(?:full)?name)"
_KANA = "(?:ふりがな|振り?仮名|よみがな|読み(?:仮名|がな|方)?|よみ|かな|kana|furigana|reading)"
_SURNAME = "(?:姓|氏|名字|苗字|surname|lastname|familyname)"
_GIVEN = "(?:名|firstname|givenname)"
_NUMBER = "(?:id|番号|no|こーど|cd|code|number)"

# Matched against a heading in hiragana and lower case, without spaces or punctuation. Where
# several columns could give a field, the earlier pattern wins.
PATTERNS = [
    (field, re.compile(pattern))
    for field, pattern in (
        ("id", f"{_WHO}{_NUMBER}|id(?:番号)?"),
        ("id", "管理番号|こーど|code"),
        ("counter", "番号|no"),
        ("name", f"{_WHO}(?:{_NAME}|名)?(?:漢字)?"),
        ("name", f"(?:漢字)?{_NAME}(?:漢字)?"),
        ("surname", f"(?:{_WHO}|{_NAME})?{_SURNAME}(?:漢字)?"),
        ("given", f"{_NAME}?{_GIVEN}(?:漢字)?"),
        ("kana", f"(?:{_WHO}名?)?{_NAME}?{_KANA}{_NAME}?"),
        ("surname_kana", f"せい|(?:{_SURNAME}{_KANA}|{_KANA}(?:{_SURNAME}|せい))"),
        ("given_kana", f"めい|(?:{_GIVEN}{_KANA}|{_KANA}(?:{_GIVEN}|めい))"),
        (
            "born",
            f"{_WHO}?(?:生年月日|誕生日|born|birth(?:day|date)?|dateofbirth|dob)(?:西暦|和暦)?",
        ),
        ("unit", "(?:所属)?(?:ゆにっと|unit)(?:名|name)?"),
        ("unit", "(?:所属)?(?:ふろあー?|階|棟|ぐるーぷ|floor|ward)名?|所属"),
    )
]
# 氏名（必須） is the name, but 氏名（ご家族） is someone else's.
_REMARK = re.compile(r"必須|任意|敬称略|[全半]角|required|optional|y{2,4}m{1,2}d{1,2}")


class Table(NamedTuple):
    sheet: Sheet
    heading: Row
    columns: dict[str, list[int]]  # usually one column for each field
    stacked: bool = False

    @property
    def has_names(self) -> bool:
        return "name" in self.columns or {"surname", "given"} <= self.columns.keys()

    @property
    def body(self) -> list[Row]:
        return [row for row in self.sheet.rows if row.number > self.heading.number]


def columns_of(row: Row) -> dict[str, list[int]]:
    headings = [_REMARK.sub("", re.sub(r"[\W_]", "", to_hiragana(c).lower())) for c in row.cells]
    columns: dict[str, list[int]] = {}
    for field, pattern in PATTERNS:
        if found := [index for index, text in enumerate(headings) if pattern.fullmatch(text)]:
            columns.setdefault(field, found)
    # Beside 名字 or 利用者姓, 名前 or 利用者名 is the given name alone.
    if "surname" in columns and "given" not in columns:
        names = columns.get("name", [])
        if names and re.fullmatch(f"名前|{_WHO}名", headings[names[0]]):
            columns["given"] = columns.pop("name")
    return columns


def _likeliest(tables: list[Table]) -> Table:
    return max(tables, key=lambda table: (len(table.columns), table.has_names))


def _continues(above: Table, below: Table) -> bool:
    """A lone cell such as メイ or 本人 is likelier a resident's than a heading."""
    names_again = "name" in below.columns and "name" not in above.columns
    return len(above.columns) > 1 and (len(below.columns) > 1 or names_again)


def _possible_tables(sheet: Sheet) -> list[Table]:
    """Headings may take two rows, as when 氏名 stands above 姓 and 名."""
    tables: list[Table] = []
    for row in sheet.rows[:ROWS_SEARCHED]:
        table = Table(sheet, row, columns_of(row))
        if tables and _continues(tables[-1], table):
            above = tables.pop()
            pairs = zip_longest(above.heading.cells, row.cells, fillvalue="")
            heading = Row(row.number, [below.strip() or cell for cell, below in pairs])
            # Each resident would then take two rows too.
            stacked = any(
                field in STACKABLE and other in STACKABLE and field != other and here == there
                for field, here in table.columns.items()
                for other, there in above.columns.items()
            )
            table = Table(sheet, heading, columns_of(heading), stacked)
        tables.append(table)
    return tables


def _check_layout(table: Table) -> None:
    if table.sheet.open_quote:
        raise Problem(
            N_("%(row)d行目：引用符が閉じられていません。"), row=table.sheet.rows[-1].number
        )
    # One heading may be merged over the surname and the given name.
    beside = table.columns["name"][0] + 1 if "name" in table.columns else MAX_COLUMNS
    filled = [
        "".join(row.cells[beside : beside + 1]).strip() for row in (table.heading, *table.body)
    ]
    split = not filled[0] and sum(text.isalpha() and text != "様" for text in filled) * 2 > len(
        table.body
    )
    if table.stacked or split:
        raise Problem(
            N_(
                "%(row)d行目：見出しと列の対応が分かりません。"
                "1人を1行にして、「姓」「名」のように列ごとに見出しをつけてください。"
            ),
            row=table.heading.number,
        )


def find_table(sheets: list[Sheet]) -> Table:
    tables = [_likeliest(_possible_tables(sheet)) for sheet in sheets if sheet.rows]
    if not tables:
        raise Problem(N_("ファイルが空です。"))
    rosters = [table for table in tables if table.has_names and table.sheet.title and table.body]
    if len(rosters) > 1:
        raise Problem(
            N_(
                "名簿らしいシートが複数あります（%(sheets)s）。"
                "取り込むシートだけのファイルにしてください。"
            ),
            sheets=", ".join(str(table.sheet.title) for table in rosters),
        )
    table = rosters[0] if rosters else _likeliest(tables)
    if not table.has_names:
        raise Problem(
            N_(
                "%(row)d行目の見出し（%(headings)s）に名前の列がありません。"
                "「氏名」の列か、「姓」と「名」の列が必要です。"
            ),
            row=table.heading.number,
            headings=" ".join(", ".join(filter(None, table.heading.cells)).split())[:80],
        )
    _check_layout(table)
    return table
