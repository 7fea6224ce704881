"""What staff checked when a flag was raised."""

from typing import Any

from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_wtf import FlaskForm
from wtforms import SelectMultipleField, StringField
from wtforms.validators import Length, ValidationError

from shiritori_dashboard.residents.roster.cells import tidy
from shiritori_dashboard.web.wording import CHECKS

MOST_NOTE_LETTERS = 200


class AnswerForm(FlaskForm):  # type: ignore[misc]
    checked = SelectMultipleField(choices=list(CHECKS))
    note = StringField(_l("ひとこと（任意）"), [Length(max=MOST_NOTE_LETTERS)], filters=[tidy])

    def validate_note(self, note: Any) -> None:
        if not (note.data or self.checked.data):
            raise ValidationError(_("確認したことを選ぶか、ひとこと書いてください。"))
