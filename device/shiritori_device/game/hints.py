"""The hint ladder, and the asking for a word at each of its rungs."""

from shiritori_core.words import kana
from shiritori_device.game.draft import Draft
from shiritori_device.language.speech import Ruby

KANA_AGAIN, CLUE, OPENING, OFFER = 1, 2, 3, 4
OPENING_MORAE = 2


def next_rung(draft: Draft, lowest: int = KANA_AGAIN) -> int | None:
    """None when the ladder has nothing more to give."""
    progress = draft.state.progress
    rung = max(progress.hint_level + 1, lowest)
    if rung == KANA_AGAIN:
        return rung
    if progress.hint is None:
        draft.advance(hint=draft.opponent.hint(draft.state.wanted or ""))
    word = draft.state.progress.hint
    if word is None:
        return None
    if word.reading not in draft.opponent.themed.readings:
        # The device can hardly call its own suggestion off theme.
        draft.advance(any_word=True)
    if rung == CLUE and not word.clue:
        rung = OPENING
    if rung == OPENING and len(kana.morae(word.reading)) <= OPENING_MORAE:
        rung = OFFER
    return rung if rung <= OFFER else None


def on_silence(draft: Draft) -> None:
    rung = next_rung(draft)
    draft.advance(hint_level=rung, waited=draft.state.progress.waited + wait_seconds(draft))
    if rung == KANA_AGAIN:
        draft.say("take_your_time")
    draft.asks = True


def on_request(draft: Draft) -> None:
    """Someone who asks for help has heard the kana, so they get a clue at least."""
    if rung := next_rung(draft, CLUE):
        draft.advance(hint_level=rung)
    draft.asks = True


def wait_seconds(draft: Draft) -> float:
    state = draft.state
    full = state.player.wait_seconds
    return full if state.progress.hint_level == 0 else max(full * 0.6, min(full, 8))


def ask_for_word(draft: Draft) -> None:
    level, word = draft.state.progress.hint_level, draft.state.progress.hint
    if word is None or level <= KANA_AGAIN:
        _ask_for_kana(draft)
    elif level == CLUE:
        draft.say("hint_clue", clue=word.clue)
    elif level == OPENING:
        opening = "".join(kana.morae(word.reading)[:OPENING_MORAE])
        if word.clue:
            draft.say("hint_clue_again", clue=word.clue)
        draft.say("hint_opening", opening=Ruby(opening, opening))
    else:
        draft.say("hint_offer", word=Ruby(word.written, word.reading))


def _ask_for_kana(draft: Draft) -> None:
    """A kana is easier to catch when it is named by the word it came from: ごまの『ま』."""
    chain, wanted = draft.state.chain, draft.state.wanted
    if draft.played and wanted and draft.played.endswith(wanted):
        draft.say("ask_word_by_ending", word=Ruby(chain[-1].written, chain[-1].reading))
    else:
        draft.say("ask_word" if draft.played and len(chain) > 1 else "ask_word_again")
