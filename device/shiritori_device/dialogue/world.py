"""What a session reads and never changes: the activities, the words and the phrases."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Literal

from shiritori_core.protocol.live import NO_THEME, ShownHint
from shiritori_core.words import kana
from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.sayings import Proverb, Remark
from shiritori_device.language.speech import Sentence
from shiritori_device.language.utterance import Expectation

Loser = Literal["resident", "device"]
FREE = "free"  # the ID of a theme that a resident named, and that only an adviser knows


@lru_cache(maxsize=24)
def _by_sound(theme: Theme) -> Mapping[str, Word]:
    return {kana.sound(word.reading): word for word in reversed(theme.words)}


@dataclass(frozen=True)
class World:
    activities: Mapping[str, "ActivityView"]
    themes: Mapping[str, Theme]
    plain: Theme
    phrases: Mapping[str, Sequence[str]]
    remarks: Mapping[str, Remark]  # by the word as written
    proverbs: Sequence[Proverb]
    advised: bool = False
    home_words: Theme | None = None  # known in every game, and never played by the device

    def wanted(self, state: State) -> str | None:
        """The kana that a player is now asked to start with."""
        idle = state.ending or state.question
        return None if idle else self.activities[state.activity].wanted(state)

    def word_list(self, theme_id: str | None) -> Theme | None:
        """None for a theme that has no list."""
        return self.plain if theme_id in (None, NO_THEME) else self.themes.get(theme_id)

    def staffs_words(self, theme_id: str | None) -> dict[str, str]:
        theme = self.themes.get(theme_id or "")
        lists = (self.home_words, theme if theme and theme.belongs_elsewhere is None else None)
        words = (word for each in lists if each for word in each.words)
        return {form: word.reading for word in words for form in (word.written, word.reading)}

    def listed(self, theme_id: str | None, reading: str) -> Word | None:
        """Of words that sound alike, the theme's own is the likeliest to be meant."""
        lists = filter(None, (self.word_list(theme_id), self.home_words, self.plain))
        return next(
            filter(None, (_by_sound(each).get(kana.sound(reading)) for each in lists)), None
        )


class ActivityView(ABC):
    """What a state means in one activity: all that the ears and the screen need of it."""

    id: ClassVar[str]
    name: ClassVar[str]  # as the table says it
    themed: ClassVar[bool] = True
    can_be_lost: ClassVar[bool] = False  # in classic play; the others are always gentle
    asks_for_theme: ClassVar[bool] = False  # if staff chose none
    is_talk: ClassVar[bool] = False  # any reply will do, and it follows memories itself
    play_type: ClassVar[type[Any]]  # a frozen dataclass

    @abstractmethod
    def under_way(self, state: State) -> bool:
        """Whether there is something for a player to answer."""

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

    def card(self, state: State) -> ShownHint | None:
        """What the screen shows of the answer, if not what the usual hints have given."""
        return None

    def cue(self, state: State) -> int | None:
        return None

    def step(self, state: State) -> int:
        """Changes with whatever staff's 次へ would leave behind, if that is less than all of it."""
        return 0

    def count(self, state: State) -> int | None:
        """For an activity whose point is how many words there were."""
        return None
