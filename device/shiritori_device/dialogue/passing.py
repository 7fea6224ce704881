"""The phases that a step passes through, on its way to one that waits for the next event."""

from shiritori_device.dialogue import hints, remarks, turns
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.answers import MAX_TRIES
from shiritori_device.dialogue.goodbye import close
from shiritori_device.dialogue.state import Phase

MAX_FAULTS = 3
UNANSWERED_TURNS = 2  # before it checks in. A solo turn with no sound at all counts double


def onward(draft: Draft) -> Phase:
    state, activity = draft.state, draft.activity
    match state.phase:
        case Phase.OPENING:
            activity.open(draft)
            return Phase.HANDING_OVER
        case Phase.JUDGING:
            return activity.judge(draft)
        case Phase.RETRYING:
            return activity.react(draft) or _retry(draft)
        case Phase.COVERING:
            return activity.cover(draft)
        case Phase.DEVICE_TURN if state.time_is_up:
            return close(draft, "time")
        case Phase.DEVICE_TURN:
            return Phase.CHATTING if state.question else activity.move(draft)
        case Phase.HANDING_OVER:
            return _hand_over(draft)
        case Phase.ERROR if state.faults >= MAX_FAULTS:
            return close(draft, "error")
        case _:
            return _resume(draft)


def _retry(draft: Draft) -> Phase:
    state, progress = draft.state, draft.state.progress
    if progress.tries >= MAX_TRIES and draft.gentle:
        return Phase.COVERING
    if progress.tries >= MAX_TRIES and state.time_is_up:
        return close(draft, "time")
    if progress.tries >= 2 and state.player.wants_hints and (draft.gentle or progress.misheard):
        hints.on_request(draft)
    return Phase.LISTENING


def _hand_over(draft: Draft) -> Phase:
    state = draft.state
    if not draft.under_way and state.agreed and state.next_activity:
        turns.next_activity(draft)
        return Phase.RESUMING
    if not draft.under_way:
        return close(draft, "time" if state.lesson else "completed")
    if state.unanswered_turns >= UNANSWERED_TURNS:
        turns.begin(draft)
        return Phase.CHECKING_IN
    if state.time_is_up:
        return close(draft, "time")
    if phase := draft.activity.react(draft):
        return phase
    turns.begin(draft)
    return Phase.LISTENING


def _resume(draft: Draft) -> Phase:
    state = draft.state
    if not state.agreed:
        return Phase.GREETING
    if state.theme_id is None and draft.activity.asks_for_theme:
        return Phase.CHOOSING_THEME
    if state.question:  # The device's own turn was waiting on a chat.
        remarks.drop_question(draft)
        return Phase.DEVICE_TURN
    if draft.world.snapshot(state).loser:
        return Phase.GAME_OVER
    return Phase.LISTENING if draft.under_way else Phase.OPENING
