"""Shiritori's own state. It is saved with each turn, so keep fields compatible."""

from dataclasses import dataclass, replace
from typing import Any

from shiritori_device.dialogue.activity import Loser
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.state import Played, State


@dataclass(frozen=True)
class Game:
    chain: tuple[Played, ...] = ()
    wanted: str | None = None
    any_word: bool = False  # the theme is waived for this turn
    last_dry_at: int | None = None  # the chain's length when the device last had no word
    loser: Loser | None = None
    openers: tuple[str, ...] = ()  # of this session's games


def game_of(state: State) -> Game:
    return state.play or Game()


def change(draft: Draft, **changes: Any) -> None:
    draft.state.play = replace(game_of(draft.state), **changes)
