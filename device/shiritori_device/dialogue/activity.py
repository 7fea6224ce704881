"""What the dialogue needs of an activity.

The dialogue hands over at `opening`, `judging`, `device_turn` and `covering`. The activity's rows
lead on from there, and hand back at `handing_over`, `retrying` or `game_over`.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, cast

from shiritori_core.words.themes import Word
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.rows import Transition
from shiritori_device.dialogue.world import ActivityView

CHOICES = 3  # answers to tap


class Activity(ActivityView):
    """It keeps nothing itself: its state is `State.play`, which is None until it opens."""

    rows: ClassVar[Sequence[Transition]]

    @abstractmethod
    def fits(self, draft: Draft) -> bool:
        """Whether what was said would be taken, even if it is also a command or a call."""

    @abstractmethod
    def ask(self, draft: Draft) -> None:
        """Invites the answer, with as much help as `Progress.hint_level` gives."""

    @abstractmethod
    def hint(self, draft: Draft) -> Word | None:
        """The answer that this turn's hints lead to."""

    def rungs(self, draft: Draft) -> Sequence[int] | None:
        """The hint levels to go through, if it has a ladder of its own."""
        return None

    def head_start(self, draft: Draft) -> int:
        """The hint level at which this turn begins, for someone who would otherwise miss."""
        return 0

    def sum_up(self, draft: Draft) -> None:
        """Says how it went, as the session closes."""

    def remind(self, draft: Draft) -> None:
        """Says what must come before the question, when that is put again."""


def activity_of(draft: Draft) -> Activity:
    return cast(Activity, draft.activity)
