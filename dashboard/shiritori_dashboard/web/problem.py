"""A refusal that can be worded in either language."""

from flask_babel import gettext

from shiritori_core.errors import Refusal
from shiritori_dashboard.web.language import english


class Problem(Refusal):
    """English on the command line, and `translated` on a page."""

    def __init__(self, phrase: str, **values: object) -> None:
        super().__init__(english().gettext(phrase) % values)
        self.phrase, self.values = phrase, values

    def translated(self) -> str:
        return str(gettext(self.phrase, **self.values))
