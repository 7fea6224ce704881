"""A real challenge for someone sharp: words of exactly three kana."""

from dataclasses import replace

from shiritori_device.activities.shiritori.game import game_of
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import HARDEST

RUN_THAT_EARNS_IT = 7  # quick, unaided answers
LENGTH = 3


def offer_if_earned(draft: Draft) -> None:
    state = draft.state
    is_sharp = state.kind == "solo" and state.streak >= RUN_THAT_EARNS_IT and state.player.adapts
    if is_sharp and state.rules.length is None and game_of(state).challenge is None:
        draft.change_play(challenge="offered")
        draft.say("challenge_offer")


def is_wanted(draft: Draft) -> bool:
    state = draft.state
    is_ready = game_of(state).challenge == "offered" or state.player.level >= HARDEST - 0.5
    return is_ready and state.rules.length is None


def begin(draft: Draft) -> None:
    draft.state.rules = replace(draft.state.rules, length=LENGTH, exact_length=True)
    draft.change_play(challenge="taken")
    draft.state.checkpoint = None
    draft.advance(hint=None, hint_level=0)
    draft.say("challenge_begins")


def ease_off(draft: Draft) -> None:
    """As soon as it gets in their way."""
    if game_of(draft.state).challenge == "taken":
        draft.state.rules = replace(draft.state.rules, length=None, exact_length=False)
        draft.change_play(challenge="offered")
        draft.state.checkpoint = None
        draft.say("challenge_ends")
