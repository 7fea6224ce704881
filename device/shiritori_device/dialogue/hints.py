"""The hint ladder. The activity chooses the answer that it leads to."""

from shiritori_core.words import kana
from shiritori_core.words.themes import Word
from shiritori_device.dialogue.draft import Draft
from shiritori_device.language.speech import Ruby

ASKED_AGAIN, CLUE, OPENING, OFFER = 1, 2, 3, 4
OPENING_MORAE = 2


def next_rung(draft: Draft, lowest: int = ASKED_AGAIN) -> int | None:
    """None when the ladder has nothing more to give."""
    progress = draft.state.progress
    rung = max(progress.hint_level + 1, lowest)
    if rung == ASKED_AGAIN:
        return rung
    word = progress.hint or draft.activity.hint(draft)
    if word is None:
        return None
    draft.advance(hint=word)
    if rung == CLUE and not word.clue:
        rung = OPENING
    if rung == OPENING and len(kana.morae(word.reading)) <= OPENING_MORAE:
        rung = OFFER
    return rung if rung <= OFFER else None


def on_silence(draft: Draft) -> None:
    rung = next_rung(draft)
    draft.advance(hint_level=rung, waited=draft.state.progress.waited + wait_seconds(draft))
    if rung == ASKED_AGAIN:
        draft.say("take_your_time")
    draft.asks = True


def on_request(draft: Draft) -> None:
    """Someone who asks for help has heard the question, so they get a clue at least."""
    if rung := next_rung(draft, CLUE):
        draft.advance(hint_level=rung)
    draft.asks = True


def wait_seconds(draft: Draft) -> float:
    state = draft.state
    full = state.player.wait_seconds
    return full if state.progress.hint_level == 0 else max(full * 0.6, min(full, 8))


def hinted(draft: Draft) -> Word | None:
    """The answer that the player has been given a hint of."""
    progress = draft.state.progress
    return progress.hint if progress.hint_level >= CLUE else None


def opening_of(word: Word) -> str:
    return "".join(kana.morae(word.reading)[:OPENING_MORAE])


def give(draft: Draft, word: Word) -> None:
    level = draft.state.progress.hint_level
    if level == CLUE:
        draft.say("hint_clue", clue=word.clue)
    elif level == OPENING:
        opening = opening_of(word)
        if word.clue:
            draft.say("hint_clue_again", clue=word.clue)
        draft.say("hint_opening", opening=Ruby(opening, opening))
    else:
        draft.say("hint_offer", word=Ruby(word.written, word.reading))
