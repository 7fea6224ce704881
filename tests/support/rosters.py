"""Makes rosters and imports them."""

import io

from click.testing import CliRunner
from openpyxl import Workbook

from shiritori_dashboard.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["import-roster", *map(str, arguments)], catch_exceptions=False)


def workbook(*sheets, merge=None):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()
