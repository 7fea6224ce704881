"""Giving a player time, and putting a question again."""

from shiritori_device.dialogue.activity import Draft

# Someone who has said えーと this often would be glad of a hint.
THINKING_EXTENSIONS = 6


def ask_again(draft: Draft) -> None:
    draft.state.unanswered_asks += 1
    draft.asks = True


def rephrase(draft: Draft) -> None:
    """Someone is there, so this isn't counted towards giving up."""
    draft.rephrases = draft.asks = True


def encourage(draft: Draft) -> None:
    draft.say("take_your_time")


def repeat(draft: Draft) -> None:
    state = draft.state
    if draft.activity.under_way(state) and not (state.answer or state.question):
        draft.activity.remind(draft)
    draft.asks = True


def carry_on(draft: Draft) -> None:
    draft.state.unanswered_turns = 0
    draft.say("carry_on")
    repeat(draft)


def keep_waiting(draft: Draft) -> None:
    draft.waits = True


def give_time(draft: Draft) -> None:
    draft.state.extensions += 1
    if not draft.spoken:
        encourage(draft)
    draft.waits = draft.state.extensions <= THINKING_EXTENSIONS
