"""A session as the screen and the dashboard see it."""

from typing import Literal

from shiritori_core.live import NO_THEME, SessionStatus, ShownTheme, ShownWord
from shiritori_core.words.lexicon import load_lexicon
from shiritori_device.dialogue import view
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.speech import caption
from shiritori_device.table.host import Host

Wants = Literal["question", "word", "theme", "staff", "nothing"]
TAPPABLE_THEMES = ("food", "animals", "plants", "household", "showa")

_WANTS: dict[Phase, Wants] = {
    **dict.fromkeys(view.QUESTIONS, "question"),
    Phase.LISTENING: "word",
    Phase.CHATTING: "question",
    Phase.CHOOSING_THEME: "theme",
    Phase.ALERT: "staff",
    Phase.PAUSED: "staff",
}


def session_status(host: Host, *, dormant: bool) -> SessionStatus:
    state, world = host.state, host.world
    activity = world.activities[state.activity]
    wants = "staff" if dormant else _WANTS.get(state.phase, "nothing")
    answer = state.answer or (state.checkpoint.answer if state.checkpoint else None)
    themes = [ShownTheme(id=each, name=world.themes[each].name) for each in TAPPABLE_THEMES]
    themes.append(ShownTheme(id=NO_THEME, name=world.phrases["plain_names"][0]))
    return SessionStatus(
        id=host.session_id,
        state=state.phase.value,
        prompt=state.prompt,
        turn=_turn(host),
        kind=state.kind,
        names=[player.name for player in state.players],
        resident_ids=[player.resident_id for player in state.players],
        whose_turn=state.position if state.kind == "turns" else None,
        recorded=host.recorder.records_everyone(state),
        theme_name=state.theme_name,
        audio=host.audio,
        volume=state.player.style.volume,
        caption=caption(host.last_said.speech) if host.last_said else "",
        wants=wants,
        wanted=world.wanted(state),
        chain=[
            ShownWord(written=link.written, reading=link.reading, by_device=link.by_device)
            for link in activity.words(state)
        ],
        choices=[
            ShownWord(written=word.written, reading=word.reading)
            for word in (activity.choices(state, world) if wants == "word" else ())
        ],
        theme_choices=themes if wants == "theme" else [],
        candidates=list(map(_spelled, answer.utterance.candidates if answer else ())),
        can_undo=bool(state.checkpoint and state.checkpoint.answer.utterance.readings),
    )


def _turn(host: Host) -> str:
    state = host.state
    words = host.world.activities[state.activity].words(state)
    marks = (state.game, len(words), state.position, state.progress.passed_on)
    return "/".join(map(str, (host.session_id, *marks, host.world.wanted(state))))


def _spelled(reading: str) -> ShownWord:
    entry = load_lexicon().entry(reading)
    return ShownWord(written=entry.written if entry else reading, reading=reading)
