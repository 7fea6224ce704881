"""Calls for help, which stop play until staff come, and word left for staff, which doesn't."""

from typing import cast

from shiritori_core.records.alerts import Reason, Source, Urgency
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.events import RaiseAlert
from shiritori_device.dialogue.turns import move_on
from shiritori_device.language.utterance import CALLS, Intent, Utterance

# Someone with dementia may ask twenty times, and staff need not read it twenty times.
MOST_OF_A_KIND = 3
_PRESSING = (Intent.NEED_DRINK, Intent.NEED_MEDICINE, Intent.DESPAIR)


def held_call(draft: Draft) -> Utterance | None:
    """The one that the device is asking about."""
    answer = draft.state.answer
    return answer.utterance if answer and answer.utterance.intent in CALLS else None


def call_staff(draft: Draft) -> None:
    """For the call that the device was asking about, and the one just heard."""
    state = draft.state
    heard: dict[Reason, tuple[str, Source]] = {}
    if held := held_call(draft):  # Even a yes asks only for staff, and confirms no reason.
        heard[_reason(held)] = held.said, "inferred"
    if draft.utterance.intent in CALLS:
        heard[_reason(draft.utterance)] = draft.utterance.said, _source(draft)
    for reason, (said, source) in heard.items():
        if reason != state.alert:
            draft.record("resident", "call", via=draft.event.via)
            alert(draft, reason, said, source)
    state.answer = None
    move_on(draft)
    if "despair" in heard:
        draft.say("despair")
    draft.say("calling_staff")


def call_off(draft: Draft) -> None:
    """A clear no to the question. Staff should still read what sounded like despair."""
    said, draft.state.answer = held_call(draft), None
    if said and said.intent is Intent.DESPAIR:
        leave_word(draft, said)
    draft.say("understood")


def leave_word(draft: Draft, earlier_words: Utterance | None = None) -> None:
    said = earlier_words or draft.utterance
    state, reason = draft.state, _reason(said)
    earlier = state.raised.count(reason)
    if earlier < MOST_OF_A_KIND:
        repeated_need = earlier and said.intent is not Intent.SADNESS
        pressing = said.intent in _PRESSING or repeated_need
        _tell_staff(draft, reason, "banner" if pressing else "note", said.said, "inferred")


def clear_alert(draft: Draft) -> None:
    draft.state.alert = None
    draft.waits = True


def alert(draft: Draft, reason: Reason, said: str = "", source: Source = "table") -> None:
    draft.state.alert = reason
    _tell_staff(draft, reason, "call", said, source)


def _tell_staff(draft: Draft, reason: Reason, urgency: Urgency, said: str, source: Source) -> None:
    state = draft.state
    state.raised += (reason,)
    # In a group there is no telling who spoke.
    speaker = state.player.resident_id if state.kind == "solo" else None
    draft.effects.append(RaiseAlert(reason, speaker, urgency, said, source))


def _source(draft: Draft) -> Source:
    said = draft.utterance
    if draft.event.via == "touch" and not said.said:
        return "button"
    return "inferred" if said.doubtful or said.inferred else "spoken"


def _reason(said: Utterance) -> Reason:
    assert said.intent is not None
    return cast(Reason, said.intent.value)
