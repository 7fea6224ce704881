"""A session as the screen and the dashboard see it."""

from collections.abc import Sequence
from functools import lru_cache

from shiritori_core.activities import THEMELESS
from shiritori_core.protocol.live import (
    NO_THEME,
    SessionStatus,
    ShownHint,
    ShownLesson,
    ShownTheme,
    ShownWord,
    Wants,
)
from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import Theme, Word
from shiritori_device.dialogue import goodbye, hints, lesson, view
from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.events import Say
from shiritori_device.dialogue.state import Phase, Played, State
from shiritori_device.language.speech import Sentence, caption
from shiritori_device.language.wording import sounds_like_blame
from shiritori_device.table.captions import captions_of, shown_text
from shiritori_device.table.host import Host

TAPPABLE_THEMES = ("food", "animals", "plants", "household", "showa")
LOOKED_BACK_ON = 5  # words

_WANTS: dict[Phase, Wants] = {
    **dict.fromkeys(view.QUESTIONS, "question"),
    Phase.LISTENING: "word",
    Phase.CHATTING: "talk",
    Phase.CHOOSING_THEME: "theme",
    Phase.ALERT: "staff",
    Phase.PAUSED: "staff",
}


def session_status(host: Host, *, dormant: bool) -> SessionStatus:
    state, world, said = host.state, host.world, host.last_said
    activity = world.activities[state.activity]
    wants = "staff" if dormant else _WANTS.get(state.phase, "nothing")
    is_following = wants == "word" and bool(state.progress.followed)
    wants = "talk" if is_following else wants
    asking = wants == "word"
    game, theme, wanted = world.snapshot(state), _theme(state, world), world.wanted(state)
    words, shows_theme = game.words, activity.id not in THEMELESS
    posed = game.posed if asking else ()
    hint = (game.card or _hint(state, posed)) if asking else None
    clue = posed or tuple(map(str, hint.clue if hint else ()))
    answer = state.answer or (state.checkpoint.answer if state.checkpoint else None)
    last_answer = _last_answer(state, world)
    marks = (state.game, len(words), state.position, state.progress.passed_on, wanted)
    return SessionStatus(
        id=host.session_id,
        state=state.phase.value,
        prompt=state.prompt,
        turn="/".join(map(str, (host.session_id, *marks, caption((posed,))))),
        kind=state.kind,
        names=[player.name for player in state.players],
        resident_ids=[player.resident_id for player in state.players],
        whose_turn=state.position if state.kind == "turns" and not state.is_shared_turn else None,
        recorded=host.recorder.records_everyone(state),
        activity=activity.id,
        activity_name=activity.name,
        theme_name=(theme.name if theme else state.theme_name) if shows_theme else "",
        theme_picture=theme.picture if theme and shows_theme else "",
        audio=host.audio,
        volume=state.player.style.volume,
        speed=state.player.style.speed,
        captions=captions_of(said, _spoken_of(said, state, world), clue) if said else [],
        wants=wants,
        wanted=wanted,
        doubled=_doubled(wanted, world.plain, theme) if wanted else [],
        posed=shown_text(posed),
        hint=hint,
        chain=[_played(word, state, world) for word in words if not is_following],
        choices=list(map(_listed, activity.choices(state, world) if asking else ())),
        theme_choices=_tappable_themes(world) if wants == "theme" else [],
        candidates=list(map(_spelled, answer.utterance.candidates if answer else ())),
        last_answer=last_answer,
        credited=_credited(state) if last_answer else None,
        look_back=_look_back(state, world),
        follows_neighbour=_follows_neighbour(state, words, wanted),
        lesson=_lesson(state, world) if state.lesson else None,
        away=[seat for seat, player in enumerate(state.players) if player.away],
    )


def _theme(state: State, world: World) -> Theme | None:
    return world.snapshot(state).theme or world.themes.get(state.theme_id or "")


