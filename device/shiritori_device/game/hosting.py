"""Looking after the players: greeting, the theme, their voice, calls for help and goodbyes."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from shiritori_core.live import PLAIN
from shiritori_core.records.alerts import Reason
from shiritori_core.records.sessions import Ending
from shiritori_core.words import kana
from shiritori_core.words.themes import Theme, find_theme, is_unsuitable
from shiritori_device.game.draft import Draft
from shiritori_device.game.events import RaiseAlert
from shiritori_device.game.state import Player, State
from shiritori_device.game.world import FREE, World
from shiritori_device.language.speech import Ruby
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import CALLS, Outcome
from shiritori_device.language.wording import sounds_like_blame

OFFERED_THEMES = ("food", "animals", "plants")
RECALLED_WORDS = 3
SLOWEST, SLOWER_BY = 0.6, 0.1
LOUDEST, LOUDER_BY = 1.0, 0.15
# Talk may be a television, so it restarts one wait only this many times.
TALK_EXTENSIONS = 2
# Someone who has said えーと this often would be glad of a hint.
THINKING_EXTENSIONS = 6

_WISH = re.compile(r"(の(しりとり|名前))?(がいい|がええ|にし|でお願い|をお願い).*")


def name_of(player: Player) -> str | Ruby:
    return Ruby(player.name, player.name_reading) if player.name_reading else player.name


def greet(draft: Draft) -> None:
    state = draft.state
    if state.kind != "solo":
        draft.say("greet_group")
    elif state.player.name:
        draft.say("greet", name=name_of(state.player))
    else:
        draft.say("greet_guest")


def agree(draft: Draft) -> None:
    draft.state.agreed = True
    draft.say("agreed")


def plain_names(world: World) -> tuple[str, ...]:
    return tuple(world.phrases["plain_names"])


def named_theme(draft: Draft) -> tuple[str, str] | None:
    """The ID and name of the theme that was tapped or asked for."""
    world, utterance = draft.world, draft.utterance
    if draft.event.utterance is None:
        theme = world.themes.get(str(draft.event.value))
        return (theme.id, theme.name) if theme else (PLAIN, "")
    for text in (utterance.text, *utterance.readings):
        if theme := find_theme(text, world.themes.values()):
            return theme.id, theme.name
        if any(name in kana.to_hiragana(text) for name in plain_names(world)):
            return PLAIN, ""
    if not world.advised or utterance.outcome not in (Outcome.WORD, Outcome.NONE):
        return None
    noun = utterance if utterance.readings else understand(_WISH.sub("", utterance.text))
    if noun.outcome is not Outcome.WORD or not noun.known:
        return None
    names = noun.text, noun.readings[0]
    return None if is_unsuitable(*names) or sounds_like_blame(*names) else (FREE, noun.text)


def take_theme(draft: Draft) -> None:
    chosen = named_theme(draft)
    assert chosen is not None
    draft.state.theme_id, draft.state.theme_name = chosen


def offered_themes(world: World) -> list[Theme]:
    return [world.themes[theme_id] for theme_id in OFFERED_THEMES if theme_id in world.themes]


def pick_theme(draft: Draft) -> None:
    theme = offered_themes(draft.world)[0]
    draft.state.theme_id, draft.state.theme_name = theme.id, theme.name


def ask_again(draft: Draft) -> None:
    draft.state.unanswered_asks += 1
    draft.asks = True


def rephrase(draft: Draft) -> None:
    """Someone is there, so this isn't counted towards giving up."""
    draft.rephrases = draft.asks = True


def encourage(draft: Draft) -> None:
    draft.say("take_your_time")


def repeat(draft: Draft) -> None:
    state = draft.state
    if state.wanted and state.chain and state.answer is None and state.progress.hint_level < 2:
        last = state.chain[-1]
        if last.by_device:
            draft.say("last_word", word=Ruby(last.written, last.reading))
    draft.asks = True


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


def set_volume(draft: Draft) -> None:
    volume = float(draft.event.value)
    draft.state.players = tuple(
        replace(player, style=replace(player.style, volume=volume))
        for player in draft.state.players
    )


def keep_waiting(draft: Draft) -> None:
    draft.waits = True


def give_time(draft: Draft) -> None:
    draft.state.extensions += 1
    draft.waits = draft.state.extensions <= THINKING_EXTENSIONS


def note_talk(draft: Draft) -> None:
    state = draft.state
    if not draft.utterance.text:
        return
    draft.advance(sound=True)
    if state.extensions < TALK_EXTENSIONS:
        if state.extensions == 0 and state.wanted:
            draft.record("resident", "talk", via=draft.event.via)
        state.extensions += 1
        draft.waits = True


def call_staff(draft: Draft) -> None:
    """For the call just heard or, failing that, the one that the device was asking about."""
    state = draft.state
    heard = [draft.utterance, *([state.answer.utterance] if state.answer else [])]
    reason = next(cast(Reason, said.intent.value) for said in heard if said.intent in CALLS)
    if reason != state.alert:
        draft.record("resident", "call", via=draft.event.via)
        _alert(draft, reason)
    state.answer = state.checkpoint = None
    draft.say("calling_staff")


def reassure(draft: Draft) -> None:
    draft.say("calling_staff")


def clear_alert(draft: Draft) -> None:
    draft.state.alert = None
    draft.waits = True


def pause(draft: Draft) -> None:
    draft.state.answer = None
    draft.say("pause")


def resume(draft: Draft) -> None:
    draft.state.alert = draft.state.answer = None
    draft.say("resume")
    repeat(draft)


def carry_on(draft: Draft) -> None:
    draft.state.unanswered_turns = 0
    draft.say("carry_on")
    repeat(draft)


def apologise(draft: Draft) -> None:
    draft.state.faults += 1
    draft.state.answer = None
    draft.say("error")


def closing(ending: Ending) -> Callable[[Draft], None]:
    def close(draft: Draft) -> None:
        state = draft.state
        state.ending, state.wanted = ending, None
        state.answer = state.checkpoint = None
        draft.say(f"close_{ending}")
        if ending in ("no_answer", "error"):
            _alert(draft, "no_answer" if ending == "no_answer" else "help")
        elif ending != "declined":
            _recall_words(draft)
            draft.say("thanks")

    return close


def who_is_playing(state: State) -> str | None:
    """In a group there is no telling who spoke."""
    return state.player.resident_id if state.kind == "solo" else None


def _alert(draft: Draft, reason: Reason) -> None:
    draft.state.alert = reason
    draft.effects.append(RaiseAlert(reason, who_is_playing(draft.state)))


def _recall_words(draft: Draft) -> None:
    opponent = draft.opponent
    words = [
        Ruby(*names)
        for names in dict.fromkeys((link.written, link.reading) for link in draft.state.own_words)
        if not (is_unsuitable(*names) or sounds_like_blame(*names) or opponent.avoids(*names))
    ]
    chosen = draft.random.sample(words, min(len(words), RECALLED_WORDS))
    if chosen:
        listed = tuple(part for word in chosen for part in ("、", word))[1:]
        draft.say("recall_words" if len(chosen) > 1 else "recall_word", words=listed)
