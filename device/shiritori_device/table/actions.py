"""Turns a touch on the screen, or a typed line, into an event."""

from typing import Any

from shiritori_core.live import Action
from shiritori_core.words import kana
from shiritori_device.dialogue.events import Cue
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.table.host import Host

_INTENTS = {
    "yes": Intent.YES,
    "no": Intent.NO,
    "hint": Intent.HINT,
    "repeat": Intent.REPEAT,
    "finish": Intent.FINISH,
    "undo": Intent.UNDO,
}


def understood(host: Host, text: str) -> Utterance:
    """A staff theme's words count as known, with the readings that staff gave them."""
    theme = host.world.themes.get(host.state.theme_id or "")
    words = theme.words if theme and theme.belongs_elsewhere is None else ()
    return understand(text, {form: w.reading for w in words for form in (w.written, w.reading)})


def post_action(host: Host, action: Action) -> None:
    touch: dict[str, Any] = {"via": action.via, "prompt": action.prompt}
    match action.kind:
        case "call":
            host.post(utterance=Utterance(Outcome.HELP, intent=Intent.HELP), **touch)
        case "word":
            host.post(utterance=understood(host, action.text), **touch)
        case "correct":
            reading = kana.to_hiragana(action.text)
            if kana.is_reading(reading):
                host.post(Cue.CORRECT, utterance=Utterance(Outcome.WORD, (reading,)))
        case "theme":
            host.post(Cue.THEME, value=action.text, **touch)
        case "credit":
            host.post(Cue.CREDIT, value=action.position)
        case "volume":
            host.post(Cue.VOLUME, value=action.volume)
        case kind if kind in _INTENTS:
            host.post(utterance=Utterance(Outcome.COMMAND, intent=_INTENTS[kind]), **touch)
        case kind:
            host.post(Cue(kind), prompt=action.prompt if kind == "skip" else None)