def _follows_neighbour(state: State, words: Sequence[Played], wanted: str | None) -> bool:
    if state.kind == "solo" or not (wanted and words) or words[-1].by_device:
        return False
    return next_kana(words[-1].reading, state.rules) == wanted


def _lesson(state: State, world: World) -> ShownLesson:
    today, step = lesson.lesson_of(state), lesson.step_of(state, world)
    return ShownLesson(
        number=today.number, title=today.title, part=lesson.part_of(state), step=step
    )


def _hint(state: State, posed: Sentence) -> ShownHint | None:
    word, level = hints.hinted_in(state), state.progress.hint_level
    if word is None:
        return None
    if level == hints.OFFER:
        return ShownHint(picture=word.picture, offer=_listed(word))
    # A riddle's clue is the riddle, so its first hint is the first kana.
    is_riddle = posed == (word.clue,)
    first = kana.morae(word.reading)[0] if is_riddle else ""
    return ShownHint(
        clue=[word.clue] if word.clue and not is_riddle else [],
        picture=word.picture if hints.shows_picture(state) else "",
        opening=hints.opening_of(word) if level == hints.OPENING else first,
    )


def _spoken_of(said: Say, state: State, world: World) -> ShownWord | None:
    """The player's word if the reply took it, or an answer that the table gave for them."""
    game = world.snapshot(state)
    given = None if game.wanted else said.word
    for word in (*state.own_words[-1:], *game.words[-1:]):
        if word.reading == (given if word.by_device else said.heard):
            unkind = sounds_like_blame(word.written, word.reading) or state.avoids(word.written)
            return None if unkind else _played(word, state, world)
    return None


def _last_answer(state: State, world: World) -> ShownWord | None:
    checkpoint = state.checkpoint
    if checkpoint is None or not checkpoint.answer.utterance.readings:
        return None
    if taken := state.own_words[checkpoint.own_words :]:
        return _played(taken[-1], state, world)
    said = checkpoint.answer.utterance
    return (
        ShownWord(written=said.text, reading=said.readings[0])
        if said.text
        else _spelled(said.readings[0])
    )


def _credited(state: State) -> int | None:
    if state.kind != "turns" or state.checkpoint is None:
        return None
    credited = state.checkpoint.answer.credited
    return state.checkpoint.position if credited is None else credited


def _look_back(state: State, world: World) -> list[ShownWord]:
    """Those with a picture are chosen first, and the latest of them."""
    words = [_played(word, state, world) for word in goodbye.recalled(state)]
    chosen = sorted(words, key=lambda word: bool(word.picture))[-LOOKED_BACK_ON:]
    return [word for word in words if word in chosen]


def _tappable_themes(world: World) -> list[ShownTheme]:
    themes = (world.themes[each] for each in TAPPABLE_THEMES)
    return [
        *(ShownTheme(id=theme.id, name=theme.name, picture=theme.picture) for theme in themes),
        ShownTheme(id=NO_THEME, name=world.phrases["plain_names"][0]),
    ]


@lru_cache(maxsize=1)
def _doubled(wanted: str, *themes: Theme | None) -> list[str]:
    readings = {word.reading for theme in themes if theme for word in theme.words}
    return sorted(reading for reading in readings if reading.startswith(wanted * 2))


def _played(word: Played, state: State, world: World) -> ShownWord:
    theme = _theme(state, world)
    listed = world.listed(theme.id if theme else None, word.reading)
    # 橋 mustn't get the picture of 箸. A word in kana is taken to be the listed one.
    same = listed and word.written in (listed.written, word.reading)
    return ShownWord(
        written=word.written,
        reading=word.reading,
        by_device=word.by_device,
        picture=listed.picture if listed and same else "",
    )


def _listed(word: Word) -> ShownWord:
    return ShownWord(written=word.written, reading=word.reading, picture=word.picture)


def _spelled(reading: str) -> ShownWord:
    entry = load_lexicon().entry(reading)
    return ShownWord(written=entry.written if entry else reading, reading=reading)
