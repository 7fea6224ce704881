"""Opening a session: the greeting, and choosing a theme."""

import re

from shiritori_core.course import calendar
from shiritori_core.protocol.live import NO_THEME
from shiritori_core.words import kana
from shiritori_core.words.themes import Theme, find_theme, is_unsuitable
from shiritori_device.dialogue.activity import FREE, Draft
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.talk import spoken_date
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Outcome
from shiritori_device.language.wording import listed, sounds_like_blame

OFFERED_THEMES = ("food", "animals", "plants", "household")

_WISH = re.compile(r"(の(しりとり|名前))?(がいい|がええ|にし|でお願い|をお願い).*")


def greet(draft: Draft) -> None:
    state = draft.state
    if state.kind != "solo":
        draft.say("greet_group")
    elif state.player.name:
        draft.say("greet", name=state.player.called)
    else:
        draft.say("greet_guest")
    if state.lesson and state.kind == "turns":
        draft.say("welcome", names=listed(each.called for each in state.players if not each.away))
    if state.group_name:
        draft.say("welcome_group", group=state.group_name)
    if state.programme or state.lesson:
        _place_the_day(draft)


def _place_the_day(draft: Draft) -> None:
    state = draft.state
    if state.sayable_date:
        draft.say("today", date=spoken_date(draft))
        if festival := calendar.festival(state.sayable_date):
            draft.say("festival", festival=festival)
        if state.lesson:
            draft.say("season", season=calendar.season(state.sayable_date))
        draft.say(f"month_{state.sayable_date.month}")
    known = [
        word
        for word in state.history.last_words
        if word.written in draft.world.remarks and draft.state.may_say(word.written, word.reading)
    ]
    if known and state.player.hears_remarks:
        draft.say("last_time", word=draft.random.choice(known).ruby)


def agree(draft: Draft) -> None:
    draft.state.agreed = True
    draft.say("agreed")


def named_theme(draft: Draft) -> tuple[str, str] | None:
    """The ID and name of the theme that was tapped or asked for."""
    world, utterance = draft.world, draft.utterance
    if draft.event.utterance is None:
        theme = world.themes.get(str(draft.event.value))
        return (theme.id, theme.name) if theme else (NO_THEME, "")
    for text in (utterance.said, utterance.text, *utterance.readings):
        if theme := find_theme(text, world.themes.values()):
            return theme.id, theme.name
        if any(name in kana.to_hiragana(text) for name in world.phrases["plain_names"]):
            return NO_THEME, ""
    if not world.advised or utterance.outcome not in (Outcome.WORD, Outcome.NONE):
        return None
    noun = utterance if utterance.readings else understand(_WISH.sub("", utterance.text))
    if noun.outcome is not Outcome.WORD or not noun.known:
        return None
    names = noun.text, noun.readings[0]
    return None if is_unsuitable(*names) or sounds_like_blame(*names) else (FREE, noun.text)


def asks_for_a_theme(draft: Draft) -> bool:
    named = named_theme(draft) if plays_on_a_theme(draft) else None
    return named is not None and named[0] not in (draft.state.theme_id, FREE)


def plays_on_a_theme(draft: Draft) -> bool:
    return draft.state.agreed and draft.activity.themed and not draft.state.lesson


def take_theme(draft: Draft) -> None:
    """The one that was named, or else the first on offer."""
    state, first = draft.state, offered_themes(draft)[0]
    named = None if draft.trigger is Cue.SILENCE else named_theme(draft)
    state.theme_id, state.theme_name = named or (first.id, first.name)
    state.gathering_theme, state.answer, state.question = None, None, ""


def offered_themes(draft: Draft) -> list[Theme]:
    others = [each for each in OFFERED_THEMES if each != draft.state.theme_id]
    return [draft.world.themes[each] for each in others[:3]]
