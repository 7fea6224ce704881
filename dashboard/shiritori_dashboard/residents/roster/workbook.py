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
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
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

    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    _refuse_at_once_if_swollen(reader.archive)
    reader.read()
    parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            rows = dict(_filled_rows(sheet))
            merged = _merged_from_above(reader.archive.read(parts[sheet.title]), list(rows))
            yield {"title": sheet.title, "rows": [(n, rows[n], merged[n]) for n in rows]}


def _refuse_at_once_if_swollen(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise MemoryError
    if sum(archive.read(part).count(b"<") for part in parts) > MAX_TAGS:
        raise MemoryError


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # other programs than Excel state them wrongly
    count = 0
    for number, row in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS), 1):
        filled = {i: _as_shown(cell) for i, cell in enumerate(row) if cell.value is not None}
        if "".join(filled.values()).strip():
            count += 1
            if count > MAX_ROWS:
                raise MemoryError
            yield number, [filled.get(i, "")[:MAX_CELL] for i in range(max(filled) + 1)]
        if number == MAX_ROWS_SCANNED:
            return


def _merged_from_above(sheet_xml: bytes, row_numbers: list[int]) -> dict[int, list[int]]:
    """openpyxl reports merged cells only when it holds the whole workbook in memory."""
    from openpyxl.utils import range_boundaries

    columns = defaultdict(list)
    for area in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', sheet_xml):
        left, top, _, bottom = range_boundaries(area.decode())
        covered = row_numbers[bisect_left(row_numbers, top) : bisect_left(row_numbers, bottom + 1)]
        for number in covered[1:]:
            columns[number].append(left - 1)
    return columns


def _as_shown(cell: Any) -> str:
    value = cell.value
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
