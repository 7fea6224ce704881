"""How a player's level moves. Each activity has its own, since sayings outlast shiritori."""

from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import EASIEST, HARDEST

# Four steps up undo one step down, so the level settles where 80% of answers are unaided.
STEP_UP, STEP_DOWN = 0.1, 0.4


def move_level(draft: Draft, by: float) -> None:
    player = draft.state.player
    if player.adapts and not draft.state.is_shared_turn:
        draft.change_player(level=round(min(max(player.level + by, EASIEST), HARDEST), 2))


def familiarity_for(level: float) -> int:
    """Of the words that suit a level: 5 is known to all, and 3 takes some thought."""
    return 5 if level < 2 else 4 if level < HARDEST - 0.4 else 3
