"""Turns a touch on the screen into the event that it is. Nothing is guessed from it."""

from typing import Any

from shiritori_core.protocol.live import Action
from shiritori_core.words import kana
from shiritori_device.dialogue import view
from shiritori_device.dialogue.events import Cue
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.table.host import Host

_INTENTS = {
    "yes": Intent.YES,
    "no": Intent.NO,
    "hint": Intent.HINT,
    "repeat": Intent.REPEAT,
    "finish": Intent.FINISH,
    "pass": Intent.PASS,
}


def post_action(host: Host, action: Action) -> None:
    touch: dict[str, Any] = {"via": action.via, "prompt": action.prompt}
    match action.kind:
        case "call":
            host.post(utterance=Utterance(Outcome.HELP, intent=Intent.HELP), **touch)
        case "word":
            state, world = host.state, host.world
            choice = view.tapped(state, world, action.text) if action.via == "touch" else None
            said = choice or view.understood(state, world, action.text, is_talk=False)
            host.post(utterance=said, **touch)
        case "correct":
            reading = kana.to_hiragana(action.text)
            if kana.is_reading(reading):
                said = Utterance(Outcome.WORD, (reading,))
                host.post(Cue.CORRECT, utterance=said, prompt=action.prompt)
        case "theme":
            host.post(Cue.THEME, value=action.text, **touch)
        case "undo":
            host.post(Cue.UNDO, prompt=action.prompt)
        case "credit":
            host.post(Cue.CREDIT, value=action.position, prompt=action.prompt)
        case "next":
            host.post(Cue.NEXT, value=action.text)
        case "arrive" | "leave":
            host.post(Cue(action.kind), value=action.position)
        case "volume":
            host.post(Cue.VOLUME, value=action.volume)
        case kind if kind in _INTENTS:
            host.post(utterance=Utterance(Outcome.COMMAND, intent=_INTENTS[kind]), **touch)
        case kind:
            host.post(Cue(kind), prompt=action.prompt if kind == "skip" else None)
