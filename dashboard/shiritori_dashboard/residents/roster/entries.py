"""From a roster's rows to the people that it lists."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pydantic import BaseModel, Field

from shiritori_core.records.residents import MAX_NAME
from shiritori_core.words.kana import to_hiragana
from shiritori_dashboard.residents.roster.dates import Order, column_order, parse_date
from shiritori_dashboard.residents.roster.headings import Table, columns_of, find_table
from shiritori_dashboard.residents.roster.sheets import Row, read_sheets
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

EARLIEST_BIRTH = date(1900, 1, 1)

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# Only kana are normalised: it would turn the 神 and 塚 of some names into other characters.
_LOOSE_KANA = re.compile("[ぁ-ヿ\uff61-\uff9f]+")
_BLANK = re.compile(r"[-‐―−ー－]+|不明|なし|未定|n/a|null|none|nan", re.IGNORECASE)
_DAMAGED = re.compile(r"\ufffd|^#(N/A|[A-Z/0]+[!?]|#+)$|^\d(\.\d+)?[Ee]\+\d+$")
_NOBODY = re.compile(r"[(（]?(空室|空床|空き)[)）]?|\d+ ?[名人]")
_TOTAL = re.compile(r"([合総小]?計|以上|total)(\W.*|\d.*)?", re.IGNORECASE)
_NOTE = re.compile(r"[※#*＊【(（].*|.*([:：。]|現在|\d+[/年.-]\d+[/月.-]\d+).*")


class Entry(BaseModel, frozen=True):
    """What the file lacks is None, and leaves what is on record alone."""

    row: int
    roster_id: str | None = Field(default=None, min_length=1, max_length=MAX_NAME)
    name: str = Field(min_length=1, max_length=MAX_NAME)
    kana: str | None = Field(default=None, max_length=MAX_NAME)
    born: date | None = None
    unit: str | None = Field(default=None, max_length=MAX_NAME)

    def details(self) -> dict[str, object]:
        return self.model_dump(exclude={"row"}, exclude_none=True)


class Roster(NamedTuple):
    entries: list[Entry]
    skipped_rows: list[int]  # notes, totals and vacant rooms
    unused_headings: list[str]


def tidy(text: str | None) -> str:
    text = _LOOSE_KANA.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text or "")
    return " ".join(_INVISIBLE.sub("", text).split())


def tidy_id(text: str | None) -> str:
    """Also takes '0007 and ="0007", which keep Excel from dropping the zeros."""
    return re.sub(r"^'|^=\"(.*)\"$|^(\d+)\.0$", r"\1\2", unicodedata.normalize("NFKC", tidy(text)))


def tidy_kana(text: str | None) -> str:
    return " ".join(to_hiragana(tidy(text)).replace("・", " ").replace("-", "ー").split())


def is_kana(text: str) -> bool:
    return re.fullmatch("[ぁ-ゖゝゞー ]*", text) is not None


def read_roster(data: bytes, today: date) -> Roster:
    table = find_table(read_sheets(data))
    rows, skipped = [], []
    for row in table.body:
        cells = _fields(table, row)
        if _is_a_person(table, row, cells):
            rows.append((row.number, cells))
        else:
            skipped.append(row.number)
    if not rows:
        raise Problem(
            N_("%(row)d行目の見出しの下に、名前が1つもありません。"), row=table.heading.number
        )
    used = {
        index for field, found in table.columns.items() if field != "counter" for index in found
    }
    if "counter" in table.columns and "id" not in table.columns and _are_ids(rows):
        used.update(table.columns["counter"])
        rows = [(number, cells | {"id": cells["counter"]}) for number, cells in rows]
    order = column_order(cells.get("born", "") for _, cells in rows)
    entries = list(_each_id_once(_entry(number, cells, order, today) for number, cells in rows))
    unused = [tidy(text) for index, text in enumerate(table.heading.cells) if index not in used]
    return Roster(entries, skipped, list(filter(None, unused)))


