"""Taking the last answer back, replacing it, or giving it to who really spoke."""

from dataclasses import replace

from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.answers import refuse
from shiritori_device.dialogue.events import Amend
from shiritori_device.dialogue.hints import CLUE, OFFER
from shiritori_device.dialogue.state import STOPPED, Checkpoint


def can_undo(draft: Draft) -> bool:
    checkpoint = draft.state.checkpoint
    return checkpoint is not None and bool(checkpoint.answer.utterance.readings)


def can_take_back(draft: Draft) -> bool:
    checkpoint = draft.state.checkpoint
    return checkpoint is not None and can_undo(draft) and not checkpoint.is_past


def can_credit(draft: Draft) -> bool:
    state = draft.state
    in_range = 0 <= int(draft.event.value) < len(state.players)
    return state.kind == "turns" and in_range and state.checkpoint is not None


def take_back(draft: Draft) -> None:
    refuse(draft, _try_again(draft).answer)
    draft.say("misheard")


def undo(draft: Draft) -> None:
    """Staff's: the word may have been heard right, so it can be said again."""
    state = draft.state
    if state.answer is None:
        _try_again(draft)
    state.answer = None
    draft.advance(misheard=True)
    if state.phase not in STOPPED:
        draft.say("undone")
        draft.repeat()


def replace_answer(draft: Draft) -> None:
    """Staff give the word that was really said."""
    earlier = draft.state.answer or _rewind(draft).answer
    draft.state.answer = replace(earlier, utterance=draft.utterance, confirmed=True)
    draft.advance(misheard=True)


def credit(draft: Draft) -> None:
    state, position = draft.state, int(draft.event.value)
    assert state.checkpoint is not None
    answer = replace(state.checkpoint.answer, credited=position)
    state.checkpoint = replace(state.checkpoint, answer=answer)
    draft.change_player(position, misses=0)
    first = state.checkpoint.first_seq
    for seq in range(first, first + state.checkpoint.words):
        draft.effects.append(Amend(seq, "speaker", position))


def _try_again(draft: Draft) -> Checkpoint:
    """A hint, or the answer, that the table has since given can't be unheard."""
    play, later = draft.state.play, draft.state.progress
    checkpoint = _rewind(draft)
    if checkpoint.given:
        draft.advance(hint=checkpoint.given, overheard=OFFER)
    elif play == checkpoint.play and (level := max(later.hint_level, later.overheard)) >= CLUE:
        draft.advance(hint=later.hint, overheard=level)
    return checkpoint


def _rewind(draft: Draft) -> Checkpoint:
    state, checkpoint = draft.state, draft.state.checkpoint
    assert checkpoint is not None
    for seq in range(checkpoint.first_seq, state.rows + 1):
        if seq not in checkpoint.lasting:
            draft.effects.append(Amend(seq, "retracted"))
    state.own_words = state.own_words[: checkpoint.own_words]
    state.play, state.question, state.streak = checkpoint.play, "", 0
    state.progress, state.position = checkpoint.progress, checkpoint.position
    state.checkpoint = None
    draft.change_player(level=checkpoint.level, misses=checkpoint.misses)
    return checkpoint
