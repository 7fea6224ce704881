"""What the dialogue needs of an activity.

The dialogue hands over at `opening`, `judging`, `device_turn` and `covering`. The activity's rows
lead on from there, and hand back at `handing_over`, `retrying` or `game_over`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.speech import Sentence
from shiritori_device.language.utterance import Expectation

if TYPE_CHECKING:
    from shiritori_device.dialogue.draft import Draft
    from shiritori_device.dialogue.rows import Transition
    from shiritori_device.dialogue.world import World

Loser = Literal["resident", "device"]
CHOICES = 3  # answers to tap


class Fit(Enum):
    """Whether what was said could be a move, even if it is also a command or a call."""

    NO = auto()
    MAYBE = auto()
    SURELY = auto()


class Ruling(NamedTuple):
    verdict: str
    reading: str | None  # None for an unknown word


class Activity(ABC):
    """It keeps nothing itself: its state is `State.play`, which is None until it opens."""

    id: ClassVar[str]
    name: ClassVar[str]  # as the table says it
    themed: ClassVar[bool] = True
    can_be_lost: ClassVar[bool] = False  # in classic play; the others are always gentle
    asks_for_theme: ClassVar[bool] = False  # if staff chose none
    play_type: ClassVar[type[Any]]  # a frozen dataclass
    rows: ClassVar[Sequence[Transition]]

    @abstractmethod
    def under_way(self, state: State) -> bool:
        """Whether there is something for a player to answer."""

    @abstractmethod
    def fit(self, draft: Draft) -> Fit: ...

    @abstractmethod
    def ask(self, draft: Draft) -> None:
        """Invites the answer, with as much help as `Progress.hint_level` gives."""

    @abstractmethod
    def hint(self, draft: Draft) -> Word | None:
        """The answer that this turn's hints lead to."""

    @abstractmethod
    def expectation(self, state: State, world: World) -> Expectation: ...

    @abstractmethod
    def choices(self, state: State, world: World) -> list[Word]:
        """A few answers to tap, the same for as long as the turn lasts."""

    def words(self, state: State) -> tuple[Played, ...]:
        """Those of this game so far, for the screen."""
        return ()

    def wanted(self, state: State) -> str | None:
        """The kana that an answer must start with."""
        return None

    def loser(self, state: State) -> Loser | None:
        return None

    def theme(self, state: State, world: World) -> Theme | None:
        return world.themes.get(state.theme_id or "")

    def posed(self, state: State, world: World) -> Sentence | None:
        """What the screen shows alone, such as a riddle's clue."""
        return None

    def count(self, state: State) -> int | None:
        """For an activity whose point is how many words there were."""
        return None

    def sum_up(self, draft: Draft) -> None:  # noqa: B027
        """Says how it went, as the session closes."""

    def remind(self, draft: Draft) -> None:  # noqa: B027
        """Says what must come before the question, when that is put again."""
