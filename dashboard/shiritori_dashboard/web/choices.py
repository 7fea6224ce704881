"""A form's choices, from their Japanese labels."""

from typing import Any

from flask_babel import lazy_gettext
from wtforms import SelectChoice


def choices(labels: dict[Any, str]) -> list[SelectChoice]:
    return [SelectChoice(value, lazy_gettext(label)) for value, label in labels.items()]
