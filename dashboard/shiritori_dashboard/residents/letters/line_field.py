"""The field for what staff write in a family's letter."""

import re
from typing import Any

from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import Field, Form, TextAreaField
from wtforms.validators import Length, ValidationError

from shiritori_dashboard.residents.letters.letter import (
    MOST_LINE_LETTERS,
    MOST_LINE_ROWS,
    printed_rows,
)
from shiritori_dashboard.residents.roster.cells import tidy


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
