"""The hint ladder. The activity chooses the answer that it leads to."""

from dataclasses import replace

from shiritori_core.words import kana
from shiritori_core.words.themes import Word
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import State
from shiritori_device.language.speech import Ruby

# The rung of the opening shows the picture too.
ASKED_AGAIN, CLUE, OPENING, OFFER = 1, 2, 3, 4
OPENING_MORAE = 2


def next_rung(draft: Draft, lowest: int = ASKED_AGAIN) -> int | None:
    """None when the ladder has nothing more to give."""
    progress = draft.state.progress
    rung, own_rungs = max(progress.hint_level + 1, lowest), draft.activity.rungs(draft)
    if rung == ASKED_AGAIN and own_rungs is None:
        return rung
    word = _lead_to_a_word(draft)
    if word is None:
        return None
    if own_rungs is not None:
        return next((each for each in own_rungs if each > progress.hint_level), None)
    if rung == CLUE and not word.clue:
        rung = OPENING
    if rung == OPENING and not (word.picture or len(kana.morae(word.reading)) > OPENING_MORAE):
        rung = OFFER
    return rung if rung <= OFFER else None


def has_clue(draft: Draft) -> bool:
    return next_rung(draft, CLUE) is not None


def _lead_to_a_word(draft: Draft) -> Word | None:
    word = draft.state.progress.hint or draft.activity.hint(draft)
    if word and draft.state.avoids(word.clue):
        word = replace(word, clue="")
    draft.advance(hint=word)
    return word


def give_head_start(draft: Draft) -> None:
    state, activity = draft.state, draft.activity
    rung = activity.under_way(state) and state.player.wants_hints and activity.head_start(draft)
    word = _lead_to_a_word(draft) if rung else None
    # The opening of a word of one mora is the word.
    if word and (opening_of(word) != word.reading or activity.rungs(draft)):
        draft.advance(hint_level=rung, head_start=rung)


def unasked_rung(draft: Draft) -> int | None:
    state = draft.state
    if not state.player.wants_hints:
        is_a_hint = state.progress.hint_level or draft.activity.rungs(draft)
        return None if is_a_hint else ASKED_AGAIN
    # Someone who is searching has heard the question.
    return next_rung(draft, CLUE if state.progress.searches else ASKED_AGAIN)


def on_silence(draft: Draft) -> None:
    rung = unasked_rung(draft)
    draft.advance(hint_level=rung, waited=draft.state.progress.waited + wait_seconds(draft))
    if rung == ASKED_AGAIN:
        draft.say("take_your_time")
    draft.asks = True


def on_request(draft: Draft) -> None:
    """Someone who asks for help has heard the question, so they get a clue at least."""
    draft.change_player(wants_hints=True)
    if not draft.hinted and (rung := next_rung(draft, CLUE)):
        draft.advance(hint_level=rung)
    draft.asks = draft.hinted = True


def on_search(draft: Draft) -> None:
    """The first search gets time, and the next a hint. Neither costs a try."""
    progress = draft.state.progress
    draft.record("resident", "search", via=draft.event.via)
    draft.advance(searches=progress.searches + 1, sound=True)
    if progress.searches and draft.state.player.wants_hints:
        on_request(draft)
    else:
        draft.say("searching")
        draft.asks = False


def count_overheard(draft: Draft, reading: str) -> None:
    """A neighbour's hints help with the word that they led to."""
    progress = draft.state.progress
    named = (progress.hint.reading, *progress.offered) if progress.hint else ()
    if kana.sound(reading) in map(kana.sound, named):
        draft.advance(hint_level=max(progress.hint_level, progress.overheard))


def wait_seconds(draft: Draft) -> float:
    state = draft.state
    full = state.player.wait_seconds
    if not state.player.wants_hints:
        return 2 * full
    is_first_asking = state.progress.hint_level == state.progress.head_start
    return full if is_first_asking else max(full * 0.6, min(full, 8))


def hinted_in(state: State) -> Word | None:
    """The answer that the player has been given a hint of."""
    progress = state.progress
    is_wanted = state.player.wants_hints or progress.hint_level == OFFER
    return progress.hint if progress.hint_level >= CLUE and is_wanted else None


def shows_picture(state: State) -> bool:
    progress = state.progress
    return bool(progress.hint and progress.hint.picture) and progress.hint_level >= OPENING


def give(draft: Draft, word: Word) -> None:
    level = draft.state.progress.hint_level
    if level == CLUE:
        draft.say("hint_clue" if draft.wanted else "hint_clue_alone", clue=word.clue)
    elif level == OPENING:
        if word.picture:
            draft.say("hint_picture")
        elif word.clue:
            draft.say("hint_clue_again", clue=word.clue)
        opening = opening_of(word)
        draft.say("hint_opening", opening=Ruby(opening, opening))
    else:
        draft.say("hint_offer", word=Ruby(word.written, word.reading))


def opening_of(word: Word) -> str:
    """Never the whole of a word that has more than one mora."""
    morae = kana.morae(word.reading)
    return "".join(morae[: OPENING_MORAE if len(morae) > OPENING_MORAE else 1])
