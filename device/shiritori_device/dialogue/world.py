"""What a session reads and never changes: the activities, the words and the phrases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.words import kana
from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue.activity import Activity
from shiritori_device.dialogue.state import State
from shiritori_device.language.sayings import Proverb, Remark

FREE = "free"  # the ID of a theme that a resident named, and that only an adviser knows


@lru_cache(maxsize=24)
def _by_sound(theme: Theme) -> Mapping[str, Word]:
    return {kana.sound(word.reading): word for word in reversed(theme.words)}


def readings_by_form(words: Iterable[Word]) -> dict[str, str]:
    """As `understand` takes words that a dictionary may lack."""
    return {form: word.reading for word in words for form in (word.written, word.reading)}


@dataclass(frozen=True)
class World:
    activities: Mapping[str, Activity]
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
        return readings_by_form(word for each in lists if each for word in each.words)

    def listed(self, theme_id: str | None, reading: str) -> Word | None:
        """Of words that sound alike, the theme's own is the likeliest to be meant."""
        lists = filter(None, (self.word_list(theme_id), self.home_words, self.plain))
        return next(
            filter(None, (_by_sound(each).get(kana.sound(reading)) for each in lists)), None
        )
