"""What a player may ask the table to change."""

from dataclasses import replace

from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.waiting import repeat

SLOWEST, SLOWER_BY = 0.6, 0.1
LOUDEST, LOUDER_BY = 1.0, 0.15


def speak_slower(draft: Draft) -> None:
    style = draft.state.player.style
    draft.change_player(style=replace(style, speed=round(max(style.speed - SLOWER_BY, SLOWEST), 2)))
    draft.say("slower")
    repeat(draft)


def speak_louder(draft: Draft) -> None:
    style = draft.state.player.style
    volume = round(min(style.volume + LOUDER_BY, LOUDEST), 2)
    draft.change_player(style=replace(style, volume=volume))
    draft.say("louder")
    repeat(draft)
