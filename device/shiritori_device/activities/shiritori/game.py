"""Shiritori's own state. It is saved with each turn, so keep fields compatible."""

from dataclasses import dataclass
from typing import Literal

from shiritori_device.dialogue.activity import Draft, Loser
from shiritori_device.dialogue.state import Phase, Played, State


@dataclass(frozen=True)
class Game:
    chain: tuple[Played, ...] = ()
    wanted: str | None = None
    any_word: bool = False  # the theme is waived for this turn
    eased: bool = False  # each turn begins with a hint, after a silent one at the easiest level
    last_dry_at: int | None = None  # the chain's length when the device last had no word
    loser: Loser | None = None
    theme_id: str | None = None  # as it was announced
    handed: tuple[str, ...] = ()  # the kana of the last few turns

    # These outlast a game.
    openers: tuple[str, ...] = ()
    longest: int = 0  # of the earlier chains
    theme_mentioned: bool = False  # since it was announced
    challenge: Literal["offered", "taken"] | None = None

    def afresh(self, theme_id: str | None) -> "Game":
        return Game(
            theme_id=theme_id,
            openers=self.openers,
            longest=max(self.longest, len(self.chain)),
            theme_mentioned=self.theme_mentioned,
            challenge=self.challenge,
        )


def game_of(state: State) -> Game:
    return state.play or Game()


def may_mention_theme(draft: Draft) -> bool:
    """True once a session: more would be nagging."""
    mentioned = game_of(draft.state).theme_mentioned
    draft.change_play(theme_mentioned=True)
    return not mentioned


def end_game(draft: Draft, loser: Loser, phrase: str) -> Phase:
    draft.say(phrase)
    draft.change_play(loser=loser, wanted=None)
    return Phase.GAME_OVER
