"""What staff add to, and take out of, the letters for families."""

import json
import re
from datetime import date
from math import ceil
from typing import Any, NamedTuple

from flask_babel import gettext as _
from flask_babel import lazy_gettext
from sqlite_utils import Database
from wtforms import Field, Form, TextAreaField
from wtforms.validators import Length, ValidationError

from shiritori_core.records.database import writing
from shiritori_core.records.preferences import get_preference, set_preference
from shiritori_dashboard.residents.roster.cells import tidy

# With these limits, and those on its words, the fullest letter still fits one A4 page.
MOST_HOME_LETTERS = 40
MOST_LINE_LETTERS = 200
MOST_LINE_ROWS = 8
LETTERS_IN_A_ROW = 42


class LetterEdits(NamedTuple):
    line: str = ""
    left_out: tuple[str, ...] = ()  # readings


def letter_edits(db: Database, resident_id: str, month: date) -> LetterEdits:
    row = db.execute(
        "select line, left_out from letters where resident_id = ? and month = ?",
        [resident_id, f"{month:%Y-%m}"],
    ).fetchone()
    return LetterEdits(row[0], tuple(json.loads(row[1]))) if row else LetterEdits()


def save_letter_edits(db: Database, resident_id: str, month: date, edits: LetterEdits) -> None:
    left_out = json.dumps(edits.left_out, ensure_ascii=False)
    with writing(db):
        db.execute(
            "replace into letters values (?, ?, ?, ?)",
            [resident_id, f"{month:%Y-%m}", edits.line, left_out],
        )


def home_name(db: Database) -> str:
    return str(get_preference(db, "home_name", ""))


def set_home_name(db: Database, name: str) -> None:
    set_preference(db, "home_name", name)


def printed_rows(line: str) -> int:
    return sum(ceil(len(each) / LETTERS_IN_A_ROW) or 1 for each in line.splitlines())


def line_field(**options: Any) -> TextAreaField:
    return TextAreaField(
        lazy_gettext("職員からひとこと"),
        [Length(max=MOST_LINE_LETTERS), _fits_the_page],
        filters=[_tidy_lines],
        **options,
    )


def _tidy_lines(text: str | None) -> str:
    """Line breaks stay, and so does one empty line between paragraphs."""
    return re.sub("\n{3,}", "\n\n", "\n".join(map(tidy, (text or "").splitlines())).strip())


def _fits_the_page(_form: Form, field: Field) -> None:
    if printed_rows(field.data) > MOST_LINE_ROWS:
        raise ValidationError(
            _("1枚に収めるため、改行を減らして%(most)d行までにしてください。", most=MOST_LINE_ROWS)
        )
