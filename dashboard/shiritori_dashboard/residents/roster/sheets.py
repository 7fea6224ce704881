"""From the bytes of a CSV or Excel file to rows of text."""

import csv
import io
import json
import subprocess
import sys
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import charset_normalizer

from shiritori_dashboard.residents.roster import workbook
from shiritori_dashboard.residents.roster.workbook import MAX_CELL, MAX_COLUMNS, MAX_ROWS
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

MAX_MB = 2
MAX_BYTES = MAX_MB * 2**20
MAX_RESIDENTS = 2000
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
    merged: Sequence[int] = ()  # the columns whose cell is one with the cell above
    struck: Sequence[int] = ()  # the columns whose text is struck through
    hidden: bool = False

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    title: str | None  # None for a text file
    rows: list[Row]  # without the empty ones
    open_quote: bool = False  # a quotation mark in the last row swallowed the rest of the file


def read_sheets(data: bytes) -> list[Sheet]:
    """A workbook's visible sheets, or a text file as each separator would split it."""
    if len(data) > MAX_BYTES:
        raise too_large()
    if data.startswith(OLD_OR_LOCKED_WORKBOOK):
        raise Problem(UNREADABLE)
    sheets = _workbook(data) if data.startswith(b"PK\x03\x04") else _text(data)
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise Problem(N_("ファイルが空です。"))


def too_large() -> Problem:
    return Problem(
        N_("ファイルが大きすぎます。%(size)d MB、%(most)d名までです。"),
        size=MAX_MB,
        most=MAX_RESIDENTS,
    )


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
    filled = (
        Row(number, [cell[:MAX_CELL] for cell in cells[:MAX_COLUMNS]])
        for number, cells in enumerate(
            csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        )
        if "".join(cells[:MAX_COLUMNS]).strip(f" \u3000\r\n{SEPARATORS}")
    )
    *rows, last = islice(filled, MAX_ROWS + 2)
    if len(rows) > MAX_ROWS:
        raise too_large()
    return Sheet(None, rows) if last.cells == [END_MARK] else Sheet(None, [*rows, last], True)


def _workbook(data: bytes) -> list[Sheet]:
    command = [sys.executable, "-P", workbook.__file__]
    reading = subprocess.run(command, input=data, capture_output=True, check=False)
    if reading.returncode == workbook.UNREADABLE_STATUS:
        raise Problem(UNREADABLE)
    if reading.returncode:
        raise Problem(
            N_(
                "ブックの中身が大きすぎます。"
                "名簿の部分（%(most)d名まで）だけを新しいブックに写すか、CSV で保存してください。"
            ),
            most=MAX_RESIDENTS,
        )
    return [
        Sheet(sheet["title"], [Row(**row) for row in sheet["rows"]])
        for sheet in json.loads(reading.stdout)
    ]
