"""Closing a session."""

from shiritori_core.records.sessions import Ending
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.calls import alert, call_staff, held_call
from shiritori_device.dialogue.state import Phase, Played, State
from shiritori_device.language.wording import listed

RECALLED_WORDS = 3


def close(draft: Draft, ending: Ending) -> Phase:
    state = draft.state
    state.ending = ending
    if held_call(draft):  # A question about a call is never simply dropped.
        call_staff(draft)
    state.answer = state.checkpoint = None
    draft.say(f"close_{ending}")
    if ending in ("no_answer", "error"):
        alert(draft, "no_answer" if ending == "no_answer" else "help")
    elif state.sounded_low or state.alert:
        draft.say("thanks_gently")
    elif ending != "declined":
        words = recalled(state)
        if chosen := draft.random.sample(words, min(len(words), RECALLED_WORDS)):
            phrase = "recall_words" if len(chosen) > 1 else "recall_word"
            draft.say(phrase, words=listed(word.ruby for word in chosen))
        draft.activity.sum_up(draft)
        draft.say("thanks")
    return Phase.FINISHED


def recalled(state: State) -> list[Played]:
    """The players' words that the session ends by looking back on."""
    if state.ending in (None, "no_answer", "error", "declined"):
        return []
    return [
        word for word in dict.fromkeys(state.own_words) if state.may_say(word.written, word.reading)
    ]
