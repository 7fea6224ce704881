"""Now and then the table has something to say about a word, or asks about it and listens."""

from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import Played
from shiritori_device.dialogue.talk import acknowledge
from shiritori_device.dialogue.turns import move_on
from shiritori_device.language.utterance import Intent

AT_MOST_EVERY = 3  # answers
REMARK_CHANCE, QUESTION_CHANCE = 0.7, 0.45


def remark_on(draft: Draft, word: Played) -> bool:
    """True if it did. Only おまかせ asks: plain shiritori answers a word with a word."""
    state, players = draft.state, draft.state.players
    state.since_remark += 1
    found = draft.world.remarks.get(word.written)
    if (
        found is None
        or state.since_remark < (AT_MOST_EVERY if state.remarked else 1)
        or word.reading in state.remarked
        or word in state.history.last_words
        or draft.utterance.memory
        or not draft.state.may_say(word.written, word.reading)
        or any(map(state.avoids, found))
        or draft.random.random() >= REMARK_CHANCE
    ):
        return False
    may_ask = state.programme and not state.sounded_low
    may_ask &= all(player.asked_about_past for player in players)
    if may_ask and draft.random.random() < QUESTION_CHANCE:
        state.question = found.question
    elif all(player.hears_remarks for player in players):
        draft.read_out(found.remark)
    else:
        return False
    state.since_remark, state.remarked = 0, (*state.remarked, word.reading)
    return True


def end_chat(draft: Draft) -> None:
    said = draft.utterance
    if said.memory or said.intent is Intent.THANKS:
        acknowledge(draft)
    elif draft.event.utterance and said.intent is not Intent.PASS:
        draft.say("heard_reply")
    else:
        draft.say("back_to_play")
    drop_question(draft)


def drop_question(draft: Draft) -> None:
    draft.state.question = ""
    move_on(draft)
