"""What staff do at the table, and going on after a pause, a restart or a fault."""

from dataclasses import replace

from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.waiting import repeat


def set_volume(draft: Draft) -> None:
    volume = float(draft.event.value)
    draft.state.players = tuple(
        replace(player, style=replace(player.style, volume=volume))
        for player in draft.state.players
    )


def pause(draft: Draft) -> None:
    draft.state.answer = None
    draft.say("pause")


def resume(draft: Draft) -> None:
    draft.state.alert = draft.state.answer = None
    draft.say("resume")
    repeat(draft)


def apologise(draft: Draft) -> None:
    draft.state.faults += 1
    draft.state.answer = None
    draft.say("error")
