"""言葉集め's own state, and which words of an utterance go into it."""

from dataclasses import dataclass, replace
from typing import Any

from shiritori_core.words import kana
from shiritori_core.words.themes import Theme
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.state import Played, State
from shiritori_device.dialogue.world import World, readings_by_form
from shiritori_device.language.nouns import Noun
from shiritori_device.language.speech import Ruby
from shiritori_device.language.understanding import words_in
from shiritori_device.language.utterance import CALLS, Outcome, Utterance
from shiritori_device.language.wrapping import pieces_of, without_asides

SHORTEST_LIST = 3  # words


@dataclass(frozen=True)
class Basket:
    theme_id: str = ""
    words: tuple[Played, ...] = ()  # each once, with those that the device added
    open: bool = False
    # Until the first silence or hint, the device only listens.
    flowing: bool = False
    counting: bool = False  # the first minute has yet to end
    began: float | None = None  # when they were first free to speak, in seconds of play
    prompted: int = 0  # turns since the flow ended
    helped: int = 0  # of those, how many in a row needed a clue

    @property
    def count(self) -> int:
        return sum(not word.by_device for word in self.words)

    def holds(self, reading: str) -> bool:
        return any(_bare(word.reading) == _bare(reading) for word in self.words)


def _bare(reading: str) -> str:
    """お魚 is 魚."""
    sound = kana.sound(reading)
    return sound.removeprefix("お") if len(sound) > 2 else sound


def basket_of(state: State) -> Basket:
    return state.play or Basket()


def change(draft: Draft, **changes: Any) -> None:
    draft.state.play = replace(basket_of(draft.state), **changes)


def theme_of(state: State, world: World) -> Theme:
    """A theme that was deleted in mid-game leaves any word welcome."""
    return world.themes.get(basket_of(state).theme_id, world.plain)


def is_a_list(draft: Draft, said: Utterance) -> bool:
    """お茶に、お水に、牛乳 sounds like thirst, but is only the theme's words."""
    theme = theme_of(draft.state, draft.world)

    def members(text: str) -> list[Noun]:
        return [
            noun for noun in _nouns_in(theme, text) if any(map(theme.membership, noun.readings))
        ]

    pieces = without_asides(pieces_of(said.said))
    if said.intent in CALLS:  # There must be nothing else at all, such as に行きたい.
        return len(set(pieces)) > 1 and all([n.written for n in members(p)] == [p] for p in pieces)
    return len(members(said.said)) >= SHORTEST_LIST and all(map(members, pieces))


def _nouns_in(theme: Theme, text: str) -> list[Noun]:
    return words_in(text, readings_by_form(theme.words))


def offered(draft: Draft, said: Utterance) -> list[tuple[Ruby, bool]]:
    """Each word, and whether it is of the theme.

    A lone, sure word that the list merely lacks gets the benefit of the doubt. One inside talk,
    or heard unsurely, must be on the list.
    """
    theme = theme_of(draft.state, draft.world)
    nouns = [(said.text, said.readings)] if said.readings and said.known else []
    in_text = [(noun.written, noun.readings) for noun in _nouns_in(theme, said.said)]
    is_run = len(in_text) > 1
    # Of a lone word, the recogniser's choice is better than its transcript.
    if (is_run or not nouns) and (not said.intent or is_a_list(draft, said)):
        nouns = in_text + nouns
    found: dict[str, tuple[Ruby, bool]] = {}
    for written, readings in nouns:
        reading = next(filter(theme.membership, readings), readings[0])
        member = theme.membership(reading)
        if member or (said.outcome is Outcome.WORD and not is_run):
            listed = draft.world.listed(theme.id, reading) if member else None
            word = Ruby(listed.written if listed else written or reading, reading)
            found.setdefault(_bare(reading), (word, member is not False))
    return list(found.values())
