"""From the bytes of a CSV or Excel file to rows of text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import charset_normalizer

from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

MAX_MB = 2
MAX_BYTES = MAX_MB * 2**20
MAX_UNPACKED_BYTES = 8 * MAX_BYTES
MAX_ROWS = 2000
MAX_COLUMNS = 200
MAX_CELL = 200  # far more than any field may hold, so one that was cut is still refused
# Excel saves the empty rows of a sheet that was formatted to its end.
MAX_ROWS_SCANNED = 50 * MAX_ROWS
SEPARATORS = ",\t;|"
END_MARK = "end"
ENCODINGS = ["utf_8", "cp932", "utf_16", "euc_jp"]
OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"

UNREADABLE = N_(
    "ファイルを読めません。Excel ブック（.xlsx、パスワードなし）か CSV で保存し直してください。"
)


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: list[str]


class Sheet(NamedTuple):
    title: str | None  # None for a text file
    rows: list[Row]  # without the empty ones
    merged: tuple[tuple[int, int, int], ...] = ()  # a column's index, its first row and its last
    open_quote: bool = False  # a quotation mark in the last row swallowed the rest of the file


def read_sheets(data: bytes) -> list[Sheet]:
    """A workbook's visible sheets, or a text file as each separator would split it."""
    if len(data) > MAX_BYTES:
        raise _too_large()
    if data.startswith(OLD_OR_LOCKED_WORKBOOK):
        raise Problem(UNREADABLE)
    return _workbook(data) if data.startswith(b"PK\x03\x04") else _text(data)


def _too_large() -> Problem:
    return Problem(
        N_("ファイルが大きすぎます。%(size)d MB、%(rows)d行までです。"), size=MAX_MB, rows=MAX_ROWS
    )


def _filled(rows: Iterable[list[str]]) -> list[Row]:
    numbered = (
        Row(number, [cell[:MAX_CELL] for cell in cells[:MAX_COLUMNS]])
        for number, cells in enumerate(rows, 1)
    )
    filled = list(islice((row for row in numbered if "".join(row.cells).strip()), MAX_ROWS + 2))
    if len(filled) > MAX_ROWS + 1:  # with the heading
        raise _too_large()
    return filled


def _text(data: bytes) -> list[Sheet]:
    # Rare kanji and half-width kana look like noise to the detector, but rosters are full of them.
    decoded = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if decoded is None:
        raise Problem(UNREADABLE)
    text = str(decoded)
    try:
        return [_split(text, each) for each in SEPARATORS if each == "," or each in text]
    except csv.Error:
        raise Problem(UNREADABLE) from None


def _split(text: str, separator: str) -> Sheet:
    lines = io.StringIO(f"{text}\n{END_MARK}", newline="")
    rows = _filled(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    if rows[-1].cells == [END_MARK]:
        return Sheet(None, rows[:-1])
    return Sheet(None, rows, open_quote=True)


def _workbook(data: bytes) -> list[Sheet]:
    # Imported here, because it costs the server a quarter of its memory.
    from openpyxl.reader.excel import ExcelReader

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and other parts that we don't read
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large()
            reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
            reader.read()
            parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
            return [
                Sheet(
                    sheet.title, _filled(_cells(sheet)), _merged(archive.read(parts[sheet.title]))
                )
                for sheet in reader.wb.worksheets
                if sheet.sheet_state == "visible"
            ]
    except Problem:
        raise
    except Exception:  # openpyxl lets through whatever a damaged part happens to raise
        raise Problem(UNREADABLE) from None


def _cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # other programs than Excel state them wrongly
    for cells in sheet.iter_rows(max_row=MAX_ROWS_SCANNED):
        yield [_as_shown(cell) for cell in cells[:MAX_COLUMNS]]


def _merged(sheet_xml: bytes) -> tuple[tuple[int, int, int], ...]:
    """openpyxl reports merged cells only when it holds the whole workbook in memory."""
    from openpyxl.utils import range_boundaries

    areas = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', sheet_xml)
    bounds = (range_boundaries(area.decode()) for area in areas)
    return tuple((left - 1, top, bottom) for left, top, _, bottom in bounds if bottom > top)


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and value % 1 == 0:
        # The ID 0007 is the number 7 with the format 0000.
        padding = re.fullmatch(r"(0+)(_.)?", cell.number_format or "")
        return str(int(value)).zfill(len(padding[1]) if padding else 1)
    return "" if value is None else str(value)
