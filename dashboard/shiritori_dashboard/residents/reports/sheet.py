"""Everything on one resident's report, and what it takes to keep it to one A4 page."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import accumulate
from math import ceil
from typing import NamedTuple
from unicodedata import east_asian_width

from flask_babel import gettext as _
from sqlite_utils import Database

from shiritori_core.records.residents import Resident
from shiritori_dashboard.residents.letters.edits import home_name
from shiritori_dashboard.residents.reports.goals import Goal, get_goal
from shiritori_dashboard.residents.reports.paragraph import paragraph
from shiritori_dashboard.residents.reports.practice import Grid, practice_grid
from shiritori_dashboard.residents.reports.rows import Cell, Row, rows
from shiritori_dashboard.sessions.measures.comparison import Comparison, compare
from shiritori_dashboard.sessions.measures.periods import Period
from shiritori_dashboard.web.wording import CHECKS

# These follow report.css. Sizes are in points, and the rest in ems or in lines.
LARGE, SMALL = 10, 9
WIDTH, HEIGHT = 510, 708
LEADING = 1.35
COLUMNS = (0.22, 0.47, 0.31)
FRAME_LINES = 11  # the headings, the table's head, the small print and the space between them
GRID_FRAME_LINES = 5
ROW_PADDING = 0.4
DATE_EMS = 8
# The page is abridged, a step at a time, until the notes have this many lines or all they need.
NOTE_LINES = 4
FEWEST_GRID_WORDS = 8


class Note(NamedTuple):
    day: date
    text: str


class Sheet(NamedTuple):
    comparison: Comparison
    home: str
    goal: Goal | None
    rows: list[Row]
    grid: Grid
    paragraph: str
    notes: list[Note]  # oldest first
    notes_left_out: int = 0
    rows_left_out: int = 0
    prints_paragraph: bool = True
    size: int = LARGE


def write_sheet(db: Database, resident: Resident, period: Period, today: date) -> Sheet:
    comparison = compare(db, resident, period, today)
    whole = Sheet(
        comparison,
        home_name(db),
        get_goal(db, resident.id),
        [row._replace(before=_brief(row.before)) for row in rows(comparison)],
        practice_grid(db, resident.id, comparison.now),
        paragraph(comparison),
        sorted(_notes(comparison), key=lambda note: note.day),
    )
    for sheet in _abridgements(whole):
        if _room(sheet) >= min(NOTE_LINES, sum(_note_lines(sheet))):
            break
    return _with_notes_that_fit(sheet)


def _brief(cell: Cell | None) -> Cell | None:
    return Cell(cell.text) if cell else None


def _abridgements(sheet: Sheet) -> Iterator[Sheet]:
    """Type is never under 9 pt, so after that something must go."""
    yield sheet
    yield (sheet := sheet._replace(size=SMALL))
    for most in range(len(sheet.grid.words) - 1, FEWEST_GRID_WORDS - 1, -1):
        yield (sheet := sheet._replace(grid=sheet.grid.shortened(most)))
    yield (sheet := sheet._replace(prints_paragraph=False))  # It only repeats the table.
    main = [row for row in sheet.rows if not row.minor]
    yield (sheet := sheet._replace(rows=main, rows_left_out=len(sheet.rows) - len(main)))
    yield (sheet := sheet._replace(rows=[row._replace(now=_brief(row.now)) for row in main]))
    yield sheet._replace(grid=sheet.grid.shortened(0))


def _notes(comparison: Comparison) -> Iterator[Note]:
    for visit in comparison.now.visits:
        if text := " ".join(visit.note.split()):
            yield Note(visit.session.day, text)
    for answer in comparison.answers:
        if comparison.now.period.holds(answer.day):
            what = _("、").join(
                filter(None, [*(_(CHECKS[key]) for key in answer.checked), answer.note])
            )
            yield Note(answer.day, _("変化を受けて：%(what)s", what=what))


def _note_lines(sheet: Sheet) -> list[int]:
    return [_lines(note.text, WIDTH / sheet.size - DATE_EMS) for note in sheet.notes]


def _with_notes_that_fit(sheet: Sheet) -> Sheet:
    ems, room, needs = WIDTH / sheet.size, _room(sheet), _note_lines(sheet)
    # Long notes are cut, to two lines or on a crowded page one, and then the oldest are left out.
    most, least = max(needs, default=0), 2 if room > NOTE_LINES + 1 else 1
    while most > least and sum(min(need, most) for need in needs) > room:
        most -= 1
    kept = sum(used <= room for used in accumulate(min(need, most) for need in reversed(needs)))
    left_out = len(needs) - kept
    notes = [
        Note(day, _cut(text, most * (ems - DATE_EMS - 1))) for day, text in sheet.notes[left_out:]
    ]
    return sheet._replace(notes=notes, notes_left_out=left_out)


def _room(sheet: Sheet) -> int:
    """The lines that are left for notes."""
    resident, ems = sheet.comparison.resident, WIDTH / sheet.size
    used = (
        FRAME_LINES
        + 1.5 * _lines(resident.name + "　　", ems / 1.5)
        + _lines(f"{resident.unit} {resident.roster_id} {sheet.home}", ems)
        + (_lines(sheet.goal.text, ems) if sheet.goal else 1)
        + (2 + _lines(sheet.paragraph, ems) if sheet.prints_paragraph else 0)
        + sum(_row_lines(row, ems) for row in sheet.rows)
        + (GRID_FRAME_LINES + 1.1 * ceil(len(sheet.grid.words) / 2) if sheet.grid.words else 0)
    )
    return int(HEIGHT / (LEADING * sheet.size) - used)


def _row_lines(row: Row, ems: float) -> float:
    cells = zip((row.label, row.now, row.before), COLUMNS, strict=True)
    return ROW_PADDING + max(
        sum(_phrase_lines(text, ems * part - 1) for text in cell or ()) for cell, part in cells
    )


def _phrase_lines(text: str, ems: float) -> int:
    """In the table, a line breaks between phrases if it can."""
    lines, used = 0, ems
    for phrase in re.findall("[^、。 ]+[、。 ]*", text):
        width = sum(_widths(phrase))
        if used + width > ems:
            more, used = divmod(width, ems)
            lines += int(more) + 1
        else:
            used += width
    return lines


def _widths(text: str) -> Iterator[float]:
    """Rather too wide than too narrow, since the font is the reader's."""
    for letter in text:
        if letter.isascii():
            yield 1 if letter in "MWmw@%" else 0.6 if letter.islower() or letter == " " else 0.8
        else:
            yield 0.6 if east_asian_width(letter) == "H" else 1.3 if letter >= "\U0001f000" else 1


def _lines(text: str, ems: float) -> int:
    """A line may break a letter early."""
    return ceil(sum(_widths(text)) / (ems - 1))


def _cut(text: str, ems: float) -> str:
    widths = list(accumulate(_widths(text)))
    return text if widths[-1] <= ems else text[: sum(width <= ems - 1 for width in widths)] + "…"
