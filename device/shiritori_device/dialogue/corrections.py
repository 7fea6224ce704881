"""Taking the last answer back, replacing it, or giving it to who really spoke."""

from dataclasses import replace

from shiritori_device.dialogue.answers import refuse
from shiritori_device.dialogue.draft import Draft
from shiritori_device.dialogue.events import Amend
from shiritori_device.dialogue.state import Checkpoint


def take_back(draft: Draft) -> None:
    refuse(draft, _rewind(draft).answer)
    draft.say("misheard")


def replace_answer(draft: Draft) -> None:
    """Staff give the word that was really said."""
    earlier = draft.state.answer or _rewind(draft).answer
    draft.state.answer = replace(earlier, utterance=draft.utterance, confirmed=True)
    draft.advance(misheard=True)


def credit(draft: Draft) -> None:
    assert draft.state.checkpoint is not None
    draft.effects.append(Amend(draft.state.checkpoint.first_seq, "speaker", int(draft.event.value)))


def _rewind(draft: Draft) -> Checkpoint:
    state, checkpoint = draft.state, draft.state.checkpoint
    assert checkpoint is not None
    for seq in range(checkpoint.first_seq, checkpoint.last_seq + 1):
        draft.effects.append(Amend(seq, "retracted"))
    state.own_words = state.own_words[: checkpoint.own_words]
    state.play = draft.activity.rewound(state.play, checkpoint.play)
    state.progress, state.position = checkpoint.progress, checkpoint.position
    state.checkpoint = None
    draft.change_player(level=checkpoint.level)
    return checkpoint
