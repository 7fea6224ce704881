"""Why a roster was refused."""

from shiritori_core.errors import Refusal
from shiritori_dashboard.web.language import english


class RosterProblem(Refusal):
    """English on the command line. A page translates `phrase` and fills in `values`."""

    def __init__(self, phrase: str, **values: object) -> None:
        super().__init__(english().gettext(phrase) % values)
        self.phrase, self.values = phrase, values
