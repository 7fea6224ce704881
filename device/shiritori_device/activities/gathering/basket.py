"""言葉集め's own state, and which words of an utterance go into it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from shiritori_core.words import kana
from shiritori_core.words.themes import Theme
from shiritori_device.dialogue.activity import Draft, World
from shiritori_device.dialogue.state import Played, State
from shiritori_device.language.question import Question
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Utterance


@dataclass(frozen=True)
class Basket:
    theme_id: str = ""
    words: tuple[Played, ...] = ()  # each thing once, with those that the device added
    open: bool = False
    # Until the minute is over and they fall silent, or they want help, the device only listens.
    flowing: bool = False
    counting: bool = False  # the first minute has yet to end
    began: float | None = None  # when they were first free to speak, in seconds of play
    prompted: int = 0  # turns since the flow ended
    helped: int = 0  # of those, how many in a row needed a clue
    eased: bool = False  # each turn after the flow begins with a picture

    @property
    def count(self) -> int:
        return sum(not word.by_device for word in self.words)

    def holds(self, reading: str, theme: Theme) -> bool:
        """Under any of its names."""
        thing = theme.member(reading)
        return thing is not None and any(theme.member(word.reading) is thing for word in self.words)


def basket_of(state: State) -> Basket:
    return state.play or Basket()


def change(draft: Draft, **changes: Any) -> None:
    draft.state.play = replace(basket_of(draft.state), **changes)


def theme_of(state: State, world: World) -> Theme:
    """A theme that was deleted in mid-game leaves any word welcome."""
    return world.themes.get(basket_of(state).theme_id, world.plain)


@lru_cache(maxsize=4)
def question_on(theme: Theme) -> Question:
    return Question(theme, many=True)


def offered(said: Utterance, theme: Theme) -> list[Ruby]:
    """A word for the whole kind, such as 花 among flowers, is only the theme said over."""
    words = said.run
    if not words and said.readings and (said.known or any(map(theme.member, said.readings))):
        reading = next(filter(theme.member, said.readings), said.readings[0])
        words = (Ruby(said.text or reading, reading),)
    things = (w for w in words if theme.member(w.reading) or not theme.membership(w.reading))
    return list({kana.sound(word.reading): _as_listed(word, theme) for word in things}.values())


def _as_listed(word: Ruby, theme: Theme) -> Ruby:
    """The recogniser's kanji prove little."""
    thing = theme.member(word.reading)
    if thing and kana.sound(thing.reading) == kana.sound(word.reading):
        return Ruby(thing.written, thing.reading)
    return word
