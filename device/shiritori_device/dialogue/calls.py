"""Calls for help, which stop play until staff come."""

from typing import cast

from shiritori_core.records.alerts import Reason
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.events import RaiseAlert
from shiritori_device.language.utterance import CALLS


def call_staff(draft: Draft) -> None:
    """For the call just heard or, failing that, the one that the device was asking about."""
    state = draft.state
    heard = [draft.utterance, *([state.answer.utterance] if state.answer else [])]
    reason = next(cast(Reason, said.intent.value) for said in heard if said.intent in CALLS)
    if reason != state.alert:
        draft.record("resident", "call", via=draft.event.via)
        alert(draft, reason)
    state.answer = state.checkpoint = None
    draft.say("calling_staff")


def reassure(draft: Draft) -> None:
    draft.say("calling_staff")


def clear_alert(draft: Draft) -> None:
    draft.state.alert = None
    draft.waits = True


def alert(draft: Draft, reason: Reason) -> None:
    state = draft.state
    state.alert = reason
    # In a group there is no telling who spoke.
    speaker = state.player.resident_id if state.kind == "solo" else None
    draft.effects.append(RaiseAlert(reason, speaker))