def _fields(table: Table, row: Row) -> dict[str, str]:
    fields = {}
    for field, indices in table.columns.items():
        texts = {_cell(row, index) for index in indices} - {""}
        if field == "unit" and not texts:
            texts = {_merged_from_above(table, row, indices[0])}
        # 生年月日（西暦） and 生年月日（和暦） are one date; two columns of 氏名 may be two people.
        if len(texts) > 1 and len({tidy(table.heading.cells[i]) for i in indices}) == 1:
            raise Problem(
                N_(
                    "%(row)d行目：「%(heading)s」の列が複数あり、内容が違います。1つにしてください。"
                ),
                row=row.number,
                heading=tidy(table.heading.cells[indices[0]]),
            )
        fields[field] = _cell(row, indices[0]) or min(texts, default="")
    for whole, suffix in (("name", ""), ("kana", "_kana")):
        parts = [fields.get(part + suffix, "") for part in ("surname", "given")]
        fields[whole] = fields.get(whole) or " ".join(filter(None, parts))
    return fields


def _cell(row: Row, index: int) -> str:
    text = tidy(row.cells[index]) if index < len(row.cells) else ""
    return "" if _BLANK.fullmatch(text) else text


def _merged_from_above(table: Table, row: Row, index: int) -> str:
    for column, top, bottom in table.sheet.merged:
        if column == index and table.heading.number < top < row.number <= bottom:
            return next((_cell(each, index) for each in table.sheet.rows if each.number == top), "")
    return ""


def _is_a_person(table: Table, row: Row, cells: dict[str, str]) -> bool:
    filled = list(filter(None, map(tidy, row.cells)))
    if not filled or _TOTAL.fullmatch(filled[0]) or _NOBODY.fullmatch(cells["name"]):
        return False
    if columns_of(row) == table.columns:  # the heading again, at the top of a printed page
        return False
    if len(filled) == 1 and _NOTE.fullmatch(filled[0]) and not _DAMAGED.search(filled[0]):
        return False
    if table.sheet.title is None and "".join(row.cells[len(table.heading.cells) :]).strip():
        raise Problem(
            N_(
                "%(row)d行目：見出しより列が多くなっています。余分な区切りがないか確かめてください。"
            ),
            row=row.number,
        )
    if cells["name"]:
        return True
    if re.search(r"\d", cells.get("id", "") + cells.get("born", "")) or (
        cells["kana"] and is_kana(tidy_kana(cells["kana"]))
    ):
        raise Problem(N_("%(row)d行目：名前がありません。"), row=row.number)
    return False


def _are_ids(rows: list[tuple[int, dict[str, str]]]) -> bool:
    """A column headed No. may only count the rows, and names someone else after each sort."""
    numbers = [tidy_id(cells["counter"]) for _, cells in rows]
    return not all(re.fullmatch(r"([1-9]\d{0,2})?", number) for number in numbers)


def _entry(row: int, cells: dict[str, str], order: Order | None, today: date) -> Entry:
    texts = {
        "roster_id": tidy_id(cells.get("id")),
        "name": cells["name"].removesuffix(" 様"),
        "kana": tidy_kana(cells["kana"]),
        "unit": cells.get("unit", ""),
    }
    for field, text in texts.items():
        if len(text) > MAX_NAME:
            raise Problem(
                N_("%(row)d行目：「%(text)s…」は長すぎます。%(most)d文字までです。"),
                row=row,
                text=text[:10],
                most=MAX_NAME,
            )
        # Excel writes ? for a character that Shift_JIS lacks, such as 𠮷.
        if _DAMAGED.search(text) or (field == "name" and "?" in text):
            raise Problem(
                N_(
                    "%(row)d行目：「%(text)s」は、文字化けか Excel の表示の崩れのようです。"
                    "元の名簿を確かめて、.xlsx で保存してください。"
                ),
                row=row,
                text=text,
            )
    if not is_kana(texts["kana"]):
        raise Problem(
            N_("%(row)d行目：ふりがな「%(text)s」に、かな以外の文字があります。"),
            row=row,
            text=cells["kana"],
        )
    born = _born(row, cells["born"], order, today) if cells.get("born") else None
    given = {field: text for field, text in texts.items() if text}
    return Entry.model_validate({"row": row, "born": born, **given})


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


def _each_id_once(entries: Iterator[Entry]) -> Iterator[Entry]:
    rows: dict[str, int] = {}
    for entry in entries:
        if entry.roster_id and rows.setdefault(entry.roster_id, entry.row) != entry.row:
            raise Problem(
                N_("%(row)d行目：ID「%(id)s」が %(first)d行目と重複しています。"),
                row=entry.row,
                id=entry.roster_id,
                first=rows[entry.roster_id],
            )
        yield entry
