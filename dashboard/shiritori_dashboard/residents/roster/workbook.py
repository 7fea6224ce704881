"""A program that turns an Excel workbook on standard input into rows of text, as JSON.

A few kilobytes of workbook can ask for any amount of memory or time, in more ways than could be
checked for. So it is read in a process of its own, which the system holds to limits.
"""

import io
import json
import re
import resource
import sys
import zipfile
from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

MAX_ROWS = 5000  # that hold anything: residents, titles, totals and notes
MAX_COLUMNS = 200
MAX_CELL = 200  # far more than any field may hold, so one that was cut is still refused
# Excel saves the empty rows of a sheet that was formatted to its end.
MAX_ROWS_SCANNED = 100_000
MAX_UNPACKED_BYTES = 16 * 2**20
MAX_TAGS = 1_000_000  # a filled cell takes four
MAX_MEMORY_BYTES = 80 * 2**20
MAX_SECONDS = 20  # of processor time
UNREADABLE_STATUS = 3  # Any other failure is a limit.


def _sheets(data: bytes) -> Iterator[dict[str, object]]:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it for nothing
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.worksheet._reader import WorkSheetParser

    reader = ExcelReader(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False, rich_text=True
    )
    _refuse_at_once_if_swollen(reader.archive)
    reader.read()
    parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            # The public reader reports merged cells and hidden rows only with all of it in memory.
            parser = WorkSheetParser(
                reader.archive.open(parts[sheet.title]),
                reader.shared_strings,
                data_only=True,
                epoch=reader.wb.epoch,
                date_formats=reader.wb._date_formats,
                rich_text=True,
            )
            rows = list(_filled_rows(sheet, parser))
            _note_merges(rows, parser.merged_cells.mergeCell if parser.merged_cells else [])
            yield {"title": sheet.title, "rows": rows}


def _refuse_at_once_if_swollen(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise MemoryError
    if sum(archive.read(part).count(b"<") for part in parts) > MAX_TAGS:
        raise MemoryError


def _filled_rows(sheet: Any, parser: Any) -> Iterator[dict[str, Any]]:
    """As the fields of a `sheets.Row`."""
    from openpyxl.cell.read_only import ReadOnlyCell

    count = 0
    for number, row in islice(parser.parse(), MAX_ROWS_SCANNED):
        shape = parser.row_dimensions.pop(str(number), {})
        cells = {
            cell["column"] - 1: ReadOnlyCell(sheet, **cell)
            for cell in row
            if cell["value"] is not None and cell["column"] <= MAX_COLUMNS
        }
        filled = {i: text for i, cell in cells.items() if (text := _as_shown(cell)).strip()}
        if filled:
            count += 1
            if count > MAX_ROWS:
                raise MemoryError
            yield {
                "number": number,
                "cells": [filled.get(i, "")[:MAX_CELL] for i in range(max(filled) + 1)],
                "merged": [],
                "struck": [i for i in filled if not _not_struck(cells[i]).strip()],
                "hidden": shape.get("hidden") in ("1", "true") or shape.get("ht") == "0",
            }


def _note_merges(rows: list[dict[str, Any]], areas: list[Any]) -> None:
    numbers = [row["number"] for row in rows]
    for area in areas:
        covered = rows[bisect_left(numbers, area.min_row) : bisect_left(numbers, area.max_row + 1)]
        for row in covered[1:]:
            row["merged"].append(area.min_col - 1)


def _not_struck(cell: Any) -> str:
    """A cell's text may be in runs, each with a font of its own or with the cell's."""
    runs = cell.value if isinstance(cell.value, list) else [cell.value]
    return "".join(str(run) for run in runs if not getattr(run, "font", cell.font).strike)


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, list):  # An old surname may be struck beside the new one.
        return _not_struck(cell).strip() or str(value)
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and value % 1 == 0:
        # The ID 0007 is the number 7 with the format 0000.
        padding = re.fullmatch(r"(0+)(_.)?", cell.number_format or "")
        return str(int(value)).zfill(len(padding[1]) if padding else 1)
    return str(value)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
    try:
        sheets = list(_sheets(sys.stdin.buffer.read()))
    except MemoryError:
        raise
    except Exception:  # openpyxl lets through whatever a damaged part happens to raise
        sys.exit(UNREADABLE_STATUS)
    sys.stdout.write(json.dumps(sheets))


if __name__ == "__main__":
    main()
