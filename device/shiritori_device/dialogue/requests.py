"""What players and staff may ask the table to change, and going on after a pause or a fault."""

from dataclasses import replace

from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import EASIEST, HARDEST
from shiritori_device.language.utterance import Intent

# What each request changes in the voice, by how much, and how far it may go.
VOICE_CHANGES = {
    Intent.SLOWER: ("speed", -0.1, 0.6),
    Intent.FASTER: ("speed", 0.1, 1.3),
    Intent.LOUDER: ("volume", 0.15, 1.0),
    Intent.QUIETER: ("volume", -0.15, 0.1),
}


def change_voice(draft: Draft) -> None:
    intent, style = draft.utterance.intent, draft.state.player.style
    assert intent is not None
    name, by, limit = VOICE_CHANGES[intent]
    moved = round((min if by > 0 else max)(getattr(style, name) + by, limit), 2)
    draft.change_player(style=replace(style, **{name: moved}))
    draft.say("voice_at_limit" if moved == getattr(style, name) else intent)
    draft.repeat()


def make_harder(draft: Draft) -> None:
    level = draft.state.player.level
    draft.change_player(level=min(level + 1, HARDEST))
    draft.say("harder" if level < HARDEST else "hardest_already")


def make_easier(draft: Draft) -> None:
    draft.change_player(level=max(draft.state.player.level - 1, EASIEST), wants_hints=True)
    draft.say("easier")


def stop_hinting(draft: Draft) -> None:
    draft.change_player(wants_hints=False)
    draft.say("no_hints")


def offer_themes(draft: Draft) -> None:
    draft.state.answer = None
    draft.say("bored" if draft.utterance.intent is Intent.BORED else "new_theme")
    draft.rephrases = True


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
    draft.repeat()


def apologise(draft: Draft) -> None:
    draft.state.faults += 1
    draft.state.answer = None
    draft.say("error")
