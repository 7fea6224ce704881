"""A resident's consent: on their own form, and for many at once."""

from typing import Any

from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_wtf import FlaskForm
from wtforms import DateField, Field, SelectChoice, SelectField
from wtforms.validators import Optional, ValidationError

from shiritori_dashboard.residents.roster.dates import EARLIEST_BIRTH
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.choices import choices
from shiritori_dashboard.web.context import today


class ConsentForm(FlaskForm):  # type: ignore[misc]
    consent = SelectField(_l("記録への同意"), choices=choices(wording.CONSENTS), default="unknown")
    consent_date = DateField(_l("確認した日"), [Optional()])
    consent_by = SelectField(
        _l("確認した相手"),
        choices=[SelectChoice("", "―"), *choices(wording.CONSENT_GIVERS)],
        default="",
    )

    def validate_consent(self, field: Field) -> None:
        if field.data == "given" and not (self.consent_date.data and self.consent_by.data):
            raise ValidationError(_("確認した日と相手も入力してください。"))

    def validate_consent_date(self, field: Field) -> None:
        if field.data and not EARLIEST_BIRTH <= field.data <= today():
            raise ValidationError(_("今日までの日付にしてください。"))

    def values(self) -> dict[str, Any]:
        asked = self.consent.data != "unknown"
        return {
            "consent": self.consent.data,
            "consent_date": self.consent_date.data if asked else None,
            "consent_by": (self.consent_by.data or None) if asked else None,
        }
