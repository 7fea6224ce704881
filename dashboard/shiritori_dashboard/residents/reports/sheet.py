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
from shiritori_dashboard.residents.reports.rows import Cell, Row, all_rows
from shiritori_dashboard.sessions.measures.comparison import Comparison, compare
from shiritori_dashboard.sessions.measures.periods import Period
from shiritori_dashboard.web.wording import CHECKS

# These follow report.css. Sizes are in points, and the rest in ems or in lines of 1.5 em.
SIZES = (10, 9, 8, 7, 6)
WIDTH, HEIGHT = 510, 765  # within the margins
COLUMNS = (0.24, 0.38, 0.38)
SMALL = 0.85
FRAME_LINES = 14  # the headings, the table's head, the small print and the space between them
ROW_PADDING = 0.4
DATE_EMS = 9
# The type shrinks until the notes have this many lines, or all that they need.
NOTE_LINES = 9


class Note(NamedTuple):
    day: date
    text: str


class Sheet(NamedTuple):
    comparison: Comparison
    home: str
    goal: Goal | None
    rows: list[Row]
    paragraph: str
    notes: list[Note]  # oldest first
    notes_left_out: int = 0
    size: int = SIZES[0]


def write_sheet(db: Database, resident: Resident, period: Period, today: date) -> Sheet:
    comparison = compare(db, resident, period, today)
    notes = sorted(_notes(comparison), key=lambda note: note.day)
    goal, rows = get_goal(db, resident.id), all_rows(comparison)
    return _fitted(Sheet(comparison, home_name(db), goal, rows, paragraph(comparison), notes))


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


def _fitted(sheet: Sheet) -> Sheet:
    for size in SIZES:
        ems = WIDTH / size
        room = int(HEIGHT / (1.5 * size) - _lines_without_notes(sheet, ems))
        needs = [_lines(note.text, ems - DATE_EMS) for note in sheet.notes]
        if room >= min(NOTE_LINES, sum(needs)):
            break
    # Long notes are cut, though to no less than two lines, and then the oldest are left out.
    most = max(needs, default=0)
    while most > 2 and sum(min(need, most) for need in needs) > room:
        most -= 1
    kept = sum(used <= room for used in accumulate(min(need, most) for need in reversed(needs)))
    left_out = len(needs) - kept
    notes = [
        Note(day, _cut(text, most * (ems - DATE_EMS - 1))) for day, text in sheet.notes[left_out:]
    ]
    return sheet._replace(notes=notes, notes_left_out=left_out, size=size)


def _lines_without_notes(sheet: Sheet, ems: float) -> float:
    resident = sheet.comparison.resident
    particulars = f"{resident.unit} {resident.roster_id} {sheet.home}"
    return (
        FRAME_LINES
        + 1.5 * _lines(resident.name + "　　", ems / 1.5)
        + _lines(particulars, ems)
        + (_lines(sheet.goal.text, ems) if sheet.goal else 1)
        + _lines(sheet.paragraph, ems)
        + sum(
            ROW_PADDING
            + max(
                _cell_lines(cell, ems * part - 1) for cell, part in zip(row, COLUMNS, strict=True)
            )
            for row in sheet.rows
        )
    )


def _cell_lines(cell: Cell | None, ems: float) -> float:
    if cell is None:
        return 1
    return _phrase_lines(cell.text, ems) + SMALL * _phrase_lines(cell.detail, ems / SMALL)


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
