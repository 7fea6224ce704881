"""A page that was opened before a change never undoes it.

Each form says, in its field `seen`, what was stored when it was drawn. Read what is stored and save
within one `saving()`, and either subclass `EditForm` or ask `changed_since_seen`.
"""

import json
from contextlib import AbstractContextManager, nullcontext
from typing import Any, cast

from flask import abort, g, request
from flask_babel import gettext as _
from flask_wtf import FlaskForm
from wtforms import Field, PasswordField, SelectField, SelectMultipleField, TextAreaField

from shiritori_core.records.database import writing
from shiritori_dashboard.web.context import db


def saving() -> AbstractContextManager[None]:
    """Holds the write lock while a form is being saved, and not while it is only shown."""
    return writing(db()) if request.method == "POST" else nullcontext()


def seen_field(stored: dict[str, object]) -> str:
    return json.dumps({name: _text(value) for name, value in stored.items()}, ensure_ascii=False)


def changed_since_seen(name: str, stored: object) -> bool:
    return _seen().get(name, _text(stored)) != _text(stored)


def changed_meanwhile() -> str:
    return str(
        _("ほかの画面で先に変更されたため、保存していません。いまの内容を確かめてください。")
    )


class EditForm(FlaskForm):  # type: ignore[misc]
    """Takes what is stored as its defaults, and changes only the fields that the user changed.

    A field that somebody else changed too comes back with both values. The next save stands.
    """

    def process(self, formdata: Any = None, *args: Any, **kwargs: Any) -> None:
        super().process(None, *args, **kwargs)
        self.stored = {
            field.name: field.data
            for field in self
            if field.name != "csrf_token" and not isinstance(field, PasswordField)
        }
        super().process(formdata, *args, **kwargs)
        self._contested: list[Field] = []
        for name, stored in self.stored.items() if self.is_submitted() else ():
            field = self[name]
            if not changed_since_seen(name, stored) or _text(field.data) == _text(stored):
                continue
            if _text(field.data) == _seen()[name]:
                field.data, field.raw_data = stored, [_text(stored)]
                field.process_errors = []  # They were about the old value, such as an empty date.
                continue
            if isinstance(field, SelectMultipleField):  # Each tick is a field of its own.
                seen, ticked = set(_seen()[name].split()), set(field.data or ())
                field.data = sorted(set(stored or ()) - (seen - ticked) | (ticked - seen))
                continue
            self._contested.append(field)
            if isinstance(field, TextAreaField):
                added = _text(field.data).removeprefix(_seen()[name]).strip()
                field.data = f"{_text(stored)}\n{added}".strip()

    def validate(self, *args: Any, **kwargs: Any) -> bool:
        valid = super().validate(*args, **kwargs)
        for field in self._contested:
            field.errors = [*field.errors, _contest(field, self.stored[field.name])]
        return valid and not self._contested


def _contest(field: Field, stored: object) -> str:
    if isinstance(field, TextAreaField):
        return str(
            _(
                "ほかの画面で先に書き換えられました。両方を並べたので、確かめてもう一度保存してください。"
            )
        )
    shown = _text(stored)
    if isinstance(field, SelectField):
        labels = {_text(field.coerce(each.value)): each.label for each in field.iter_choices()}
        shown = labels.get(shown, shown)
    return str(
        _(
            "ほかの画面で先に「%(value)s」に変更されました。置き換えるなら、もう一度保存してください。",
            value=shown,
        )
    )


def _seen() -> dict[str, str]:
    if "seen" not in g:
        try:
            g.seen = {name: str(was) for name, was in json.loads(request.form["seen"]).items()}
        except KeyError:
            g.seen = {}
        except (ValueError, AttributeError):
            abort(400)
    return cast(dict[str, str], g.seen)


def _text(value: object) -> str:
    """The same for a stored value and for that value sent back by a browser."""
    match value:
        case None | False:
            return ""
        case float():
            return f"{value:g}"
        case list() | tuple():
            return " ".join(sorted(map(_text, value)))
    return "\n".join(str(value).splitlines())
